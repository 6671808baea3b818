"""How long marking a class takes: python -m tests.benchmarks.marking [CLONE]

With the path of another clone of rps, that clone takes turns with this one.
"""

import os
import subprocess
import sys
from pathlib import Path
from random import Random
from statistics import median
from tempfile import TemporaryDirectory
from time import perf_counter

ROOT = Path(__file__).resolve().parents[2]
STUDENTS, TURNS = 28, 3
SUBMISSION = """\
import random

moves = ["rock", "paper", "scissors"]


class Player:
    mine = theirs = None

    def move(self):
        return "rock"

    def learn(self, my_move, their_move):
        self.mine, self.theirs = {lesson}


class HumanPlayer(Player):
    def move(self):
        return input("Student {number}, your move? ")


class {random}(Player):
    def move(self):
        return random.choice({choices})


class {reflect}(Player):
    def move(self):
        return self.theirs or random.choice(moves)


class {cycle}(Player):
    def move(self):
        if self.mine is None:
            return random.choice(moves)
        return moves[(moves.index(self.mine) + 1) % 3]
"""
ROCK_PLAYER = "\n\nclass RockPlayer(Player):\n    pass\n"


def write_class(folder):
    """Write the usual assignment, with a variety of names and mistakes."""
    rng = Random(1)
    for number in range(STUDENTS):
        names = rng.choices([("RandomPlayer", "ReflectPlayer", "CyclePlayer"),
                             ("Dice", "Copycat", "Wheel")], [4, 1])[0]
        source = SUBMISSION.format(
            number=number, random=names[0], reflect=names[1], cycle=names[2],
            choices=rng.choices(["moves", "moves[1:]"], [9, 1])[0],
            lesson=rng.choices(["my_move, their_move", "their_move, my_move",
                                "None, their_move"], [8, 1, 1])[0])
        (folder / f"s{number:02}.py").write_text(
            source + rng.choice(["", ROCK_PLAYER]))


def seconds_to_mark(clone, folder, out):
    start = perf_counter()
    subprocess.run([sys.executable, "-m", "rps", "check", folder, "--out",
                    out], cwd=folder.parent, check=True, capture_output=True,
                   env={**os.environ, "PYTHONPATH": str(clone)})
    return perf_counter() - start


def main():
    clones = [ROOT, *(Path(each).resolve() for each in sys.argv[1:])]
    timings = {clone: [] for clone in clones}
    with TemporaryDirectory() as top:
        (folder := Path(top, "class")).mkdir()
        write_class(folder)
        for turn in range(TURNS):
            for number, clone in enumerate(clones):
                timings[clone].append(seconds_to_mark(
                    clone, folder, Path(top, f"marks-{turn}-{number}")))
    print(f"Marking {STUDENTS} students in the sandbox, on {os.cpu_count()} "
          f"cores (wall time, median of {TURNS})")
    ours = median(timings[ROOT])
    for clone, seconds in timings.items():
        print(f"  {median(seconds):6.1f} s {median(seconds) / ours:5.1f} x  "
              f"{clone}")


if __name__ == "__main__":
    main()
