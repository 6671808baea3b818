"""The time to the first prompt, with and without a game to resume."""

import os
import subprocess
import sys
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from time import perf_counter


def to_exit():
    start = perf_counter()
    subprocess.run([sys.executable, "-c", "pass"], check=True)
    return perf_counter() - start


def to_prompt(*arguments):
    """Return the seconds and peak MiB to a prompt in a pseudo-terminal."""
    screen, terminal = os.openpty()
    start = perf_counter()
    with subprocess.Popen([sys.executable, "-m", "rps", *arguments],
                          stdin=terminal, stdout=terminal) as game:
        os.close(terminal)
        shown = b""
        while b"move> " not in shown:
            shown += os.read(screen, 4096)
        seconds = perf_counter() - start
        memory = peak_memory(game.pid)
        game.kill()
    os.close(screen)
    return seconds, memory


def peak_memory(pid):
    """Return the most MiB that a running process has held. Linux only."""
    status = Path(f"/proc/{pid}/status").read_text()
    return int(status.partition("VmHWM:")[2].split()[0]) / 1024


def main():
    print("Start to first prompt (wall time, median of 31)")
    commands = [(), ("--opponent", "adaptive"), ("nim",)]
    turns = [[to_exit(), *(to_prompt(*each)[0] for each in commands)]
             for _ in range(31)]
    bare, *others = map(median, zip(*turns))
    print(f"  {'python -c pass':<28}{bare * 1e3:>7.1f} ms")
    for command, seconds in zip(commands, others):
        print(f"  {' '.join(('rps', *command)):<28}{seconds * 1e3:>7.1f} ms"
              f"{seconds / bare:>7.2f} x")
    print("Resuming against adaptive (wall time, best of 3)")
    with TemporaryDirectory() as folder:
        file = Path(folder, "game.csv")
        for rounds in (100_000, 1_000_000):
            file.write_text("player_move,opponent_move,result\n" + (
                "rock,paper,loss\npaper,paper,draw\nscissors,paper,win\n"
                "rock,scissors,win\n") * (rounds // 4))
            seconds, memory = min(
                to_prompt("--opponent", "adaptive", "--save", file)
                for _ in range(3))
            print(f"  {rounds:>10,} rounds{seconds:>7.2f} s{memory:>6.0f} MiB")
