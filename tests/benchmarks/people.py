"""Measure AdaptivePlayer on people: python -m tests.benchmarks.people CSV

Each person is scored by a model fitted without anyone who faced their bot.
The fitting needs PyTorch.
"""

import argparse
from collections import defaultdict
from statistics import fmean
from typing import NamedTuple

from rps import MOVES
from rps.adaptive import AdaptivePlayer
from rps.adaptive.arrows import payoff
from rps.adaptive.classic import ClassicModel
from rps.adaptive.people import Weights
from rps.rules import CLASSIC
from tests.benchmarks.adaptive import estimate
from tests.benchmarks.fit_people import fit
from tests.benchmarks.recorded import Person, read_people

FOLDS = 4
EARLY = 30
HARDEST = ("opponent_prev_two_moves", "opponent_bot_prev_move",
           "opponent_outcome_prev_transition_dual")
BANDS = (0, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9)


class Outcome(NamedTuple):
    """How one round would have gone, had the player been there."""

    payoff: int
    confidence: float  # the chance that it gave the likeliest move
    called: bool  # whether that move came


def replay(person: Person, weights: Weights, seed: int) -> list[Outcome]:
    player = AdaptivePlayer()
    player.rng.seed(seed)
    player._models[CLASSIC] = ClassicModel(MOVES, weights)
    outcomes = []
    for bot, move in person.rounds:
        forecast = player.forecast()
        call = max(forecast, key=forecast.get)
        outcomes.append(Outcome(payoff(MOVES.index(player.move()), move),
                                forecast[call], call == MOVES[move]))
        player.learn(MOVES[bot], MOVES[move])
    return outcomes


def replay_held_out(persons: list[Person]) -> dict[str, list[list[Outcome]]]:
    """Return each group's games."""
    groups = sorted({person.group for person in persons})
    games = defaultdict(list)
    for fold in range(FOLDS):
        held_out = groups[fold::FOLDS]
        weights = fit([each for each in persons if each.group not in held_out])
        for seed, person in enumerate(persons):
            if person.group in held_out:
                games[person.group].append(replay(person, weights, seed))
    return games


def print_strength(label: str, games: list[list[Outcome]]) -> None:
    print(f"  {label:<38}{len(games):>4} people", *(
        estimate([100 * fmean(each.payoff for each in game[:rounds])
                  for game in games]) for rounds in (None, EARLY)))


def print_calibration(outcomes: list[Outcome]) -> None:
    bands = defaultdict(list)
    for each in outcomes:
        bands[max(low for low in BANDS if low <= each.confidence)].append(each)
    for low, band in sorted(bands.items()):
        print(f"  from {low:>3.0%}: {len(band):>6,} rounds,",
              f"said {fmean(each.confidence for each in band):.1%},",
              f"right {fmean(each.called for each in band):.1%}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("people", help="recorded games, as CSV")
    games = replay_held_out(read_people(parser.parse_args().people))
    everyone = [game for group in games.values() for game in group]
    print(f"Net wins per 100 rounds: whole games, rounds 1 to {EARLY}")
    print_strength("everyone", everyone)
    print_strength("the three hardest groups",
                   [game for group in HARDEST for game in games[group]])
    for group in HARDEST:
        print_strength(group, games[group])
    for label, end in (("whole games", None), (f"to round {EARLY}", EARLY)):
        print(f"The likeliest move, from round 2: {label}")
        print_calibration([each for game in everyone for each in game[1:end]])


if __name__ == "__main__":
    main()
