"""Tournaments of trivial bot files, through the real command."""

import resource
import subprocess
import sys
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from time import perf_counter, process_time

from tests.benchmarks.startup import peak_memory

# In Kaggle's format, so that both sides can run the very same files.
BOT = """\
def agent(observation, configuration):
    return observation.step * {number} % 3
"""
TURNS = 5


def write_bots(folder, count):
    Path(folder).mkdir(exist_ok=True)
    files = [Path(folder, f"bot{number}.py") for number in range(count)]
    for number, file in enumerate(files):
        file.write_text(BOT.format(number=number))
    return files


def kaggle(matches=6, rounds=1_000):
    """Return kaggle-environments' CPU time a round, its import left out."""
    from kaggle_environments import make

    with TemporaryDirectory() as folder:
        files = list(map(str, write_bots(folder, matches + 1)))
        start = process_time()
        for number in range(matches):
            game = make("rps", configuration={"episodeSteps": rounds + 1})
            assert len(game.run(files[number:number + 2])) == rounds + 1
        return (process_time() - start) / matches / rounds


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
        write_bots(bots, entrants)
        start, cpu, processes, memory = perf_counter(), children_cpu(), 0, 0
        with subprocess.Popen(
                [sys.executable, "-m", "rps", "tournament", bots,
                 "--no-sandbox", "--matches", "1", "--rounds", str(rounds),
                 "--jobs", str(jobs), "--out",
                 Path(folder, "out")], stdout=subprocess.DEVNULL) as run:
            while run.poll() is None:
                processes = max(processes, family(run.pid))
                with suppress(IndexError):  # it has just ended
                    memory = peak_memory(run.pid)
                with suppress(subprocess.TimeoutExpired):
                    run.wait(0.5)
        wall, cpu = perf_counter() - start, children_cpu() - cpu
        played = Path(folder, "out/matches.jsonl").read_text().count('"wins"')
    assert played == entrants * (entrants - 1) // 2
    print(f"  {entrants:>8}{rounds:>8,}{jobs:>6}{played:>9,}{wall:>8.1f}"
          f"{cpu / played * 1e3:>16.1f}{processes:>11}{memory:>6.0f}",
          flush=True)
    return wall, cpu / played / rounds


def main():
    print("Tournaments, one match a pairing (CPU time includes children; MiB "
          "is the main process)\n"
          "  entrants  rounds  jobs  matches  wall s  CPU ms a match"
          "  processes   MiB")
    gains, ours, theirs = [], [], []
    for _ in range(TURNS):  # in turns, so that noise falls on all alike
        one_core, _ = tournament(30, jobs=1)
        two_cores, seconds_a_round = tournament(30, jobs=2)
        gains.append(one_core / two_cores)
        ours.append(1 / seconds_a_round)
        if find_spec("kaggle_environments"):
            theirs.append(1 / kaggle())
    print(f"  Two cores give {median(gains):.2f} times one, and "
          f"{median(ours):,.0f} rounds a CPU second (medians).")
    if theirs:
        print(f"  That is {median(ours) / median(theirs):.1f} times "
              f"kaggle-environments' {median(theirs):,.0f}; by turn:",
              *(f"{one / two:.1f}" for one, two in zip(ours, theirs)))
    tournament(30, jobs=2, rounds=10_000)
    tournament(100, jobs=2)
