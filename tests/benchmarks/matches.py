"""The cost of Java bots and the sandbox: python -m tests.benchmarks.matches"""

import os
import shutil
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from time import perf_counter, process_time

from rps.bots.runner import launch
from tests.benchmarks.throughput import children_cpu, write_bots
from tests.helpers import ROOT, write
from tests.samples import lab_player

TURNS, MATCHES = 3, 10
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


def sandbox():
    """Time whole classes, against merely starting each bot's interpreter."""
    def wall_time(command, times=1):
        start = perf_counter()
        for _ in range(times):
            done = subprocess.run(command, check=True, capture_output=True,
                                  text=True)
            assert "Not ranked" not in done.stdout
        return perf_counter() - start

    write_bots("python", 8)
    classes = {"8 trivial Python bots": (
        8, ["python"], [sys.executable, "-c", "pass"])}
    if shutil.which("java"):
        for name in "ABCDEF":
            write(f"lab/{name}.java", lab_player(name))
        classes["6 Java lab players"] = (
            6, ["lab", "--game", "nim"], ["java", "--version"])
    print(f"A class at {MATCHES} matches, on one core (wall time, median of "
          f"{TURNS})\n{'sandbox':>34}    none  bare starts")
    for label, (size, words, bare) in classes.items():
        command = [*RPS, "tournament", *words, "--matches", str(MATCHES),
                   "--jobs", "1"]
        turns = [(wall_time(command), wall_time([*command, "--no-sandbox"]),
                  wall_time(bare, size * (size - 1) * MATCHES))
                 for _ in range(TURNS)]
        print(f"  {label:<24}", *(f"{median(each):>5.1f} s"
                                  for each in zip(*turns)), flush=True)


def main():
    with TemporaryDirectory() as folder:
        os.chdir(folder)
        if shutil.which("bwrap"):
            sandbox()
        if shutil.which("java"):
            java()
        os.chdir(ROOT)


if __name__ == "__main__":
    main()
