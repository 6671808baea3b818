"""The adaptive player in other games: python -m tests.benchmarks.general"""

import argparse
from statistics import fmean
from time import process_time

from rps import (
    AdaptivePlayer,
    CyclePlayer,
    FrequencyPlayer,
    MarkovPlayer,
    RandomPlayer,
    ReflectPlayer,
    WinStayPlayer,
    best_mix,
)
from rps.adaptive.general import GeneralModel
from rps.rules import CLASSIC, MOVES
from tests.benchmarks.adaptive import bytes_held, estimate
from tests.games import (
    BeatsTheLast,
    Reader,
    beatable_game,
    net_wins,
    random_game,
)

OPPONENTS = [CyclePlayer, ReflectPlayer, WinStayPlayer, BeatsTheLast,
             FrequencyPlayer, MarkovPlayer, Reader]


def in_random_games(games, seed):
    print(f"Net wins in 1,000 rounds: the mean and the least of {games} games")
    for size in (4, 5, 15):
        rulebooks = [beatable_game(size, seed + each) for each in range(games)]
        for opponent in OPPONENTS:
            wins = [net_wins(AdaptivePlayer(), opponent(), each, 1000, number)
                    for number, each in enumerate(rulebooks, seed)]
            print(f"  {size:>2} moves, {opponent.__name__:<16}"
                  f"{fmean(wins):>6.0f}{min(wins):>6}", flush=True)
        print("     the most that can be expected against BeatsTheLast:",
              round(fmean(map(ceiling, rulebooks))))


def ceiling(game):
    """Plan 1,000 rounds against BeatsTheLast, from the last one backwards."""
    gains = {last: {move: fmean(game.beats(move, answer)
                                - game.beats(answer, move)
                                for answer in game.moves
                                if game.beats(answer, last))
                    for move in game.moves} for last in game.moves}
    best = dict.fromkeys(game.moves, 0)
    for _ in range(1000):
        best = {last: max(gain + best[move] for move, gain in row.items())
                for last, row in gains.items()}
    return max(best.values())


def against_the_43(matches):
    import pyspiel

    rules = pyspiel.load_game(
        "repeated_game(stage_game=matrix_rps(),num_repetitions=1000)")

    def play(name, seed):
        player, bot = AdaptivePlayer(), pyspiel.make_roshambo_bot(1, name)
        player._models[CLASSIC] = GeneralModel(CLASSIC)
        player.rng.seed(seed)
        state = rules.new_initial_state()
        while not state.is_terminal():
            mine, theirs = player.move(), bot.step(state)
            player.learn(mine, MOVES[theirs])
            state.apply_actions([MOVES.index(mine), theirs])
        return state.returns()[0]

    print("The general mind against the 43 bots:", estimate([
        fmean(play(name, seed) for name in pyspiel.roshambo_bot_names())
        for seed in range(matches)]), flush=True)


def costs():
    for size, rounds in ((5, 5000), (101, 1000)):
        rulebook, player = random_game(size, 1), AdaptivePlayer()
        for stretch in (1, 2, 3):
            start = process_time()
            net_wins(player, RandomPlayer(), rulebook, rounds, stretch)
            print(f"{size} moves, to round {stretch * rounds:,}: "
                  f"{1000 * (process_time() - start) / rounds:.2f} ms a move, "
                  f"{bytes_held(player) / 1e6:.1f} MB", flush=True)
    for size in (25, 101):
        rulebook, start = random_game(size, 2), process_time()
        best_mix(rulebook)
        print(f"best_mix, {size} moves: {process_time() - start:.2f} s")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=10)
    parser.add_argument("--seed", type=int, default=1000)
    options = parser.parse_args()
    costs()
    in_random_games(options.games, options.seed)
    against_the_43(3)
