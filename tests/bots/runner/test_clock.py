"""A verdict does not depend on the machine's load."""

import multiprocessing
import os
import random
import subprocess
import sys
from contextlib import ExitStack

import numpy
import pytest

from rps import MOVES
from tests.classroom.helpers import fault_of, moves_of, run_tournament
from tests.helpers import PYTHON, SHORT_CLOCK, bot, linux_only, rps, write

pytestmark = pytest.mark.slow


@pytest.fixture
def one_crowded_core():
    """Share one core with nine busy processes."""
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, [min(cores)])
    with ExitStack() as stack:
        stack.callback(os.sched_setaffinity, 0, cores)
        for _ in range(9):  # a session each, as the kernel may share by those
            hog = stack.enter_context(subprocess.Popen(
                [sys.executable, "-S", "-c", "for _ in range(10**9): pass"],
                start_new_session=True))
            stack.callback(hog.kill)
        yield


@linux_only
def test_waiting_for_a_core_is_free(one_crowded_core):
    bot("bot.py", "end = time.process_time() + 0.003\n"
        "        while time.process_time() < end: pass\n"
        "        return 'paper'")
    assert moves_of("bot.py", rounds=100, seconds=1) == ["paper"] * 100


@linux_only
def test_a_childs_work_is_charged():
    bot("bot.py", "os.system(sys.executable + ' -c \"while 1: pass\"')")
    fault = fault_of("bot.py", seconds=SHORT_CLOCK)
    assert f"used up its {SHORT_CLOCK} s" in fault.cause


@linux_only
def test_a_sleeper_is_told_apart_from_an_endless_loop():
    bot("bot.py", "time.sleep(99)")
    assert "slept or waited" in fault_of("bot.py", seconds=SHORT_CLOCK).cause


def test_a_pool_of_processes_is_no_timeout():
    bot("bot.py", "with multiprocessing.Pool(2) as pool:\n"
        "            pool.map_async(time.sleep, [99, 99]); time.sleep(0.1)\n"
        "        return 'paper'", top="import multiprocessing")
    assert moves_of("bot.py", rounds=2) == ["paper"] * 2


@pytest.mark.parametrize("method", multiprocessing.get_all_start_methods())
def test_a_pool_can_run_the_bots_own_functions(method, monkeypatch):
    monkeypatch.delenv("TMPDIR")  # too long a path for a socket
    write("bot.py", f"""
        import multiprocessing
        from rps import MOVES
        def best(place): return MOVES[place]
        class Bot:
            def move(self):
                with multiprocessing.get_context({method!r}).Pool(1) as pool:
                    return pool.apply(best, [1])
    """)
    assert moves_of("bot.py", rounds=1) == ["paper"]


def test_a_class_that_overstays_in_c_code_is_a_timeout():
    class Stuck:
        def move(self):
            sum(range(3 * 10**7))
            return "paper"

    rows = run_tournament([Stuck, "rock", "cycle"], rounds=1, matches=1,
                          time=0.1).rows
    assert rows[-1].name == "Stuck" and rows[-1].fault.startswith("timeout")


@pytest.mark.parametrize("chance", [random, numpy.random])
def test_a_class_cannot_reseed_its_opponent(chance):
    class Seeder:
        def move(self):
            chance.seed(1)
            return "paper"

    class Victim:
        def move(self):
            return MOVES[int(3 * chance.random())]

    rows = run_tournament([Seeder, Victim], rounds=300, matches=2, seed=1).rows
    assert abs(rows[0].score) < 15


@pytest.mark.parametrize("pause", [0, 0.005])
def test_a_program_that_answers_learn_always_faults(pause):
    write("chatty.py", f"""
        import sys, time
        for line in sys.stdin:
            time.sleep({pause})
            print("ready" if line[0] == "s" else "rock", flush=True)
    """)
    assert len({fault_of(f"cmd:{PYTHON} chatty.py", rounds=rounds)
                for rounds in (2, 3, 20)}) == 1


@pytest.mark.parametrize("farewell", ["print('bye')", "print('rock')",
                                      "while 1: print('rock')"])
def test_what_a_program_says_at_the_end_of_input_is_no_fault(farewell):
    write("polite.py", f"""
        import sys
        for line in sys.stdin:
            if line[0] != "l":
                print("ready" if line[0] == "s" else "rock", flush=True)
        {farewell}
    """)
    assert moves_of(f"cmd:{PYTHON} polite.py") == ["rock"] * 4


def test_a_class_is_stopped_even_where_sigint_is_ignored():
    write("job.py", f"""
        import signal
        from rps.tournament import run_tournament
        signal.signal(signal.SIGINT, signal.SIG_IGN)
        class Spinner:
            def move(self):
                while True: pass
        print(run_tournament([Spinner, "rock", "cycle"], rounds=1, matches=1,
                             time={SHORT_CLOCK}))
    """)
    assert "Spinner: timeout" in rps(command=[sys.executable, "job.py"])
