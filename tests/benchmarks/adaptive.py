"""Measure AdaptivePlayer: python -m tests.benchmarks.adaptive [PEOPLE.csv]"""

import argparse
import csv
import gc
import platform
import sys
from collections.abc import Callable, Sequence
from functools import partial
from itertools import pairwise
from statistics import fmean, stdev
from time import process_time
from typing import NamedTuple

from rps import MOVES, Game, Player, RandomPlayer
from rps.adaptive import AdaptivePlayer, people
from rps.adaptive.arrows import ARROWS, average, leanings, payoff, softmax
from rps.adaptive.forecaster import Forecaster
from rps.adaptive.history import History, record
from tests.adaptive.opponents import (
    Baiter,
    Copy,
    Markov,
    Matcher,
    MindReader,
    SecondGuesser,
    net_wins,
)

FOLDS = 4
FITTED_ROUNDS = 60  # the starting weights matter only early in a game
HARDEST = ("opponent_prev_two_moves", "opponent_bot_prev_move",
           "opponent_outcome_prev_transition_dual")
ADVERSARIES: dict[str, Callable[[], Player]] = {
    "Markov, order 2": partial(Markov, 2),
    "history matcher": Matcher,
    "second-guesser": SecondGuesser,
    "copy": Copy,
    "copy, 50% of rounds": partial(Copy, 0.5),
    "copy, 10% of rounds": partial(Copy, 0.1),
    "mind reader": MindReader,
    "baiter": Baiter,
}


class Person(NamedTuple):
    group: str
    rounds: list[tuple[int, int]]  # (the bot's move, the person's)


def estimate(samples: Sequence[float]) -> str:
    """Return a mean and its 95% interval."""
    margin = 1.96 * stdev(samples) / len(samples) ** 0.5
    return f"{fmean(samples):6.1f} +- {margin:.1f}"


def read_people(path: str) -> list[Person]:
    with open(path, newline="") as file:
        return [Person(row["opponent"],
                       list(zip(map("RPS".index, row["opponent_moves"]),
                                map("RPS".index, row["human_moves"]))))
                for row in csv.DictReader(file)]


def fit(persons: list[Person]) -> list[complex]:
    """Find the likeliest weights for the habits, by gradient ascent."""
    examples = []
    for _, rounds in persons:
        habits = people.Habits()
        theirs: History = {}
        ours: History = {}
        for (bot, person), (_, sequel) in pairwise(rounds[:FITTED_ROUNDS]):
            record(theirs, person, bot)
            record(ours, bot, person)
            examples.append((habits.clues(theirs, ours), ARROWS[sequel]))

    # Bolder clues need smaller steps.
    exposures = [sum(abs(clue) ** 2 for clue in column)
                 for column in zip(*(clues for clues, _ in examples))]
    weights = [0j] * len(exposures)
    for _ in range(60):
        slopes = [0j] * len(weights)
        for clues, move in examples:
            total = sum(weight * clue for weight, clue in zip(weights, clues))
            surprise = move - average(ARROWS, softmax(leanings(total)))
            slopes = [slope + surprise * clue.conjugate()
                      for slope, clue in zip(slopes, clues)]
        weights = [weight + slope / exposure for weight, slope, exposure
                   in zip(weights, slopes, exposures)]
    return weights


def replay(person: Person, weights: list[complex], seed: int) -> list[int]:
    """Return the payoff of each round, had the player been there."""
    player = AdaptivePlayer()
    player.rng.seed(seed)
    player._forecaster = Forecaster(weights)
    payoffs = []
    for bot, move in person.rounds:
        payoffs.append(payoff(MOVES.index(player.move()), move))
        player.learn(MOVES[bot], MOVES[move])
    return payoffs


def against_people(persons: list[Person]) -> None:
    weights = [fit([person for i, person in enumerate(persons)
                    if i % FOLDS != fold]) for fold in range(FOLDS)]
    games = [(person.group, replay(person, weights[i % FOLDS], seed=i))
             for i, person in enumerate(persons)]
    print("Net wins per 100 rounds, held out: whole games, rounds 1 to 30")
    for label, groups in [("everyone", {group for group, _ in games}),
                          ("the three hardest groups", set(HARDEST)),
                          *((group, {group}) for group in HARDEST)]:
        chosen = [payoffs for group, payoffs in games if group in groups]
        print(f"  {label:<38}{len(chosen):>4} people",
              estimate([100 * fmean(payoffs) for payoffs in chosen]),
              estimate([100 * fmean(payoffs[:30]) for payoffs in chosen]))
    print("  people.WEIGHTS, fitted on everyone:",
          ", ".join(f"{weight:.2f}" for weight in fit(persons)), flush=True)


def against_adversaries(matches: int) -> None:
    print(f"Net wins in 1,000 rounds, over {matches} matches")
    for name, adversary in ADVERSARIES.items():
        scores = [net_wins(AdaptivePlayer(), adversary(), 1000, seed)
                  for seed in range(matches)]
        print(f"  {name:<22}{estimate(scores)}", flush=True)


def beside_greenberg() -> None:
    """Time both sides of the same ten matches."""
    try:
        import pyspiel
    except ImportError:
        print("To time Greenberg too: pip install open_spiel")
        return
    rules = pyspiel.load_game(
        "repeated_game(stage_game=matrix_rps(),num_repetitions=1000)")
    ours = theirs = 0.0
    for _ in range(10):
        state, player = rules.new_initial_state(), AdaptivePlayer()
        greenberg = pyspiel.make_roshambo_bot(1, "greenberg")
        while not state.is_terminal():
            start = process_time()
            reply = greenberg.step(state)
            middle = process_time()
            move = player.move()
            player.learn(move, MOVES[reply])
            ours += process_time() - middle
            theirs += middle - start
            state.apply_actions([MOVES.index(move), reply])
    print(f"CPU a move: {ours / 10:.3f} ms, Greenberg {theirs / 10:.3f} ms, "
          f"ratio {ours / theirs:.1f}", flush=True)


def bytes_held(player: Player) -> int:
    """Add up the size of every object that the player can reach."""
    sizes: dict[int, int] = {}
    waiting: list[object] = [player]
    while waiting:
        item = waiting.pop()
        if id(item) not in sizes and not isinstance(item, type):
            sizes[id(item)] = sys.getsizeof(item)
            waiting += gc.get_referents(item)
    return sum(sizes.values())


def long_match() -> None:
    print("One long match against random play, which fills every table")
    player = AdaptivePlayer()
    game = Game(player, RandomPlayer(), seed=1, output=None)
    for rounds in (1000, 10_000, 50_000, 100_000):
        stretch = rounds - len(game.rounds)
        start = process_time()
        game.play_game(rounds=stretch)
        seconds = (process_time() - start) / stretch
        print(f"  to round {rounds:>7,}: {1000 * seconds:.3f} ms a move, "
              f"{bytes_held(player) / 1e6:.2f} MB", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("people", nargs="?", help="recorded games, as CSV")
    parser.add_argument("--matches", type=int, default=60,
                        help="against each adversary")
    options = parser.parse_args()
    print(f"Python {platform.python_version()}; intervals are 95%")
    if options.people:
        against_people(read_people(options.people))
    beside_greenberg()
    long_match()
    against_adversaries(options.matches)


if __name__ == "__main__":
    main()
