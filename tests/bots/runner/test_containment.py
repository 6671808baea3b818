import os
import signal
from contextlib import suppress
from pathlib import Path

import pytest

from rps.bots.faults import Moment
from rps.bots.runner import launch
from rps.bots.runner.clock import Clock, is_runnable
from tests.classroom.helpers import CLASSIC, fault_of, moves_of
from tests.helpers import (
    PYTHON,
    SHORT_CLOCK,
    bot,
    finish,
    linux_only,
    processes_of_this_test,
    rps,
    start,
    terminal,
    wait_until,
    windows_lacks,
    windows_only,
    write,
)
from tests.samples import CLASS


@pytest.fixture(params=["this system's", "portable"])
def either_launcher(request, monkeypatch):
    """Also run the way that macOS and Windows start bots."""
    if request.param == "portable":
        monkeypatch.setattr(launch, "launcher", launch.Launcher())


def speaker(on_move):
    """Write a program that speaks the protocol, and return its WHO."""
    write("speaker.py", f"""
        import os, sys, time
        for line in sys.stdin:
            if line.startswith("start"):
                print("ready")
            elif line.startswith("move"):
                {on_move}
    """)
    return f"cmd:{PYTHON} -u speaker.py"


@pytest.mark.slow
def test_every_kind_of_chance_is_seeded(either_launcher):
    write("bot.py", """
        import random, secrets, numpy
        from rps import MOVES, Player
        random.seed()
        own, modern = random.Random(), numpy.random.default_rng()
        class Bot(Player):
            def __init__(self):
                self.offset = self.rng.randrange(3)
            def move(self):
                return MOVES[(self.offset + random.randrange(3) + hash(
                    str(own.random())) + modern.integers(3)
                    + numpy.random.randint(3) + secrets.randbelow(3)) % 3]
    """)
    one, again, other = (moves_of("bot.py", 30, seed) for seed in (1, 1, 2))
    assert one == again != other


def test_a_temporary_file_takes_none_of_a_bots_chance():
    def moves_after(line):
        return moves_of(bot("bot.py", f"{line}; return random.Random().choice("
                            "['rock', 'paper'])", top="import tempfile"), 30)

    assert moves_after("tempfile.mkdtemp()") == moves_after("pass")


@pytest.mark.slow
def test_each_match_has_fresh_state_and_a_scratch_folder(either_launcher):
    bot("bot.py", "open('mark', 'x'); assert not hasattr(os, 'mark'); "
        "os.mark = 1; return 'paper'")
    assert moves_of("bot.py", 1) == moves_of("bot.py", 1) == ["paper"]
    assert os.listdir() == ["bot.py"] and not os.listdir("../temp")


def test_a_heavy_printer_plays_and_is_not_seen():
    bot("bot.py", "print('NOISE' * 20_000); os.write(1, b'rock NOISE\\n'); "
        "os.write(2, b'NOISE'); return 'paper'")
    output = rps("--player", "bot.py", "--opponent", "rock", "--rounds", 200)
    assert "bot 200, rock 0" in output and "NOISE" not in output


@pytest.mark.slow
@pytest.mark.parametrize(("source", "where"), [
    ("x = 1\nwhile x: x += 1\n", "bot.py, line 2, before round 1"),
    (CLASS.format("import time; time.sleep(99)"), "bot.py, line 3, round 1"),
    (CLASS.format("10**10**10"), "round 1")])
def test_an_endless_loop_is_a_timeout(source, where, either_launcher):
    fault = fault_of(write("bot.py", source), seconds=SHORT_CLOCK)
    assert fault.kind == "timeout" and fault.where.endswith(where)


@pytest.mark.slow
def test_the_clock_is_for_the_whole_match():
    bot("bot.py", "time.sleep(0.1); return 'rock'")
    assert fault_of("bot.py", rounds=100, seconds=SHORT_CLOCK).provoked


def test_the_default_clock_grows_with_the_match():
    progress = Moment()
    clocks = [Clock(CLASSIC._replace(rounds=rounds), progress, print)
              for rounds in (10, 5000, None)]
    assert [clock.allowance for clock in clocks] == [10, 50, 10]
    progress.round = 2000
    assert clocks[2].allowance == 20
    for clock in clocks:
        clock.closed.set()


@pytest.mark.slow
def test_a_slow_person_does_not_run_the_bots_clock():
    bot("bot.py", "return 'rock'")
    game = terminal("--opponent", "bot.py", "--time", SHORT_CLOCK,
                    "--rounds", 1)
    game.expect("move> ")
    game.delaybeforesend = SHORT_CLOCK + 0.3
    game.sendline("p")
    assert "You 1, bot 0" in finish(game)


@pytest.mark.slow
@pytest.mark.parametrize(("on_move", "kind"), [
    ("print('lizard')", "illegal move"),
    ("os.write(1, b'\\xff\\n')", "illegal move"),
    ("sys.exit()", "exit"),
    ("while 1: print('x' * 999, end='')", "endless line"),
    ("while 1: print('rock')", "unasked answer"),
    ("pass", "timeout"),
    pytest.param("os.fork() and os._exit(0)", "timeout",
                 marks=windows_lacks("fork"))])
