"""How often the 95% interval covers: python -m tests.benchmarks.intervals"""

from tests.classroom.play.coverage import FIELDS, coverage

MATCHES = (1, 3, 5, 10, 30)

print(f"{'matches a pairing':<34}", *(f"{each:>6}" for each in MATCHES))
for name, field in FIELDS.items():
    print(f"{name:<34}", *(f"{coverage(field, each, 10_000):>6.1%}"
                           for each in MATCHES))
