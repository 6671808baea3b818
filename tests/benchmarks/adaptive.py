"""Measure AdaptivePlayer: python -m tests.benchmarks.adaptive"""

import argparse
import gc
import platform
import sys
from collections.abc import Callable, Sequence
from functools import partial
from statistics import fmean, stdev
from time import process_time

from rps import MOVES, Game, Player, RandomPlayer
from rps.adaptive import AdaptivePlayer
from tests.adaptive.opponents import (
    Baiter,
    Copy,
    Markov,
    Matcher,
    MindReader,
    SecondGuesser,
    net_wins,
)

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


def estimate(samples: Sequence[float]) -> str:
    """Return a mean and its 95% interval."""
    margin = 1.96 * stdev(samples) / len(samples) ** 0.5
    return f"{fmean(samples):6.1f} +- {margin:.1f}"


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
    parser.add_argument("--matches", type=int, default=60,
                        help="against each adversary")
    options = parser.parse_args()
    print(f"Python {platform.python_version()}; intervals are 95%")
    beside_greenberg()
    long_match()
    against_adversaries(options.matches)


if __name__ == "__main__":
    main()
