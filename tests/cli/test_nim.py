import pytest

from tests.helpers import finish, rps, terminal, wait_for_prompt


def test_following_the_hints_beats_the_perfect_player():
    game = terminal("nim")
    while game.expect(["move> ", "You win the game"]) == 0:
        game.sendline("hint")
        game.expect(r"Play (\w+ \d): it leaves")
        game.sendline(game.match[1].upper())
        game.expect("You take")
    finish(game)


def test_second_lets_the_opponent_open():
    output = rps("nim", "--second", typed="hint\nquit\n")
    assert output.index("perfect takes") < output.index("move>")
    assert "no winning move" in output and "unfinished" in output


@pytest.mark.slow
def test_two_programs_repeat_from_a_seed():
    watch = ("nim", "--player", "random", "--opponent", "random", "--rows",
             "9,9,9,9", "--seed")
    assert rps(*watch, 1) == rps(*watch, 1) != rps(*watch, 2)


def test_the_largest_opening_fits_the_screen():
    output = rps("nim", "--rows", ",".join(["1000"] * 20), typed="20 999\n")
    assert "You take 999 from row 20" in output
    assert max(map(len, output.splitlines())) < 80


def test_control_c():
    game = terminal("nim")
    wait_for_prompt(game)
    game.sendintr()
    assert "unfinished" in finish(game, 130)


@pytest.mark.parametrize(("rows", "cause"), [
    ("0,0", "at least one"), ("3,-1", "negative"), ("3,x", "whole number"),
    ("1001", "limit"), ("1," * 21, "limit"), ("", "at least one")])
def test_a_bad_opening_is_explained(rows, cause):
    assert cause in rps("nim", f"--rows={rows}", status=2)


def test_two_people_can_have_names():
    assert "Ann against Bo" in rps("nim", "--opponent", "human", "--name",
                                   "Ann", "Bo")
