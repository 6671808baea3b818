"""What a new player meets, before they have read anything."""

import io
import sys

import pytest

from rps.console.screen import has_colour, has_symbols
from tests.helpers import finish, rps, terminal


def test_another_opponent_can_be_chosen_at_the_prompt():
    output = rps("--opponent", "rock", "--save", "me.csv",
                 typed="p\nopponent\nopponent nobody\nopponent cycle\np\n")
    first, second = output.split("You against cycle")
    assert "markov     beats what" in first and "no such opponent" in first
    assert "You win the game!" in first and "cycle plays" in second
    assert "2 rounds" in rps("stats", "me.csv")


@pytest.mark.parametrize("typed", ["adaptive", "--opponent adaptive",
                                   "rps --opponent=adaptive"])
def test_a_name_or_the_option_points_to_the_command(typed):
    assert "type: opponent adaptive" in rps(typed=typed)


def test_the_opening_mentions_the_rest_in_three_lines():
    opening = rps().partition("Your move>")[0]
    assert opening.count("\n") == 3 and max(map(len, opening.split("\n"))) < 80
    assert "puzzle" in opening and "campaign" in opening


@pytest.mark.parametrize(("typed", "advice"), [
    ("banana", "or help."), ("stop", "type quit"),
    ("bye", "type quit"), ("again", "no match to repeat"),
    ("puzzle hard", "puzzle --help"), ("campaign --restart", "run: "),
    ("best of 4", "an odd number"), ("best of", "an odd number")])
def test_a_word_that_starts_nothing_gets_advice(typed, advice):
    said = rps(typed=f"{typed}\nr\n").partition("Your move>")[2]
    assert advice in said.partition("Round 1")[0] and "Round 1" in said


@pytest.mark.parametrize(("command", "title"), [
    ("puzzle", "Puzzle "), ("campaign", "Opponent 1 of 7")])
@pytest.mark.parametrize("game", ["play", "nim"])
def test_the_prompt_leads_to_the_other_games(game, command, title):
    before, _, after = rps(game, typed=f"{command}\np\n").partition(title)
    assert "Goodbye" not in before and "Round 1" in after


def test_a_match_from_the_prompt_returns_to_it_and_can_be_repeated():
    game = terminal("--opponent", "rock")
    for command in ("best of 3", "again"):
        game.expect("move> ")
        game.sendline(command)
        game.expect("You against rock, best of 3")
        game.send("p\np\n")
        game.expect("You win the game.*type again")
    game.sendline("quit")
    assert "Goodbye" in finish(game)


def test_a_resumed_game_of_no_rounds_is_no_tie():
    game = ("--opponent", "rock", "--save", "me.csv")
    rps(*game, typed="p\n")
    assert "a tie" not in rps(*game, typed="quit\n")
    before = rps(*game, typed="best of 1\np\n").partition("best of 1.")[0]
    assert "Final score" not in before and "Wins:" not in before


def test_a_piped_match_and_one_from_the_command_line_end_the_program():
    said = rps("--opponent", "rock", typed="best of 1\np\np\n")
    assert said.count("Round") == 1
    game = terminal("--opponent", "rock", "--best-of", 1)
    game.sendline("p")
    assert "You win the game" in finish(game)


def test_a_person_in_seat_2_keeps_that_seat():
    assert "markov against You" in rps("--player", "rock", "--opponent",
                                       "human", typed="opponent markov")
    assert "random against You" in rps("nim", "--second",
                                       typed="opponent random")


def test_quitting_at_once_says_goodbye():
    output = rps(typed="quit")
    assert "Goodbye" in output and "arcade" in output and "puzzle" in output
    assert "Wins" not in output and "tie" not in output
    assert "Goodbye" not in rps(typed="opponent rock\nr")


def test_other_ways_to_type_things():
    output = rps("--opponent", "rock", typed="ｐ\nscore\nSTATS\n")
    assert output.count("Wins:        1") == 3
    output = rps("nim", typed="ｍ　１\nsummary\nhelp")
    assert "take 1 from the middle row" in output
    assert "After 2 moves" in output and "any number of tallies" in output


def test_help_says_what_beats_what():
    assert "Paper covers rock." in rps(typed="help")
    assert "Spock vaporizes rock." in rps("spock", typed="help")


def test_the_commands_help_is_short_and_starts_with_playing():
    output = rps("--help")
    assert output.count("\n") <= 45
    assert output.index("quit") < output.index("arcade") < output.index("-h,")


def test_quiet_sums_up_once():
    assert rps("--quiet", typed="r\nquit").count("Wins:") == 1


def test_second_puts_the_second_person_first():
    assert "Bo against Ann" in rps("nim", "--opponent", "human", "--second",
                                   "--name", "Ann", "Bo")


@pytest.mark.parametrize(("term", "shown"), [
    ("xterm", "You ✋ vs ✊ rock"), ("linux", "You play paper, rock plays")])
def test_a_terminal_shows_the_hands_if_it_can(term, shown, monkeypatch):
    monkeypatch.setenv("TERM", term)
    game = terminal("--opponent", "rock")
    game.send("p\np\np\np\nquit\n")
    output = finish(game)
    assert shown in output and output.count("type: opponent cycle") == 1
    assert "-m rps --opponent cycle" in output


def test_idle_gets_plain_text(monkeypatch):
    class Shell(io.TextIOBase):
        encoding = "utf-8"

        def isatty(self):
            return True

    monkeypatch.setattr(sys, "stdout", Shell())
    assert not has_colour() and not has_symbols()
