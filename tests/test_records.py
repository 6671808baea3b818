"""save_game and print_stats."""

import sys
from pathlib import Path

import pytest

from rps import (
    CyclePlayer,
    Game,
    RockPlayer,
    load_rulebook,
    nim,
    print_stats,
    save_game,
    spock,
)
from tests.games import WELL
from tests.helpers import rps, write


def played(rounds, **options):
    game = Game(CyclePlayer(), RockPlayer(), output=None, **options)
    game.play_game(rounds)
    return game


def test_a_game_is_saved_from_p1s_side_and_can_be_resumed():
    save_game(played(3), "~/me.csv")
    assert Path.home().joinpath("me.csv").read_text() == (
        "player_move,opponent_move,result\n"
        "rock,rock,draw\npaper,rock,win\nscissors,rock,loss\n")
    assert "after 3 rounds" in rps("--save", "~/me.csv")


@pytest.mark.parametrize("game", ["rps", "spock", "well.txt"])
def test_print_stats_shows_what_the_command_does(game, capsys):
    rulebooks = {"spock": spock.RULEBOOK,
                 "well.txt": load_rulebook(write("well.txt", WELL))}
    finished = played(40, rulebook=rulebooks.get(game))
    save_game(finished, Path("me.csv"))
    print_stats(finished)
    _, _, shown = rps("stats", "me.csv", "--game", game).partition("\n\n")
    assert "Your lead over 40 rounds" in shown
    assert capsys.readouterr().out == shown


def test_no_file_is_overwritten():
    kept = write("me.csv", "mine")
    with pytest.raises(ValueError, match="me.csv already exists"):
        save_game(played(1), kept)
    assert kept.read_text() == "mine"
    with pytest.raises(ValueError, match="the folder gone does not exist"):
        save_game(played(1), "gone/me.csv")


def test_nim_is_refused():
    with pytest.raises(TypeError, match="not a rps.nim.game.Game"):
        save_game(nim.Game(nim.Player(), nim.Player()), "me.csv")
    assert not Path("me.csv").exists()


def test_they_are_loaded_only_when_needed():
    at_first, after_star = map(str.split, rps(command=[sys.executable, "-c", (
        "import sys, rps; print(*sys.modules); "
        "from rps import *; print(*sys.modules)")]).splitlines())
    assert "rps.records" not in at_first and "rps.records" in after_star
    assert "rps.savefile" not in after_star
