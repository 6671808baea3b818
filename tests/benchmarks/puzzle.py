"""Whether thinking pays in the puzzle: python -m tests.benchmarks.puzzle"""

import sys
from itertools import product
from statistics import fmean

from rps.puzzle.daily import Puzzle
from rps.puzzle.twists import HARD
from tests.solvers import at_random, wins_the_finale, with_a_short_memory

EACH = int(sys.argv[1]) if sys.argv[1:] else 200
PATTERN = {3: 4, 5: 3}  # the moves in a blind one, by those in the game
KINDS = [[Puzzle(number) for number in range(1, EACH + 1)], *(
    [Puzzle(5 + day + 7 * week, True) for week in range(EACH)]
    for day in range(len(HARD)))]  # number 5 was a Monday


def solved(puzzles, play):
    return fmean(each.is_solved(play(each)) for each in puzzles)


print(f"{'':<16} perfect   par   short memory  random  repeated")
for puzzles in KINDS:
    moves = puzzles[0].rulebook.moves
    blind = max(fmean(each.falls_to(pattern) for each in puzzles)
                for pattern in product(moves, repeat=PATTERN[len(moves)]))
    print(f"{puzzles[0].twist.title or 'The usual one':<16}"
          f"{solved(puzzles, lambda each: each.perfect_play):>8.1%}"
          f"{fmean(each.par for each in puzzles):>6.1f}"
          f"{solved(puzzles, with_a_short_memory):>15.1%}"
          f"{solved(puzzles, at_random):>8.1%}{blind:>10.1%}", flush=True)
for plan in ("random", "trusting", "knowing"):
    wins = fmean(wins_the_finale(seed, plan) for seed in range(2 * EACH))
    print(f"The finale, {plan}: {wins:.1%}")
