"""A fault of the machine is never a student's."""

import os
import shutil
import sys
from pathlib import Path

import pytest

from rps.bots.runner import sandbox
from tests.classroom.helpers import SANDBOXES, needs_a_sandbox, run_tournament
from tests.helpers import ROOT, bot, linux_only, needs, rps, write
from tests.samples import SPEAKER

pytestmark = pytest.mark.slow

QUICK = ("--against", "rock", "--rounds", 2, "--matches", 1, "--out", "out")


@linux_only
def test_a_python_and_a_temporary_folder_behind_links(monkeypatch):
    os.symlink(sys.base_prefix, link := os.path.abspath("opt"))
    write("site/sitecustomize.py", "import sys\n"
          f"sys.base_prefix = sys.base_exec_prefix = {link!r}")
    monkeypatch.setenv("PYTHONPATH", f"{ROOT}:{os.path.abspath('site')}")
    os.symlink(os.environ["TMPDIR"], "var")
    monkeypatch.setenv("TMPDIR", os.path.abspath("var"))
    bot("in/a.py", "return open('move').read()", top="import csv, statistics")
    write("in/move", "paper")
    assert "100.0 to 100.0" in rps("tournament", "in/a.py", *QUICK)
    assert "Reused 1 " in rps("tournament", "in/a.py", *QUICK)


@needs_a_sandbox
def test_a_python_with_time_zones_of_its_own(monkeypatch):
    write("share/zoneinfo/Here", "paper")
    zones = os.path.abspath("share/zoneinfo")
    write("site/sitecustomize.py", "import sysconfig\n"
          f"sysconfig.get_config_vars()['TZPATH'] = {zones!r}")
    monkeypatch.setenv("PYTHONPATH", f"{ROOT}:{os.path.abspath('site')}")
    bot("in/a.py", f"return open('{zones}/Here').read()")
    assert "100.0 to 100.0" in rps("tournament", "in", "--sandbox", *QUICK)


@pytest.mark.parametrize("look", [
    "os.access(FAR, os.F_OK)", "glob.glob(FAR)", "os.path.islink(FAR)",
    "os.path.expandvars('$PLAN')", "'PLAN' in list(os.environ)",
    "os.path.expanduser('~')", "0"])
def test_any_look_outside_is_a_reason_to_replay(look):
    bot("in/a.py", f"{look}; return 'paper'",
        top=f"import glob, tempfile; FAR = {os.path.abspath('far')!r}")
    for _ in range(2):
        said = repr(run_tournament("in/a.py", against="rock", rounds=2,
                                   matches=1, out="out"))
    assert ("Reused 1 " in said) == (look == "0")


@pytest.fixture
def own_node(monkeypatch):
    """Put a node first on PATH that lies where no sandbox looks."""
    write("class/a.js", SPEAKER % "'paper'")
    real = shutil.which("node")
    monkeypatch.setenv("PATH", f"{os.path.abspath('bin')}:{os.defpath}")
    return lambda text: write("bin/node", f"#!/bin/sh\n{text}".replace(
        "NODE", real)).chmod(0o755)


@needs_a_sandbox
@needs("node")
def test_a_node_that_differs_in_the_sandbox_stops_the_run(own_node):
    own_node('case "$2" in process.version) echo v99;; *) NODE "$@";; esac')
    said = rps("tournament", "class", *QUICK, "--sandbox", status=1)
    assert "v99" in said and "no bot was judged" in said
    assert not os.path.exists("out")


@needs_a_sandbox
def test_a_limit_that_stops_every_bot_is_the_machines(monkeypatch):
    monkeypatch.setitem(sandbox.TRIALS, "python", [
        word.replace("40", "200") for word in sandbox.TRIALS["python"]])
    assert "limit on processes" in sandbox.why_no_sandbox()


@needs_a_sandbox
@pytest.mark.parametrize("threads", [100, 200])
def test_the_cap_on_threads_holds_however_short_the_match(threads):
    write("class/a.py", f"""
        import threading
        threading.stack_size(2**16)
        def player(last):
            done = threading.Event()
            for _ in range({threads}):
                threading.Thread(target=done.wait, daemon=True).start()
            done.set()
            return "P"
    """)
    row = run_tournament(["class", "cycle"], against="rock", rounds=1,
                         matches=1, sandbox=True).rows[-1]
    assert ("sandbox" in row.fault) == (threads > 128)


@needs_a_sandbox
def test_a_package_that_the_sandbox_hides_is_not_called_missing(monkeypatch):
    write("source/kit/__init__.py", "")
    monkeypatch.setenv("PYTHONPATH", f"{ROOT}:{os.path.abspath('source')}")
    for name, package in (("a", "kit"), ("b", "no_kit")):
        bot(f"class/{name}.py", "return 'rock'", top=f"import {package}")
    a, b = rps("check", "class", "--sandbox", status=1).split("FAIL")[1:]
    assert "sandbox cannot see it" in a and "needs it installed" not in a
    assert "needs it installed" in b


@needs("java")
@pytest.mark.parametrize("sandbox", SANDBOXES)
def test_a_java_project_reads_what_it_does_in_its_ide(sandbox):
    project = Path("class/a/homework")
    for name, text in {"data/1": "p", "src/main/java/my/2": "ap",
                       "src/main/resources/3": "er"}.items():
        write(project / name, text)
    write(project / "src/main/java/my/Bot.java", """package my;
        class Bot { public static void main(String[] a) throws Exception {
            String move = "";
            for (var file : java.util.List.of(
                    new java.io.FileInputStream("data/1"),
                    Bot.class.getResourceAsStream("2"),
                    Bot.class.getResourceAsStream("/3"))) {
                move += new String(file.readAllBytes());
            }
            for (var in = new java.util.Scanner(System.in); in.hasNext(); ) {
                char c = in.nextLine().charAt(0);
                if (c != 'l') System.out.println(c == 's' ? "ready" : move);
        } } }""")
    bot("class/b.py", "return 'rock'")
    assert run_tournament("class", rounds=1, matches=1,
                          sandbox=sandbox).rows[0].score == 100
