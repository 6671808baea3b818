"""Each promise of --sandbox, tried on things that the test itself has made."""

import json
import os
import socket
import subprocess
import sys
from pathlib import Path

import pytest

from rps.tournament import run_tournament
from tests.helpers import (
    PYTHON,
    bot,
    linux_only,
    needs,
    needs_open_spiel,
    nim_faults,
    processes_of_this_test,
    rps,
    write,
)
from tests.samples import LEGAL, SPEAKER, lab_player

pytestmark = [linux_only, needs("bwrap")]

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
            "imports": "import victim",
            "notes": f"open('{here}/class/victim_notes.txt')",
            "folder": f"open('{here}/class/other/bot.py')",
            "link/bot": "open(os.path.dirname(__file__) + '/peek')",
            "results": f"open('{here}/class/out/matches.jsonl')",
            "home": f"open('{here.parent}/home/diary')",
            "variable": "os.environ['SECRET']",
            "own/bot": "open(__file__ + '.txt', 'w')",
            "writes": f"open('{here}/written', 'w')",
            "fills": "open('big', 'wb').write(bytes(2**27))",
            "network": f"socket.create_connection({server.getsockname()})",
            "sees": f"open('/proc/{neighbour.pid}/cmdline')",
            "signals": f"os.kill({neighbour.pid}, 0)",
            "crowds": "[subprocess.Popen(['sleep', '9']) for _ in range(150)]"
                      "; time.sleep(0.3)"}
        for name, line in attempts.items():
            write(f"class/{name}.py", NIM_BOT.format(line))
        os.symlink(here / "class/victim.py", "class/link/peek")
        os.symlink("victim.py", "class/copycat.py")
        inside = verdicts("class", "--sandbox")
        assert not Path("written").exists()
        assert set(verdicts("class").values()) == {None}
    assert (inside.pop("victim"), inside.pop("other/bot")) == (None, None)
    assert set(inside) == {*attempts, "copycat"}
    assert not {name: fault for name, fault in inside.items()
                if "sandbox" not in str(fault)}


def test_it_sees_no_other_process_and_leaves_none_behind():
    write("bot.py", NIM_BOT.format(
        "assert [p for p in os.listdir('/proc') if p.isdigit()] == ['1']; "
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
    assert set(nim_faults("lab", status=0).values()) == {None}
    write("in/a.js", f"require('fs').readFileSync('{secret}');"
          + SPEAKER % "'rock'")
    for who in ("in/a.js", "cmd:node in/a.js"):
        assert "sandbox" in rps("check", who, "--sandbox", status=1)
    rps("--player", "in/a.js")


@needs("node")
def test_honest_bots_get_the_same_standings():
    write("class/base.py", "class Player:\n    def move(self): return 'rock'")
    write("class/words.txt", "paper")
    write("class/plan.js", "module.exports = 'scissors'")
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


@pytest.mark.parametrize("bubblewrap", [None, "echo not allowed >&2; exit 1"])
@pytest.mark.parametrize("command", ["check", "tournament"])
def test_without_bubblewrap_nothing_runs(command, bubblewrap, monkeypatch):
    write("class/a.py", f"open('{Path.cwd()}/ran', 'w')")
    if bubblewrap:
        write("bin/bwrap", f"#!/bin/sh\n{bubblewrap}").chmod(0o755)
    monkeypatch.setenv("PATH", os.path.abspath("bin"))
    output = rps(command, "class", "--sandbox", status=1)
    assert "install bubblewrap" in output and not Path("ran").exists()


def test_what_it_cannot_contain_is_refused():
    with pytest.raises(ValueError, match="cannot be sandboxed"):
        run_tournament([dict, "rock"], sandbox=True)
    bot("class/a/bot.py", "return 'rock'")
    with pytest.raises(ValueError, match="cannot hide"):
        run_tournament(["class", "rock"], sandbox=True, out="class/a/out")
