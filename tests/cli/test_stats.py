import os

import pytest

from rps.rules import CLASSIC
from rps.stats.overview import lead_chart
from tests.helpers import rps, write

HEADER = "player_move,opponent_move,result\n"
WIN, LOSS = CLASSIC.judge("paper", "rock"), CLASSIC.judge("rock", "paper")


def test_a_file_is_described_and_not_changed():
    text = ("player_move,opponent_move,opponent\n" + "p,r,rock\n" * 12
            + "p,s,'=x\x1b\np,p,\nrock,sc")
    path = write("game.csv", text)
    output = rps("stats", path)
    assert path.read_text() == text
    for words in ("14 rounds of Rock Paper Scissors.", "Wins:        12",
                  "cut off", "favourite move is paper", "+12 |",
                  "unlikely to be luck", "1 game in 290"):
        assert words in output
    assert output.endswith("Opponent     Wins Losses  Draws\n"
                           "rock           12      0      0\n"
                           "=x\\x1b          0      1      0\n"
                           "(not named)     0      0      1\n")


def test_a_game_of_five_moves():
    output = rps("stats", write("game.csv", HEADER + "spock,rock,win\n" * 10))
    assert "Lizard Spock" in output and "spock    100%" in output
    assert "luck" in output and "Opponent" not in output


@pytest.mark.parametrize("text", ["", HEADER])
def test_a_game_with_no_rounds(text):
    assert "No rounds" in rps("stats", write("game.csv", text))


@pytest.mark.parametrize(("path", "cause"), [
    ("none.csv", "cannot read none.csv"), (".", "a folder"),
    (os.devnull, "a device"), ("bad.csv", "bad.csv, line 2"),
    ("huge.csv", "64 MiB")])
def test_an_unreadable_file_is_explained(path, cause):
    write("bad.csv", HEADER + "rock,paper,win\n")
    os.truncate(write("huge.csv", ""), 2**26 + 1)
    assert cause in rps("stats", path, status=1)
    assert not os.path.exists("none.csv")


@pytest.mark.parametrize("game", ["play", "spock"])
def test_quiet_ends_with_what_stats_shows(game):
    output = rps(game, "--player", "cycle", "--rounds", 200, "--quiet",
                 "--save", "game.csv")
    assert "Round " not in output and "Final score" in output
    assert output.endswith(rps("stats", "game.csv").partition("\n\n")[2])


def test_the_chart_follows_the_lead():
    assert lead_chart([WIN] * 2 + [LOSS] * 3, 80).splitlines()[1:] == [
        "+2 | #", "   |###", " 0 |-----", "-1 |    #"]


def test_a_long_games_chart_stays_small():
    lines = lead_chart([WIN] * 3000 + [LOSS] * 7000, 40).splitlines()
    assert len(lines) <= 11 and max(map(len, lines)) <= 40
    assert lines[1].startswith(" +3,000 |") and "-4,000 |" in lines[-1]


@pytest.mark.parametrize(("row", "is_advised"), [
    ("well,rock,win", True), ("rock,paper,win", True),
    ("rock,paper,the result says", False), ('rock,"paper', False)])
def test_only_a_row_of_another_game_gets_advice_on_game(row, is_advised):
    write("me.csv", f"player_move,opponent_move,result\n{row}\nr,r,draw\n")
    said = rps("stats", "me.csv", status=1)
    assert "me.csv, line 2" in said and ("--game" in said) == is_advised