def test_a_command_that_breaks_the_protocol(on_move, kind, either_launcher):
    fault = fault_of(speaker(on_move), rounds=1000, seconds=SHORT_CLOCK)
    assert fault.kind == kind, fault


@linux_only
def test_a_command_that_never_reads_cannot_block_rps():
    who = speaker("import fcntl; fcntl.fcntl(0, fcntl.F_SETPIPE_SZ, 4096); "
                  "[(time.sleep(0.002), os.write(1, b'rock\\n')) "
                  "for _ in range(9999)]")
    assert "read" in fault_of(who, rounds=9999,
                              seconds=SHORT_CLOCK).cause.lower()


def test_a_command_hears_the_whole_protocol_and_no_shell():
    write("log.py", """
        import sys
        with open(sys.argv[1], "w") as log:
            print(sys.argv[2], file=log)
            for line in sys.stdin:
                log.write(line)
                if line[0] != "l":
                    print("Paper\\r" if line[0] == "m" else "ready", flush=1)
    """)
    write("heard.txt", "")
    moves_of(f"cmd:{PYTHON} log.py heard.txt $HOME;", rounds=2, seed=7)
    assert Path("heard.txt").read_text().splitlines() == [
        "$HOME;", "start rps 7 2", "move", "learn paper rock", "move",
        "learn paper paper"]


def test_a_python_that_will_not_start_is_no_fault_of_the_bots(monkeypatch):
    monkeypatch.setattr(launch, "launcher", launch.Launcher())
    monkeypatch.setattr("sys.executable", "nowhere")
    with pytest.raises(ValueError, match="^cannot start a bot"):
        moves_of(bot("bot.py", "return 'rock'"))


def test_a_missing_program_is_named(monkeypatch):
    monkeypatch.setenv("PATH", "")
    assert "java is not installed" in fault_of(write("A.java", "")).cause
    assert "nope is not installed" in fault_of("cmd:nope 1").cause


@pytest.mark.slow
@linux_only
@pytest.mark.parametrize("command", [
    "play --no-sandbox --opponent rock --player", "check",
    "tournament rock cycle"])
@pytest.mark.parametrize("stop", ["SIGINT", "SIGTERM", "SIGKILL"])
def test_nothing_outlives_the_command(command, stop):
    stop = signal.Signals[stop]
    mark = Path("spinning").absolute()
    write("bots/bot.py", f"""
        import os, signal, subprocess
        signal.signal(signal.SIGTERM, signal.SIG_IGN)
        class Bot:
            def move(self):
                subprocess.Popen(["sleep", "99"], start_new_session=True)
                open({str(mark)!r}, "w")
                while True: pass
    """)
    before = processes_of_this_test()
    with start(*command.split(), "bots", "--time", 99) as run:
        # Python holds a signal that comes just before a call that blocks.
        wait_until(lambda: mark.exists()
                   and not is_runnable(f"/proc/{run.pid}"))
        os.killpg(run.pid, stop)
        assert run.wait(60) == (-stop if stop == signal.SIGKILL
                                else 128 + stop)
        if stop == signal.SIGKILL:
            wait_until(lambda: processes_of_this_test() == before)
        assert processes_of_this_test() == before
        assert "Traceback" not in run.stdout.read()
    assert not os.listdir("../temp")


@windows_only
@pytest.mark.parametrize("is_killed", [False, True])
def test_on_windows_a_bots_child_ends_with_the_game(is_killed):
    mark = Path("held").absolute()
    holder = f"import time; held = open({str(mark)!r}, 'w'); time.sleep(300)"
    bot("bot.py", f"subprocess.Popen([sys.executable, '-c', {holder!r}]); "
        "return 'rock'", top="import subprocess")

    def is_let_go():  # an open file cannot be removed
        with suppress(PermissionError):
            mark.unlink()
        return not mark.exists()

    with start("--opponent", "bot.py") as game:
        print("rock", file=game.stdin, flush=True)
        wait_until(mark.exists)
        assert not is_let_go()
        if is_killed:
            game.kill()
        game.stdin.close()
        wait_until(is_let_go)


@linux_only
def test_control_c_while_bots_are_being_found():
    mark = Path("spinning").absolute()
    for number in range(9):
        write(f"bots/{number}.py", CLASS.format(
            f"open({str(mark)!r}, 'w')\n        while 1: input")
            + "class Other(Bot): pass")
    before = processes_of_this_test()
    with start("check", "bots", "--time", 99) as run:
        wait_until(mark.exists)
        run.send_signal(signal.SIGINT)
        assert run.wait(60) == 130
    assert processes_of_this_test() == before


@pytest.mark.slow
@linux_only
def test_the_memory_cap_covers_a_shared_map():
    bot("bot.py", "m = mmap.mmap(-1, 1300 << 20); m[::4096] = b'x' * ("
        "len(m) // 4096); time.sleep(5); return 'rock'", top="import mmap")
    assert fault_of("bot.py").kind == "memory"
