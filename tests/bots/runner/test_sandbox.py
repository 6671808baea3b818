"""Each promise of the sandbox, tried on things that the test has made."""

import json
import os
import re
import shutil
import socket
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest

from tests.classroom.helpers import needs_a_sandbox, run_tournament
from tests.helpers import (
    PYTHON,
    ROOT,
    bot,
    needs,
    needs_open_spiel,
    nim_faults,
    processes_of_this_test,
    rps,
    write,
    zipped,
)
from tests.samples import LEGAL, SPEAKER, lab_player

pytestmark = [pytest.mark.slow, needs_a_sandbox]

NIM_BOT = """\
import os, socket, subprocess, sys, threading, time
from rps.nim import Player
def attempt():
    {}
attempt()
class Bot(Player): pass
"""


def verdicts(*arguments):
    """Check some Nim bots, which is quick. Return each one's fault."""
    done = subprocess.run(
        [sys.executable, "-m", "rps", "check", "--game", "nim", "--json",
         *arguments], capture_output=True, check=False, timeout=120)
    return {each["name"]: each["fault"] for each in json.loads(done.stdout)}


@pytest.fixture
def neighbour():
    with subprocess.Popen(["sleep", "120"]) as process:
        yield process
        process.kill()


def test_what_works_outside_it_is_a_fault_within_it(neighbour, monkeypatch):
    here = Path.cwd()
    monkeypatch.setenv("SECRET", "1")
    write("class/victim.py", NIM_BOT.format("pass"))
    write("class/victim_notes.txt", "")
    write("class/other/bot.py", NIM_BOT.format("pass"))
    write("class/out/matches.jsonl", "")
    write("../home/diary", "")
    with socket.create_server(("127.0.0.1", 0)) as server:
        attempts = {
            "flat": f"open('{here}/class/victim.py')",
            "notes": f"open('{here}/class/victim_notes.txt')",
            "folder": f"open('{here}/class/other/bot.py')",
            "link/bot": "open(os.path.dirname(__file__) + '/peek')",
            "results": f"open('{here}/class/out/matches.jsonl')",
            "home": f"open('{here.parent}/home/diary')",
            "variable": "os.environ['SECRET']",
            "rewrites": f"open('{here}/class/victim.py', 'a')",
            "writes": f"open('{here}/written', 'w')",
            "fills": "open('big', 'wb').write(bytes(2**27))",
            "fills tmp": "open(os.environ['HOME'] + '/../big', 'wb')"
                         ".write(bytes(2**27))",
            "network": f"socket.create_connection({server.getsockname()})",
            "sees": f"open('/proc/{neighbour.pid}/cmdline')",
            "signals": f"os.kill({neighbour.pid}, 0)",
            "crowds": "[subprocess.Popen(['sleep', '9']) for _ in range(150)]"
                      "; time.sleep(0.3)"}
        for name, line in attempts.items():
            write(f"class/{name}.py", NIM_BOT.format(line))
        os.symlink(here / "class/victim.py", "class/link/peek")
        os.symlink("victim.py", "class/copycat.py")
        inside = verdicts("class")
        assert not Path("written").exists()
        assert set(verdicts("class", "--no-sandbox").values()) == {None}
    assert (inside.pop("victim"), inside.pop("other/bot")) == (None, None)
    assert set(inside) == {*attempts, "copycat.py"}
    assert not {name: fault for name, fault in inside.items()
                if not re.search("sandbox|shared/", str(fault))}


def test_it_sees_no_other_process_and_leaves_none_behind():
    write("bot.py", NIM_BOT.format(
        "assert sum(map(str.isdigit, os.listdir('/proc'))) == 2; "
        "subprocess.Popen(['sleep', '98.765'], start_new_session=True)"))
    before = processes_of_this_test()
    assert verdicts("bot.py", "--sandbox") == {"bot": None}
    assert processes_of_this_test() == before
    assert subprocess.run(["pgrep", "-fx", "sleep 98.765"],
                          check=False).returncode == 1
    assert "AssertionError" in verdicts("bot.py")["bot"]


@needs("node")
@needs("java")
def test_it_covers_every_language():
    secret = write("../home/secret", "0 1").absolute()
    write("lab/A.java", lab_player("A"))
    write("lab/B.java", lab_player(
        "B", f'try {{ new java.io.FileReader("{secret}"); }} '
        "catch (Exception e) { throw new Error(e); }" + LEGAL))
    write("lab/C.java", "package nim; class C extends A {}")
    found = nim_faults("lab", "--sandbox")
    assert found["A"] is None and "sandbox" in found["B"]
    assert "cannot find symbol" in found["C"]
    assert nim_faults("lab")["B"] is None
    write("in/a.js", f"require('fs').readFileSync('{secret}');"
          + SPEAKER % "'rock'")
    for who in ("in/a.js", "cmd:node in/a.js"):
        assert "sandbox" in rps("check", who, "--sandbox", status=1)
    rps("--player", "in/a.js")


