import json
import os
import signal
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from rps.classroom.play.cluster import Cluster
from tests.helpers import (
    IS_WINE,
    bot,
    needs,
    rps,
    start,
    wait_until,
    windows_lacks,
    write,
    zipped,
)
from tests.samples import LEGAL, lab_player

distributed = pytest.importorskip("distributed")

RUN = ("tournament", "class", "random", "--rounds", 30, "--seed", 3)

pytestmark = [pytest.mark.slow, pytest.mark.skipif(
    IS_WINE and sys.version_info < (3, 13),
    reason="Wine lacks the coarse clock that Dask waits for")]


@pytest.fixture(scope="module")
def shared_cluster(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("HOME", str(tmp_path_factory.mktemp("home")))
        with distributed.LocalCluster(
                n_workers=2, threads_per_worker=1, host="127.0.0.1",
                dashboard_address="127.0.0.1:0", scheduler_port=0,
                local_directory=os.environ["HOME"]) as local:
            yield local


@pytest.fixture
def cluster(shared_cluster):
    shared_cluster.scale(2)  # as the last test may have ended some
    wait_until(lambda: len(shared_cluster.scheduler.workers) == 2)
    return shared_cluster


def test_a_cluster_that_loses_a_worker_gives_the_local_standings(cluster):
    for name in "abc":
        bot(f"class/{name}.py",
            "self.rounds or time.sleep(0.03); "
            "return random.choice(['rock', 'paper'])")
    bot("class/broken.py", "sys.exit()")
    with distributed.Client(cluster) as client:
        victim = min(client.run(os.getpid).values())
    journal = Path("far/matches.jsonl")
    with start(*RUN, "--out", "far", "--scheduler",
               cluster.scheduler_address) as run:
        wait_until(lambda: journal.exists()
                   and journal.read_text().count("\n") > 8)
        os.kill(victim, getattr(signal, "SIGKILL", signal.SIGTERM))
        assert run.poll() is None
        output = run.communicate(timeout=300)[0]
    assert run.returncode == 0, output
    rps(*RUN, "--out", "near")
    assert (Path("far/standings.csv").read_bytes()
            == Path("near/standings.csv").read_bytes())


@needs("java")
@needs("bwrap")
def test_a_download_of_java_plays_in_the_workers_sandboxes(cluster):
    secret = write("../home/secret", "").absolute()
    peek = f'if (new java.io.File("{secret}").exists()) return null; '
    write("lab.zip", zipped({f"{name}.java": lab_player(name, peek + LEGAL)
                             for name in "AB"}))
    output = rps("tournament", "lab.zip", "--game", "nim", "--matches", 1,
                 "--sandbox", "--scheduler", cluster.scheduler_address)
    assert output.count("50.0") == 2 and os.listdir() == ["lab.zip"]


def under_way(address):
    """Start a run that is far too long to end by itself."""
    journal = Path("out/matches.jsonl")
    run = start("tournament", "rock", "cycle", "--matches", 99_999, "--out",
                "out", "--scheduler", address)
    wait_until(lambda: journal.exists() and "wins" in journal.read_text())
    return run


def test_a_cluster_plays_off_checks_and_keeps_moves(cluster):
    rps("new", "s01.py", "--game", "nim")
    run = ("tournament", "s01.py", "random", "--game", "nim", "--rounds", 2,
           "--matches", 2, "--seed", 1, "--playoff", "--out")
    rps(*run, "far", "--scheduler", cluster.scheduler_address)
    rps(*run, "near")
    grades = Path("far/students.csv").read_text()
    assert grades == Path("near/students.csv").read_text()
    assert grades.endswith(",yes\n")
    assert "took the last tally" in rps("replay", "far", "s01", "random")


@windows_lacks("signals")
def test_the_last_workers_death_is_told_and_control_c_ends_the_wait(cluster):
    with under_way(cluster.scheduler_address) as run:
        cluster.scale(0)
        assert "Waiting 30 s" in run.stdout.readline()
        run.send_signal(signal.SIGINT)
        assert run.communicate(timeout=60)[0] == (
            "rps: stopped. The same command carries on from here.\n")
    assert run.returncode == 130


def test_a_result_that_dies_with_its_worker_is_worked_out_again(cluster):
    class Fatal:
        def __reduce__(self):  # as the worker hands it over
            if not mark.exists():
                mark.touch()
                os._exit(1)
            return str, ("done",)

    mark = Path("died").absolute()
    with closing(Cluster(cluster.scheduler_address, print)) as pool:
        future = pool.submit(Fatal)
        assert pool.first_done([future]).result() == "done" and mark.exists()


def test_the_wait_for_a_worker_ends(cluster, monkeypatch):
    monkeypatch.setattr("rps.classroom.play.cluster.WORKER_WAIT_SECONDS", 0)
    told = []
    with closing(Cluster(cluster.scheduler_address, told.append)) as pool:
        cluster.scale(0)
        wait_until(lambda: not cluster.scheduler.workers)
        with pytest.raises(ValueError, match="no workers left"):
            pool.first_done([pool.submit(print)])
    assert len(told) == 1


def test_a_dead_scheduler_gets_one_line():
    def dask(*words):
        return subprocess.Popen(
            [sys.executable, "-m", "dask", *words, "--host", "127.0.0.1",
             "--no-dashboard", "--dashboard-address", "127.0.0.1:0",
             "--scheduler-file", "found.json"], stderr=subprocess.DEVNULL)

    found = Path("found.json")
    with (dask("scheduler", "--port", "0") as scheduler,
          dask("worker", "--no-nanny") as worker):
        try:
            wait_until(lambda: found.exists() and found.read_text())
            with under_way(json.loads(found.read_text())["address"]) as run:
                scheduler.kill()
                *_, line = lines = run.communicate(timeout=60)[0].splitlines()
        finally:
            scheduler.kill()
            worker.kill()
    assert len(lines) <= 2 and run.returncode == 1, lines
    assert "cannot use the cluster" in line and "same command carries" in line


@pytest.mark.parametrize("address", ["nonsense://", "127.0.0.1",
                                     "tls://127.0.0.1:1"])
def test_a_senseless_address_is_explained(address):
    assert "cannot use the cluster" in rps(
        "tournament", "--scheduler", address, status=1)
