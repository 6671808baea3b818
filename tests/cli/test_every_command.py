"""One short, real use of each command, so that the quick suite has them all.

The tests that go deeper are beside the code that they test.
"""

from pathlib import Path

from rps.cli.options import COMMANDS
from tests.helpers import finish, grades, rps, terminal, write
from tests.network.peer import hosting


def test_no_command_is_left_out():
    tested = {word for name in globals() if name.startswith("test_")
              for word in name.split("_")}
    assert tested >= set(COMMANDS)


def test_play_and_stats():
    played = rps("--opponent", "rock", "--save", "me.csv", typed="p\nr\n")
    assert "Final score: You 1, rock 0" in played
    assert "Win rate:    50.0%" in rps("stats", "me.csv")


def test_nim():
    assert "You win the game!" in rps("nim", "--rows", 2, typed="1 1\n")


def test_puzzle():
    assert "rps puzzle 12: " in rps("puzzle", 12, typed="r\n" * 30)


def test_campaign():
    assert "Badger is really called rock" in rps("campaign", typed="p\n" * 5)


def test_rules():
    assert rps("rules", "spock").count("20.0%") == 5


def test_arcade():
    arcade = terminal("arcade", "--no-save")
    arcade.expect("Rock|rock")
    arcade.send("q")
    assert "No rounds were played." in finish(arcade)


def test_host_and_join():
    with hosting("--player", "rock", "--rounds", 1) as (host, place, code):
        assert "You win the game!" in rps("join", place, code, typed="p\n")
        assert "Friend wins the game!" in host.communicate(timeout=60)[0]


def test_new_and_check():
    rps("new", "mybot.py", "--game", "nim")
    assert "is legal in all" in rps("check", "mybot.py", "--game", "nim")


def test_tournament_and_replay():
    write("class/ann.py", "def player(last): return 'P'")
    rps("tournament", "class", "--against", "rock", "--rounds", 2,
        "--matches", 1, "--out", "out")
    assert [row["score"] for row in grades()] == ["100.00"]
    assert "ann" in Path("out/report.html").read_text("utf-8")
    assert "Round 2: ann plays paper" in rps("replay", "out", "ann", "rock")
