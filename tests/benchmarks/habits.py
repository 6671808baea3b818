"""How truthful `habits` is: python -m tests.benchmarks.habits [PEOPLE.csv]"""

import csv
import sys
from statistics import fmean

from rps import CyclePlayer, RandomPlayer, ReflectPlayer, RockPlayer
from rps.adaptive import AdaptivePlayer
from rps.console.spellings import LETTERS
from rps.rules import CLASSIC
from rps.stats.habits import describe_habits
from tests.stats.planted import HABITS, Planted, record

LENGTHS = (20, 100, 1000)


def has_habit(rounds):
    return "No habit found" not in describe_habits(rounds, 1)


print("A random player is told of a habit, after 20, 100 and 1,000 rounds")
for opponent, games in [(RandomPlayer, 1000), (RockPlayer, 1000),
                        (CyclePlayer, 1000), (ReflectPlayer, 1000),
                        (AdaptivePlayer, 200)]:
    told = [[has_habit(rounds[:length]) for length in LENGTHS]
            for rounds in (record(RandomPlayer(), opponent(), 1000, seed)
                           for seed in range(games))]
    print(f"  against {opponent.__name__:<16}{games:>5} games",
          *(f"{fmean(each):>6.1%}" for each in zip(*told)), flush=True)

print("A planted habit is named first, in 1,000 games of 150 rounds")
for words, habit in HABITS.items():
    named = fmean(words in describe_habits(
        record(Planted(habit), RandomPlayer(), 150, seed), 1).splitlines()[4]
        for seed in range(1000))
    print(f"  {named:>6.1%}  {words}")

for path in sys.argv[1:]:
    with open(path, newline="") as file:
        people = [[CLASSIC.judge(LETTERS[mine],
                                 LETTERS[theirs])
                   for mine, theirs in zip(row["human_moves"].lower(),
                                           row["opponent_moves"].lower())]
                  for row in csv.DictReader(file)]
    print(f"A habit is found by round 100 in "
          f"{fmean(has_habit(rounds[:100]) for rounds in people):.1%} of "
          f"{len(people)} people")
