import os
import signal
import subprocess
import sys
from pathlib import Path

import pexpect
import pytest
from pexpect.fdpexpect import fdspawn

from tests.arcade.driver import saved
from tests.helpers import (
    BARE,
    COMMAND,
    bot,
    finish,
    in_a_shell,
    linux_only,
    needs,
    rps,
    terminal,
)

LEAVE_FULL_SCREEN, SHOW_CURSOR = "\x1b[?1049l", "\x1b[?25h"
BUGGY = [sys.executable, "-c", """
import sys
from rps import RockPlayer, cli
RockPlayer.learn = lambda self, mine, theirs: 1 / (theirs == "paper")
sys.exit(cli.main())
"""]


def scrollback(arcade, status):
    """Check that the terminal is given back, and return what is left on it."""
    termios = pytest.importorskip("termios")
    arcade.expect(pexpect.EOF)
    modes = termios.tcgetattr(arcade.child_fd)[3]
    arcade.close()
    assert modes & termios.ECHO and modes & termios.ICANON
    assert arcade.exitstatus == status
    _, left, after = arcade.before.rpartition(LEAVE_FULL_SCREEN)
    assert left and SHOW_CURSOR in after
    return after


@linux_only
def test_a_visit_in_a_real_terminal_and_then_stats():
    assert "saved nothing yet" in rps("stats", status=1)
    arcade = terminal("arcade")
    arcade.expect_exact("Saving to ~/.local/share/rps/arcade.csv")
    arcade.send("pppsrppppq")
    assert "Wins:        7\r\nLosses:      1" in scrollback(arcade, 0)
    file = Path.home() / ".local/share/rps/arcade.csv"
    assert [move[0] for move in saved("player_move", file)] == [*"pppsrpppp"]
    assert "Badger       7      1      1" in rps("stats")


@pytest.mark.slow
@pytest.mark.parametrize(("leave", "status"), [
    (lambda arcade: arcade.send("\x03"), 130),
    (lambda arcade: arcade.kill(signal.SIGTERM), 143)])
def test_an_interruption_leaves_the_summary(leave, status, monkeypatch):
    monkeypatch.setenv("NO_COLOR", "1")
    arcade = terminal("arcade", "--no-save")
    arcade.expect("Not saving")
    arcade.send("p")
    arcade.expect("paper covers rock")
    for colour in (32, 35, 36):
        assert f"{colour}m" not in arcade.before
        assert f"[{colour};" not in arcade.before
    leave(arcade)
    left = scrollback(arcade, status)
    assert "Wins:        1" in left and "Traceback" not in left
    assert not os.listdir() and not os.listdir(Path.home())


def test_a_crash_leaves_the_summary_and_the_file():
    arcade = terminal("arcade", "--save", "me.csv", command=BUGGY)
    arcade.expect("Your move")
    arcade.send("ppr")
    left = scrollback(arcade, 1)
    assert "ZeroDivisionError" in left and "Wins:        2" in left
    assert saved("result") == ["win", "win", "draw"]


@pytest.mark.slow
def test_a_bots_clock_can_be_set():
    arcade = terminal("arcade", "--time", 0.75, "--opponent",
                      bot("slow.py", "time.sleep(999)"))
    arcade.expect("Your move")
    arcade.send("r")
    arcade.expect("MATCH ENDED EARLY")
    arcade.send("q")
    assert "0.75" in scrollback(arcade, 0)


def test_without_a_terminal_it_points_to_the_typed_game():
    assert "typed game" in rps("arcade", status=1)
    assert not os.listdir(Path.home())


def test_a_bare_clone_names_the_install_line():
    assert "pip install" in rps("arcade", command=BARE, status=1)
    assert "saved nothing yet" in rps("stats", command=BARE, status=1)


@pytest.mark.parametrize(("arguments", "cause"), [
    ("--name Ann", "two people"), ("--save a/", "name of a file"),
    ("--save a --no-save", "not allowed"), ("--opponent nobody", "nobody")])
def test_a_mistake_is_explained_before_the_screen_opens(arguments, cause):
    output = finish(terminal("arcade", *arguments.split()), status=2)
    assert cause in output and "\x1b" not in output
    assert not os.listdir(Path.home())


@pytest.mark.slow
@pytest.mark.parametrize("typed", [b"\xff", b"\xc3", "ы".encode(),
                                   "ｐ".encode()])
def test_no_byte_is_fatal(typed):
    arcade = terminal("arcade", "--no-save")
    arcade.expect("Rock")
    os.write(arcade.child_fd, typed + b"x")
    arcade.expect("does nothing here. Press r, p, s")
    arcade.send("pq")
    assert "Wins:        1" in scrollback(arcade, 0)


@linux_only
def test_it_ends_when_its_terminal_closes_with_no_signal():
    screen, keys = os.openpty()
    with subprocess.Popen([*COMMAND, "arcade", "--save", "me.csv"], stdin=keys,
                          stdout=keys, stderr=keys,
                          start_new_session=True) as arcade:
        try:
            os.close(keys)
            with open(screen, "r+b", 0) as file:
                reader = fdspawn(file)
                reader.expect("Your move")
                file.write(b"p")
                reader.expect("covers")
            assert arcade.wait(60) == 129
        finally:
            arcade.kill()
    assert saved("result") == ["win"] and not list(Path().glob("*.rounds"))


@needs("bash")
def test_ctrl_z_suspends_it_and_fg_brings_it_back():
    shell = in_a_shell("arcade", "--no-save")
    shell.expect("Your move")
    shell.sendcontrol("z")
    shell.expect("Stopped")
    assert LEAVE_FULL_SCREEN in shell.before
    shell.sendline("fg")
    shell.expect("Your move")
    shell.send("pq")
    shell.expect("Wins:        1")
    shell.close()
