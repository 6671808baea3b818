import os
import signal
from pathlib import Path

import pytest
from distributed import Client, LocalCluster

from tests.helpers import bot, rps, start, wait_until

RUN = ("tournament", "class", "random", "--rounds", 30, "--seed", 3)


@pytest.fixture
def cluster():
    with LocalCluster(n_workers=2, threads_per_worker=1, host="127.0.0.1",
                      dashboard_address="127.0.0.1:0", scheduler_port=0,
                      local_directory=os.path.abspath("../temp")) as local:
        yield local


def test_a_cluster_that_loses_a_worker_gives_the_local_standings(cluster):
    for name in "abc":
        bot(f"class/{name}.py",
            "time.sleep(0.001); return random.choice(['rock', 'paper'])")
    bot("class/broken.py", "sys.exit()")
    with Client(cluster) as client:
        victim = min(client.run(os.getpid).values())
    journal = Path("far/matches.jsonl")
    with start(*RUN, "--out", "far", "--scheduler",
               cluster.scheduler_address) as run:
        wait_until(lambda: journal.exists()
                   and journal.read_text().count("\n") > 8)
        os.kill(victim, signal.SIGKILL)
        assert run.poll() is None
        output = run.communicate()[0]
    assert run.returncode == 0, output
    rps(*RUN, "--out", "near")
    assert (Path("far/standings.csv").read_bytes()
            == Path("near/standings.csv").read_bytes())


@pytest.mark.parametrize("address", ["nonsense://", "127.0.0.1"])
def test_a_senseless_address_is_explained(address):
    assert "cannot use the cluster" in rps(
        "tournament", "--scheduler", address, status=1)
