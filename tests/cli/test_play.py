import os
import subprocess
import sys

import pytest

from rps.support.advice import how_to_install
from tests.helpers import (
    BARE,
    COMMAND,
    IS_WINDOWS,
    ROOT,
    finish,
    rps,
    terminal,
    use_a_copy_of_rps,
    wait_for_prompt,
    windows_lacks,
    windows_only,
    write,
)


def test_a_whole_game_in_a_terminal_with_nothing_installed():
    game = terminal("--opponent", "rock", command=BARE)
    game.expect("against rock")
    for typed, shown in [(" PaPer ", "paper covers rock"), ("r", "Draw"),
                         ("roxk", "Did you mean rock"),
                         ("summary", r"Win rate: +50\.0%"),
                         ("history", "2  rock +rock +draw"),
                         ("help", "habits"), ("habits", "Too few")]:
        game.expect("move> ")
        game.sendline(typed)
        game.expect(shown)
    game.sendline("q")
    assert "Final score: You 1, rock 0" in finish(game)
    assert not os.listdir()


def test_tab_completes_and_the_up_arrow_repeats():
    game = terminal("--opponent", "rock", "--rounds", 2)
    for keys in ("pa\t", "\x1b[A"):
        game.expect("move> ")
        game.sendline(keys)
    assert "Final score: You 2, rock 0" in finish(game)


@pytest.mark.parametrize(("key", "status"), [("c", 130), ("d", 0)])
def test_control_keys_show_the_final_score(key, status):
    game = terminal("--opponent", "rock")
    game.sendline("p")
    game.expect("Score")
    wait_for_prompt(game)
    game.sendcontrol(key)
    assert "Final score: You 1, rock 0" in finish(game, status)


def test_two_people_never_see_each_others_move():
    game = terminal("--opponent", "human", "--rounds", 1)
    game.expect("Player 1, your move .hidden.> ")
    game.sendline("scissors")
    game.expect("Player 2, your move .hidden.> ")
    assert "scissors" not in game.before
    game.sendline("paper")
    assert "Player 1 wins the game" in finish(game)


def test_colour_is_for_a_willing_terminal_only(monkeypatch):
    watch = ("--player", "cycle", "--opponent", "rock")
    assert "\x1b[" in finish(terminal(*watch))
    assert "\x1b" not in rps(*watch)
    monkeypatch.setenv("NO_COLOR", "1")
    assert "\x1b" not in finish(terminal(*watch))


@pytest.mark.slow
@pytest.mark.parametrize(("move", "verdict"), [
    ("p", "\x1b[32mYou win\x1b"), ("r", "\x1b[33mDraw\x1b"),
    ("s", "\x1b[31mYou know who wins\x1b")])
def test_colour_goes_by_who_won_and_not_by_their_name(move, verdict):
    write("You know who.py", "def player(last): return 'R'")
    game = terminal("--opponent", "You know who.py", "--rounds", 1)
    game.sendline(move)
    assert verdict in finish(game)


def test_nonsense_is_never_a_move_and_never_echoed():
    nonsense = [b"", b"rock paper", b"roxk", b"rocks", b"\xff\xfe\x00", b"r\0",
                b"\x1b[2Jrock", b"x" * 2**20, b"r" + b" " * 9_000_000 + b"r"]
    output = rps(typed=b"\n".join(nonsense) + b"\n" * 2000)
    assert "Round 1" not in output and "\x1b" not in output
    assert output.count("not a move") == len(nonsense) + 1999


def test_bytes_that_are_not_utf8_in_a_terminal(monkeypatch):
    monkeypatch.setenv("PYTHONIOENCODING", "utf-8:strict")
    game = terminal("--opponent", "rock", "--rounds", 1)
    game.expect("move> ")
    os.write(game.child_fd, b"\xff\xfe\n")
    game.expect("not a move")
    game.sendline("p")
    assert "You 1, rock 0" in finish(game)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_piped_moves_play_the_same_however_they_were_saved(encoding):
    assert (rps("--seed", 4, typed="r\r\np\r\ns".encode(encoding))
            == rps("--seed", 4, typed="r\np\ns\n"))