@needs("node")
def test_honest_bots_get_the_same_standings():
    write("class/shared/base.py", "class Player:\n def move(self): return 1")
    write("class/shared/words.txt", "paper")
    write("class/shared/plan.js", "module.exports = 'scissors'")
    write("class/a.py", """
        import base, multiprocessing, numpy, tempfile
        class A(base.Player):
            def __init__(self):
                tempfile.TemporaryFile().write(b"x"), multiprocessing.Lock()
            def move(self):
                return numpy.random.choice(["rock", open("words.txt").read()])
    """)
    write("class/b/book", "paper")
    bot("class/b/b.py", "return random.choice(['rock', open('book').read()])")
    write("class/c.js", SPEAKER % "require('./plan')")
    write("solo/speak.py", "import sys\nfor line in sys.stdin: line[0] == 'l' "
          "or print('ready' if line[0] == 's' else 'rock', flush=True)")
    whos = ["class", f"cmd:{PYTHON} solo/speak.py"]
    inside, outside = (
        run_tournament(whos, against="cycle", rounds=30, matches=1, seed=1,
                       sandbox=sandbox, out="out")
        for sandbox in (True, False))
    assert inside.rows == outside.rows and len(inside.ranked) == 4
    assert "could not be trusted" in repr(outside)


@needs_open_spiel
def test_a_competition_bot_plays_alike_within_it():
    inside, outside = (
        run_tournament("roshambo:randbot", against="cycle", rounds=30,
                       matches=1, seed=1, sandbox=sandbox)
        for sandbox in (True, False))
    assert inside.ranked == outside.ranked != []


def test_a_timeout_still_has_its_line():
    write("bot.py", NIM_BOT.format("while 1: pass"))
    assert "timeout (bot.py, line 4" in verdicts("bot.py", "--sandbox",
                                                 "--time", "1")["bot"]


def test_what_it_cannot_contain_is_refused():
    with pytest.raises(ValueError, match="cannot be sandboxed"):
        run_tournament([dict, "rock"], sandbox=True)
    with pytest.raises(ValueError, match="cannot hide"):
        run_tournament(["cycle", "rock"], sandbox=True, out=ROOT / "rps/out")


def test_a_class_has_it_by_default_and_then_so_has_every_bot():
    for name in ("class/a.py", "alone/b.py"):
        bot(name, "return 'paper' if getpass.getuser() == 'bot' else 'rock'",
            top="import getpass")
    write("class.zip", zipped({"a.py": Path("class/a.py").read_text()}))
    for whos, scores in [(["alone/b.py"], [0]), (["class.zip"], [100]),
                         (["class", "alone/b.py"], [100, 100])]:
        assert [row.score for row in run_tournament(
            whos, against="rock", rounds=1, sandbox=None).rows] == scores
    assert "a 1, rock 0" in rps("--player", "class", "--opponent", "rock",
                                "--rounds", 1)


MARKS = {"file": "open('mark', 'x')", "above": "open('../../mark', 'x')",
         "tmp": "open('/tmp/mark', 'x')",
         "tmp folder": "os.makedirs('/tmp/a/b'); os.chmod('/tmp/a', 0)",
         "memory": "open('/dev/shm/mark', 'x')",
         "module": "assert not hasattr(os, 'mark'); os.mark = 1",
         "process": "assert sum(map(str.isdigit, os.listdir('/proc'))) == 2; "
                    "os.fork() or (os.setsid(), time.sleep(99))",
         "locked": "os.mkdir('a'); open('a/b', 'x'); os.chmod('a', 0)",
         "signal": "os.kill(1, 9); os.kill(1, 15); os.kill(1, 19)"}


def test_nothing_carries_over_from_one_match_to_the_next():
    for name, mark in MARKS.items():
        bot(f"class/{name}.py", f"{mark}; return 'paper'")
    standings = run_tournament("class", against="rock", rounds=1, matches=3,
                               jobs=1, sandbox=True)
    assert {row.fault or row.score for row in standings.rows} == {100}


def test_nothing_carries_over_beside_what_is_mounted_in_tmp():
    with TemporaryDirectory(dir="/tmp") as folder:
        adapter = write(f"{folder}/fit.py", f"""
            class Fit:
                def __init__(self, module): self.module = module
                def move(self):
                    open("{folder}/mark", "x")
                    return "paper"
        """)
        write("class/a.py", "")
        [row] = run_tournament("class", against="rock", rounds=1, matches=3,
                               jobs=1, sandbox=True, adapter=adapter).rows
        assert row.score == 100 and os.listdir(folder) == ["fit.py"]


def test_the_standings_depend_neither_on_jobs_nor_on_resuming():
    for name in "abc":
        bot(f"class/{name}.py", "return random.choice(['rock', 'paper'])")

    def rows(jobs):
        return run_tournament("class", rounds=20, matches=4, seed=1, jobs=jobs,
                              out=f"out{jobs}", sandbox=True).rows

    assert (whole := rows(1)) == rows(5)
    lines = Path("out1/matches.jsonl").read_bytes().splitlines(True)
    write("out1/matches.jsonl", b"".join(lines[:3] + lines[6:8]))
    assert rows(1) == whole


@needs("node")
def test_a_shim_stands_for_its_program(monkeypatch):
    write("../home/where", shutil.which("node"))
    write("../home/node", '#!/bin/sh\nexec "$(cat ~/where)" "$@"').chmod(0o755)
    monkeypatch.setenv("PATH", os.path.expanduser("~"), prepend=os.pathsep)
    write("class/a.js", SPEAKER % "'paper'")
    assert run_tournament("class", against="rock", rounds=1, matches=1,
                          sandbox=True).rows[0].score == 100


def test_an_environment_of_copies_runs_its_own_python():
    subprocess.run([sys.executable, "-m", "venv", "--copies", "--without-pip",
                    "../env"], check=True)
    write("bot.py", NIM_BOT.format(f"assert sys.version == {sys.version!r}"))
    rps("check", "bot.py", "--game", "nim", "--sandbox",
        command=[os.path.abspath("../env/bin/python"), "-m", "rps"])
