"""Names, narrow terminals, streaks and the ladder."""

import re
import sys

import pytest

from tests.helpers import finish, rps, terminal


def test_each_summary_says_whose_it_is():
    output = rps("--opponent", "human", "--name", "Ann", "Bo\x1b",
                 typed="p\nr\nr\nsummary\nquit\n")
    assert "Ann plays paper" in output and "\x1b" not in output
    assert output.count("Summary for Bo\\x1b:\nWins:        0") == 2
    assert output.count("Summary for Ann:\nWins:        1") == 1


def test_one_name_goes_to_the_first_person():
    assert "Ann against Player 2" in rps("--opponent=human", "--name=Ann")
    assert "rock against Ann" in rps("--player", "rock", "--opponent", "human",
                                     "--name", "Ann")
    assert "Summary for" not in rps(typed="summary\n")


@pytest.mark.parametrize(("arguments", "cause"), [
    ("--name Ann Lee", "2 names, for 1 person"), ("--name=", "empty"),
    ("--sealed --opponent human", "against a program"),
    ("--sealed --player rock", "against a program"),
    ("--explain --opponent human", "with a program"),
    ("--explain --quiet", "one of them")])
def test_senseless_options_are_refused(arguments, cause):
    assert cause in rps(*arguments.split(), status=2)


def test_nothing_is_wider_than_a_narrow_terminal():
    game = terminal("--opponent", "frequency", "--explain")
    game.setwinsize(24, 40)
    game.expect("move> ")
    game.send("s\n" * 12 + "help\nhabits\nhistory\noops\nquit\n")
    shown = re.sub(r"\x1b\[[\d?]+[mhl]", "", finish(game))
    assert max(map(len, shown.splitlines())) <= 40
    assert ".\r\n  Score: You " in shown


def test_a_streak_and_the_next_opponent_are_for_a_terminal():
    game = terminal("--opponent", "rock", "--rounds", 8)
    game.send("p\np\nr\np\np\np\np\ns\n")
    shown = finish(game)
    assert re.findall(r"Streak: (\d) in a row for you", shown) == ["3", "4"]
    assert "Next, try cycle" in shown
    piped = rps("--opponent", "rock", typed="p\n" * 4)
    assert "Streak" not in piped and "Next" not in piped


def test_a_lost_game_suggests_nothing():
    game = terminal("--opponent", "rock", "--rounds", 1)
    game.sendline("s")
    assert "Next" not in finish(game)


def test_tab_completes_in_the_repl():
    repl = terminal(command=[sys.executable])
    repl.expect(">>> ")
    repl.sendline("from rps import *; "
                  "Game(HumanPlayer(), RockPlayer()).play_game(1)")
    repl.expect("move> ")
    repl.sendline("pa\t")
    repl.expect("paper covers rock")
    repl.close()
