"""The cost of Java bots, and of the sandbox.

To measure against another release: python -m tests.benchmarks.matches CLONE
"""

import os
import shutil
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from time import perf_counter, process_time

from rps.classroom.bots import launch
from tests.benchmarks.throughput import children_cpu, write_bots
from tests.helpers import ROOT, write
from tests.samples import lab_player

TURNS = 3
RPS = [sys.executable, "-m", "rps"]


def all_cpu():
    """Include a cluster that runs in this process, and the bots it started."""
    launch.launcher.close()
    return process_time() + children_cpu()


def a_match(whos, matches, *options):
    """Return the wall and CPU seconds of each match after the first."""
    def cost(count):
        start, cpu = perf_counter(), all_cpu()
        done = subprocess.run(
            [*RPS, "tournament", *whos, "--matches", str(count), "--jobs", "1",
             "--no-sandbox", *options],
            check=True, capture_output=True, text=True)
        assert "Not ranked" not in done.stdout
        return perf_counter() - start, all_cpu() - cpu

    return [(many - one) / matches
            for one, many in zip(cost(1), cost(1 + matches))]


def compare(contenders, *options, is_by_cpu=True):
    """Print each one's median cost, and that over the first one's."""
    turns = [[a_match(*each, *options)[is_by_cpu]
              for each in contenders.values()] for _ in range(TURNS)]
    costs = list(map(median, zip(*turns)))
    for label, cost in zip(contenders, costs):
        print(f"  {label:<32}{1000 * cost:>8.0f} ms{cost / costs[0]:>8.3f} x",
              flush=True)


def java():
    for name in "AB":
        Path(name).mkdir()
        subprocess.run([*RPS, "new", f"{name}/Bot.java", "--game", "nim"],
                       check=True, capture_output=True)
        Path(f"{name}/Lab.java").write_text(lab_player("Lab"))
    contenders = {
        "compiled at every start": (
            ["cmd:java A/Bot.java", "cmd:java B/Bot.java"], 1),
        "two starters": (["A/Bot.java", "B/Bot.java"], 12),
        "two players of the lab": (["A/Lab.java", "B/Lab.java"], 12)}
    print(f"A default Nim match in Java (CPU time, median of {TURNS})")
    compare(contenders, "--game", "nim")
    if find_spec("distributed"):
        from distributed import LocalCluster

        print("The same on a Dask cluster of one worker")
        with LocalCluster(n_workers=1, threads_per_worker=1, host="127.0.0.1",
                          dashboard_address=None, processes=False,
                          protocol="tcp://") as cluster:
            compare(contenders, "--game", "nim", "--scheduler",
                    cluster.scheduler_address)


def sandbox(other):
    """Time whole classes at 10 matches, against `other` with no sandbox."""
    def wall_time(clone, *words):
        start = perf_counter()
        done = subprocess.run(
            [*RPS, "tournament", *words, "--matches", "10"], check=True,
            capture_output=True, text=True,
            env={**os.environ, "PYTHONPATH": str(clone)})
        assert "Not ranked" not in done.stdout
        return perf_counter() - start

    write_bots("python", 8)
    classes = {"8 trivial Python bots": ["python"]}
    if shutil.which("java"):
        for name in "ABCDEF":
            write(f"lab/{name}.java", lab_player(name))
        classes["6 Java lab players"] = ["lab", "--game", "nim"]
    off = ["--no-sandbox"] if other == ROOT else []
    print(f"A class in the sandbox, and in {other} without (wall time)")
    for label, words in classes.items():
        turns = [(wall_time(ROOT, *words), wall_time(other, *words, *off))
                 for _ in range(TURNS)]
        inside, outside = map(median, zip(*turns))
        print(f"  {label:<24}{inside:>6.1f} s{outside:>6.1f} s; by turn:",
              *(f"{one / two:.2f}" for one, two in turns), flush=True)


def main(other=ROOT):
    with TemporaryDirectory() as folder:
        os.chdir(folder)
        if shutil.which("bwrap"):
            sandbox(other)
        if shutil.which("java") and other == ROOT:
            java()
        os.chdir(ROOT)


if __name__ == "__main__":
    main(*(Path(clone).resolve() for clone in sys.argv[1:]))
