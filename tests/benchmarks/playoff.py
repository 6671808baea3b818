"""How often a playoff crowns a twin: python -m tests.benchmarks.playoff"""

from tests.classroom.play.crowning import FIELDS, PAIRINGS, crowned

TRIALS = 1_000

for matches, trials in ((2, TRIALS), (10, TRIALS), (100, TRIALS // 5)):
    print(f"{f'identical, --matches {matches}':<26}",
          *(f"{name:>16}" for name in FIELDS))
    for name, draw in PAIRINGS.items():
        print(f"{name:<26}", *(
            f"{sum(crowned(draw, field, matches, trials)):>16.1%}"
            for field in FIELDS.values()), flush=True)
print("the better one is crowned, in noisy pairings, at --matches 10")
for edge in (2, 6, 12):
    print(f"{f'better by {edge}':<26}", *(
        f"{crowned(PAIRINGS['noisy'], field, 10, TRIALS, edge)[0]:>16.1%}"
        for field in FIELDS.values()), flush=True)
