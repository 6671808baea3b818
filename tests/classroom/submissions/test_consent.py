"""Where there is no sandbox, no submitted code runs until the user agrees."""

import os
from pathlib import Path

import pytest

from tests.classroom.helpers import run_tournament
from tests.helpers import (
    COMMAND,
    bot,
    finish,
    linux_only,
    rps,
    terminal,
    write,
)


@pytest.fixture(autouse=True)
def no_bubblewrap(monkeypatch):
    mark = str(Path("ran").absolute())
    bot("class/a.py", "return 'rock'", top=f"open({mark!r}, 'w')")
    if os.name != "nt":
        monkeypatch.setenv("PATH", os.path.abspath("bin"))


@pytest.mark.slow
@pytest.mark.parametrize("command", [
    "check", "tournament rock", "play --opponent", "spock --player",
    "nim --opponent"])
def test_off_a_terminal_it_is_refused(command):
    output = rps(command=[*COMMAND, *command.split(), "class"], typed="y\n",
                 status=1)
    assert "--no-sandbox" in output and not Path("ran").exists()


def test_it_is_refused_from_python_too():
    with pytest.raises(ValueError, match="--no-sandbox"):
        run_tournament(["class", "rock"], sandbox=None)
    assert not Path("ran").exists()


@pytest.mark.slow
@pytest.mark.parametrize(("answer", "status"), [("y", 0), ("", 1), ("no", 1)])
def test_on_a_terminal_it_asks_once(answer, status):
    run = terminal(command=[*COMMAND, "tournament", "class", "rock"])
    run.expect_exact("[y/N] ")
    assert run.before.count("\n") == 1 and not Path("ran").exists()
    run.sendline(answer)
    finish(run, status)
    assert Path("ran").exists() == (answer == "y")


def test_a_file_that_is_named_runs_as_the_user():
    rps("--player", "class/a.py", "--rounds", 1)
    assert Path("ran").exists()


@pytest.mark.slow
@linux_only
@pytest.mark.parametrize(("said", "advice"), [
    (None, "Install bubblewrap"), ("Unknown option --size", "older than 0.8"),
    ("loopback: Failed RTM_NEWADDR", "AppArmor"),
    ("No permissions to create new namespace", "container"),
    ("The --size option is not permitted", "setuid"), ("novel", "(novel)")])
def test_the_advice_fits_the_cause(said, advice):
    if said:
        write("bin/bwrap", f"#!/bin/sh\necho '{said}' >&2").chmod(0o755)
    output = rps("check", "class", "--sandbox", status=1)
    assert advice in output and ("Install" in output) == (not said)
