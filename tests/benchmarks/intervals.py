"""How often equals are ranked apart: python -m tests.benchmarks.intervals"""

from statistics import fmean

from tests.classroom.play.coverage import FIELDS, NOISY, intervals, misranked

MATCHES = (1, 2, 3, 5, 10, 30, 100)
TRIALS = 4_000

print(f"{'matches a pairing':<38}", *(f"{each:>6}" for each in MATCHES))
for name, field in FIELDS.items():
    print(f"{name:<38}", *(f"{misranked(field, each, TRIALS):>6.1%}"
                           for each in MATCHES), flush=True)
for size in (1, 29):
    margins = (fmean(high for _, high in intervals([NOISY] * size, each, 200))
               for each in MATCHES)
    print(f"{f'the margin, against {size} noisy':<38}",
          *(f"{margin:>6.1f}" for margin in margins))
