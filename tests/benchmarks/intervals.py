"""How often equals are ranked apart: python -m tests.benchmarks.intervals"""

from statistics import fmean

from tests.classroom.play.coverage import (
    FIELDS,
    NOISY,
    intervals,
    misranked,
    parted,
)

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
print("ranked apart at the defaults, in the worst field of 2 to 30")
for noise, spread in ((2.6, 0), (2.6, 90), (8, 0), (8, 90), (15, 0)):
    found, false = ([parted(size, gap, spread, 400, noise)
                     for size in range(2, 31)] for gap in (15, 0))
    print(f"noise {noise}, pairings up to {spread}: a gap of 15 "
          f"{min(found):.1%}, and no gap {max(false):.1%}", flush=True)
