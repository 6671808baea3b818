"""Tournaments of trivial bot files, through the real command."""

import resource
import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter, sleep

from tests.benchmarks.startup import peak_memory

BOT = """\
class Bot:
    turn = {number}

    def move(self):
        return ("rock", "paper", "scissors")[self.turn % 3]

    def learn(self, my_move, their_move):
        self.turn += {number}
"""


def children_cpu():
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def family(pid):
    """Count a process and its descendants."""
    count = 1
    with suppress(OSError):
        for task in Path(f"/proc/{pid}/task").iterdir():
            count += sum(map(family, (task / "children").read_text().split()))
    return count


def tournament(entrants, jobs, rounds=1_000):
    """Print one run's line. Return its wall time, and CPU time a round."""
    with TemporaryDirectory() as folder:
        bots = Path(folder, "bots")
        bots.mkdir()
        for number in range(entrants):
            (bots / f"bot{number}.py").write_text(BOT.format(number=number))
        start, cpu, processes, memory = perf_counter(), children_cpu(), 0, 0
        with subprocess.Popen(
                [sys.executable, "-m", "rps", "tournament", bots, "--matches",
                 "1", "--rounds", str(rounds), "--jobs", str(jobs), "--out",
                 Path(folder, "out")], stdout=subprocess.DEVNULL) as run:
            while run.poll() is None:
                processes = max(processes, family(run.pid))
                with suppress(IndexError):  # it has just ended
                    memory = peak_memory(run.pid)
                sleep(0.05)
        wall, cpu = perf_counter() - start, children_cpu() - cpu
        played = Path(folder, "out/matches.jsonl").read_text().count('"wins"')
    assert played == entrants * (entrants - 1) // 2
    print(f"  {entrants:>8}{rounds:>8,}{jobs:>6}{played:>9,}{wall:>8.1f}"
          f"{cpu / played * 1e3:>16.1f}{processes:>11}{memory:>6.0f}",
          flush=True)
    return wall, cpu / played / rounds


def main(kaggle_seconds_a_round):
    print("Tournaments, one match a pairing (CPU time includes children; MiB "
          "is the main process)\n"
          "  entrants  rounds  jobs  matches  wall s  CPU ms a match"
          "  processes   MiB")
    one_core, _ = tournament(30, jobs=1)
    two_cores, seconds_a_round = tournament(30, jobs=2)
    tournament(30, jobs=2, rounds=10_000)
    tournament(300, jobs=2)
    print(f"  Two cores give {one_core / two_cores:.2f} times one.\n"
          f"  {1 / seconds_a_round:,.0f} rounds a CPU second")
    if kaggle_seconds_a_round:
        print(f"  {kaggle_seconds_a_round / seconds_a_round:.1f} times "
              f"kaggle-environments' {1 / kaggle_seconds_a_round:,.0f}")