def test_a_closed_pipe_ends_quietly():
    with subprocess.Popen(
            [*COMMAND, "--player", "cycle", "--rounds", "1000000"],
            stdout=subprocess.PIPE, stderr=subprocess.PIPE) as game:
        game.stdout.readline()
        game.stdout.close()
        assert (game.stderr.read(), game.wait()) == (b"", 0)


@windows_lacks("sh")
def test_closed_input_is_quit():
    without_input = ["sh", "-c", '"$@" <&-', "-", *COMMAND]
    assert "Goodbye" in rps(command=without_input)


def test_an_ascii_terminal_can_show_any_name(monkeypatch):
    monkeypatch.setenv("PYTHONIOENCODING", "ascii")
    write("zoë.py", "def player(last): return 'P'")
    assert "zo\\xeb wins" in rps("--opponent", "zoë.py", typed="r\n")


@pytest.mark.parametrize(("arguments", "cause"), [
    ("--opponent lizard", "random, frequency, winstay, markov, adaptive"),
    ("--opponent perfect", "plays the other game"),
    ("--best-of 4", "odd"), ("--rounds 0", "less than 1"),
    ("--rounds 3 --lead 2", "only one of --rounds"),
    ("--seed x", "whole number"),
    ("--time nan", "seconds"), ("tornament", "rps tournament"),
    ("--game nim", "rps nim"), ("adaptive", "rps --opponent adaptive"),
    ("--opponent adaptve", "Did you mean adaptive?")])
def test_wrong_usage_names_its_cause(arguments, cause):
    assert cause in rps(*arguments.split(), status=2)


@pytest.mark.parametrize("command", ["play", "nim", "spock", "new", "check",
                                     "stats", "tournament"])
def test_help_has_examples_and_fits_the_screen(command, monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")
    output = rps(command, "--help")
    assert "example" in output
    assert max(map(len, output.splitlines())) <= 80


def test_help_is_a_command_and_names_this_systems_key():
    assert rps("help", "nim") == rps("nim", "--help")
    assert ("Ctrl-Z" if IS_WINDOWS else "Ctrl-D") in rps(typed="help\n")


def test_a_match_that_is_left_early_says_so():
    assert "left early" in rps("--best-of", 5, typed="r\nquit\n")
    assert "left early" not in rps(typed="r\nquit\n")


def test_version():
    assert rps("--version").startswith("rps 4.")


def test_a_random_py_in_the_current_folder_shadows_nothing():
    write("random.py", "raise SystemExit('shadowed')")
    assert "Final score" in rps("--player", "random")


def test_the_first_prompt_loads_nothing_heavy():
    output = rps(command=[sys.executable, "-S", "-X", "importtime", "-m",
                          "rps"], cwd=ROOT)
    loaded = {line.split()[-1] for line in output.splitlines() if "|" in line}
    assert "rps.game" in loaded
    assert not loaded & {"dataclasses", "inspect", "subprocess", "csv",
                         "pathlib", "shutil", "rps.nim", "rps.stats",
                         "hashlib", "textwrap", "rps.strategies"}


@pytest.mark.parametrize(("arguments", "source"), [
    (["tournament"], f'"{ROOT}"'),
    pytest.param(["--opponent", "roshambo:greenberg"], f'"{ROOT}[roshambo]"',
                 marks=windows_lacks("competition bots"))])
def test_a_missing_package_gets_one_install_line(arguments, source):
    output = rps(*arguments, command=BARE, status=1)
    assert output.count("\n") == 1 and f"pip install {source}" in output


@windows_only
def test_windows_is_told_that_it_has_no_competition_bots():
    assert "WSL" in rps("check", "roshambo", status=1)


@windows_lacks("competition bots")
def test_without_a_clone_the_line_names_the_package(monkeypatch):
    use_a_copy_of_rps(monkeypatch)
    assert rps("check", "roshambo", command=BARE, status=1).endswith(
        ' -m pip install "open_spiel"\n')


def test_a_python_that_forbids_pip_is_given_an_environment(monkeypatch):
    write("EXTERNALLY-MANAGED", "")
    monkeypatch.setattr("sysconfig.get_path", lambda name: os.getcwd())
    monkeypatch.setattr(sys, "prefix", sys.base_prefix)
    assert " -m venv .venv && " in how_to_install(("rich",), "")
    monkeypatch.setattr(sys, "prefix", "an environment")
    assert "-m venv" not in how_to_install(("rich",), "")
