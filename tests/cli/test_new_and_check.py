from pathlib import Path

import pytest

from tests.helpers import bot, needs, rps, write
from tests.host.samples import BROKEN, COURSE

LANGUAGES = ["py", pytest.param("java", marks=needs("java")),
             pytest.param("js", marks=needs("node"))]


@pytest.mark.parametrize("suffix", LANGUAGES)
def test_a_starter_beats_rock(suffix):
    assert "check 'my bot." in rps("new", f"my bot.{suffix}")
    output = rps("--player", f"my bot.{suffix}", "--opponent", "rock",
                 "--rounds", 20)
    assert "Round 20: my bot" in output and "plays paper, rock" in output
    assert output.count("paper covers rock") >= 19


@pytest.mark.parametrize("suffix", LANGUAGES)
def test_a_nim_starter_passes_its_check(suffix):
    rps("new", f"bot.{suffix}", "--game", "nim")
    output = rps("check", f"bot.{suffix}", "--game", "nim")
    assert "legal in all 191" in output and "One it missed" in output


@needs("java")
def test_java_loads_with_a_byte_order_mark():
    rps("new", "Bot.java")
    write("Bot.java", Path("Bot.java").read_text().encode("utf-8-sig"))
    assert "Round 3: Bot.java plays" in rps("--player", "Bot.java")


def test_new_never_overwrites():
    write("bot.py", "mine")
    assert "already exists" in rps("new", "bot.py", status=1)
    assert Path("bot.py").read_text() == "mine"
    assert ".py, .java or .js" in rps("new", "bot.c", status=2)
    assert "cannot write" in rps("new", "no/bot.py", status=1)


def test_check_reports_on_every_bot_in_a_folder():
    write("class/a/rps.py", COURSE)
    write("class/b.py", BROKEN["spock"][0])
    bot("class/c.py", "return 'paper'")
    output = " ".join(rps("check", "class", status=1).split())
    for words in ["PASS a/rps:Mirror (class Mirror)", "ms a move", "FAIL b",
                  "b.py, line 3, round 1", "rock 1000 0 0", "adaptive",
                  "always plays paper", "Keyboard (a human", "1 of 4 bots"]:
        assert words in output
    assert output.count("Warning") == 1


def test_check_knows_a_perfect_nim_player():
    output = rps("check", "perfect", "--game", "nim")
    assert "167 of 167" in output and "missed" not in output


@pytest.mark.parametrize("answer", ["(0, 1)", "(True, 1)", "None"])
def test_check_names_the_position_of_an_illegal_nim_move(answer):
    write("bot.py", f"class Bot:\n    def move(self, rows): return {answer}")
    output = rps("check", "bot.py", "--game", "nim", status=1)
    assert f"position (0, 0, 1)): it played {answer}" in output


def test_a_bots_text_cannot_drive_the_terminal():
    bot("\x1b[2J.py", r"print('\x1b[2J'); raise ValueError('\x9b\u202e\x1b')")
    output = rps("check", ".", status=1) + rps("--player", ".", status=1)
    assert not set(output) & set("\x1b\x9b\u202e")


def test_a_person_cannot_be_checked():
    assert "keyboard" in rps("check", "human", status=2)
