"""Whether thinking pays in the puzzle: python -m tests.benchmarks.puzzle"""

from itertools import product
from statistics import fmean

from rps.puzzle import Puzzle, is_solved
from rps.rules import MOVES
from tests.solvers import solve

PUZZLES = list(map(Puzzle, range(1, 1001)))

for name, ideas in [("a perfect reasoner", 9), ("one idea for each tell", 1),
                    ("random play", 0)]:
    solved = list(filter(is_solved, (solve(each, ideas) for each in PUZZLES)))
    print(f"{name:<28}{len(solved) / len(PUZZLES):>7.1%} solved, in "
          f"{fmean(map(len, solved)):.1f} rounds")
for length in (3, 4, 5):
    best = max(fmean(each.falls_to(pattern) for each in PUZZLES)
               for pattern in product(MOVES, repeat=length))
    print(f"{f'the best {length} moves, repeated':<28}{best:>7.1%} solved")
rules = {tuple(each.meanings.values()) for each in PUZZLES}
print(f"{len(rules)} different rules in {len(PUZZLES):,} puzzles")
