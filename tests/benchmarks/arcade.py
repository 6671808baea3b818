"""The arcade's speed in a pseudo-terminal: python -m tests.benchmarks.arcade

Each time runs from a start or a key, to the arrival of the text that answers.
"""

import os
import sys
from pathlib import Path
from random import Random
from statistics import median
from tempfile import TemporaryDirectory
from time import perf_counter

import pexpect

from rps.campaign.match_state import ROUNDS
from rps.rules import MOVES
from rps.savefile.progress import Progress

STARTS = 5  # for each line of the table, with a match in each
THINKING = 0.15  # seconds between keys
LONG = 10_000
KEYS = ROUNDS // 2 + 1  # in a match, which cannot end so soon


def start(opponent, file):
    """Return a running arcade, and the seconds to its first screen."""
    began = perf_counter()
    arcade = pexpect.spawn(
        sys.executable, ["-m", "rps", "arcade", "--opponent", opponent,
                         "--save", str(file)], dimensions=(24, 80),
        env={**os.environ, "TERM": "xterm-256color"}, timeout=600,
        maxread=2**16)
    arcade.delaybeforesend = arcade.delayafterread = None
    arcade.expect_exact("Your move")
    return arcade, perf_counter() - began


def time_to_ready(arcade):
    """Return the further seconds that the opponent takes to its seat."""
    began = perf_counter()
    arcade.expect_exact("After each round")
    return perf_counter() - began


def key_times(arcade):
    """Begin a match, and time each round."""
    times = []
    for number, key in enumerate(Random(0).choices("rps", k=KEYS), start=1):
        arcade.expect(pexpect.TIMEOUT, timeout=THINKING)
        arcade.buffer = b""
        began = perf_counter()
        arcade.send(key)
        arcade.expect_exact(f"Round {number:>2} of")
        arcade.expect_exact(["YOU WIN", "YOU LOSE", "DRAW"])
        times.append(perf_counter() - began)
    return times


def stop(arcade):
    arcade.send("q")
    arcade.expect(pexpect.EOF)
    arcade.close()


def write_history(file, rounds):
    dice = Random(0)
    Progress(str(file)).add("beat adaptive", "so it studies the history")
    file.write_text("player_move,opponent_move,opponent,date\n" + "".join(
        f"{dice.choice(MOVES)},{dice.choice(MOVES)},random,2026-01-01\n"
        for _ in range(rounds)))


def report(label, keys, first_screens=(), waits=()):
    keys = sorted(keys)
    first, wait = (f"{median(times):.2f} s" if times else ""
                   for times in (first_screens, waits))
    print(f"  {label:<34}{first:>7}{wait:>8}{median(keys) * 1e3:>6.0f} ms"
          f"{keys[len(keys) * 95 // 100] * 1e3:>6.0f} ms"
          f"{keys[-1] * 1e3:>6.0f} ms")


def after_a_saved_game(file, opponent, rounds):
    first_screens, waits, keys = [], [], []
    for _ in range(STARTS):
        write_history(file, rounds)
        arcade, seconds = start(opponent, file)
        first_screens.append(seconds)
        waits.append(time_to_ready(arcade))
        keys += key_times(arcade)
        stop(arcade)
    report(f"{opponent}, {rounds:,} rounds saved", keys, first_screens, waits)


def after_a_long_sitting(file):
    write_history(file, 0)
    arcade, _ = start("random", file)
    for _ in range(LONG // KEYS):
        arcade.send("p" * KEYS)
        arcade.expect_exact(f"Round {KEYS:>2} of")
        arcade.send("a")
        arcade.expect_exact("to go")
    keys = []
    for _ in range(STARTS):
        keys += key_times(arcade)
        arcade.send("a")
    stop(arcade)
    report(f"random, {LONG:,} rounds just played", keys)


def main():
    print(f"{'The arcade, at 80 by 24 (wall time)':<36} screen + ready"
          "      key      95%    worst")
    with TemporaryDirectory() as folder:
        file = Path(folder, "arcade.csv")
        for opponent in ("random", "adaptive"):
            for rounds in (10, LONG):
                after_a_saved_game(file, opponent, rounds)
        after_a_long_sitting(file)


if __name__ == "__main__":
    main()
