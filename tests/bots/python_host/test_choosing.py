"""The right code plays, and any doubt is said."""

import pytest

from rps.classroom.submissions.finder import find_one
from tests.classroom.helpers import (
    CLASSIC,
    fault_of,
    look,
    moves_of,
    quick_check,
)
from tests.helpers import bot, rps, write

AGENT = "def agent(observation, configuration):\n    return {}\n"


def chosen(source, suffix=""):
    """Return the function that plays, its first move, and any warning."""
    who = f"{write('bot.py', source)}{suffix}"
    found = find_one(who, CLASSIC)
    return found.entry, moves_of(who, 1)[0], " ".join(found.warnings)


@pytest.mark.parametrize("rest", ["def pick(): return 1", "def pick(): pass"])
def test_a_helper_that_comes_last_is_not_the_agent(rest):
    entry, move, warning = chosen(AGENT.format("2 if 1 else pick()") + rest)
    assert (entry, move) == ("agent", "scissors")
    assert "Kaggle would play pick" in warning


@pytest.mark.slow
@pytest.mark.parametrize(("last", "warning"), [
    ("def final(o, c): return agent(o, c) + 1", ""),
    ("def final(a, b): return 1", "FILE:agent"),
    ("def final(obs, b): return 1", "FILE:agent")])
def test_a_real_agent_of_any_name_plays(last, warning):
    entry, move, said = chosen(AGENT.format(0) + last)
    assert (entry, move) == ("final", "paper")
    assert warning in said and bool(warning) == bool(said)


@pytest.mark.slow
@pytest.mark.parametrize("source", [
    "def Computer(record): return 'paper'\ndef Judge(a, b): return 0",
    "def choose(mine, theirs): return len(theirs) % 3"])
def test_a_guess_is_called_one_everywhere(source):
    write("bot.py", source)
    assert "only a guess" in quick_check("bot.py")
    for command in ("tournament --rounds 1 --matches 1 rock", "--player"):
        assert "only a guess" in rps(*command.split(), "bot.py")


@pytest.mark.slow
def test_what_plays_is_always_said():
    write("a.py", AGENT.format(1))
    bot("b.py", "return 'rock'")
    assert "function agent" in quick_check("a.py")
    assert "class Bot" in quick_check("b.py")
    for command in ("tournament --rounds 1 --matches 1 rock", "--player"):
        assert "function agent" in rps(*command.split(), "a.py")
        assert "class Bot" in rps(*command.split(), "b.py")


def test_kaggles_own_ways():
    write("lib.py", """
        def act(obs, setup):
            obs.extra = 1
            assert obs["extra"] and setup.__raw_path__.endswith("bot.py")
            assert (setup.actTimeout, setup.runTimeout, setup.agentTimeout,
                    setup.episodeSteps) == (1, 1200, 60, 3)
            return None if obs.step else 2
    """)
    write("bot.py", "from lib import act\nfrom random import choice")
    assert moves_of("bot.py", 2) == ["scissors", "rock"]


def test_a_file_that_only_imports_its_students_agent_is_no_second_bot():
    found, notes = look({"a/bot.py": AGENT.format(1),
                         "a/main.py": "from bot import agent"})
    assert found == {"a/bot": None} and "a/main" in notes


@pytest.mark.slow
@pytest.mark.parametrize(("move", "is_built_on"), [
    ("return Player.MOVES[0]", False), ("return MOVES[0]", False),
    ("'''Rock.'''", False), ("raise NotImplementedError()", False),
    ("return str('rock')", True)])
def test_a_base_class_in_a_file_of_its_own_does_not_compete(move, is_built_on):
    found, _ = look({
        "a/player.py": f"class Player:\n    def move(self): {move}",
        "a/mine.py": "import player\nclass Mine" + (
            "(player.Player)" if is_built_on else "")
        + ":\n    def move(self): return 'paper'"})
    assert found == {"a/mine": None}


@pytest.mark.parametrize("text", ["# TODO: import b", "'''\nimport b\n'''"])
def test_a_comment_makes_nobody_vanish(text):
    found, _ = look({"a.py": f"{text}\n{AGENT.format(1)}",
                     "b.py": "def mine(a, b): return 1"})
    assert found == {"a": None, "b": None}


@pytest.mark.slow
@pytest.mark.parametrize("line", [
    "print 'hello'", "if 1:\n\tx = 1\n        y = 2", "x = {}.keys()[0]",
    "x = map(str, 'a')[0]"])
def test_every_fault_of_a_contest_script_names_python_2(line):
    write("bot.py", f"{line}\noutput = input or 'R'")
    assert "written for Python 2" in fault_of("bot.py").cause


@pytest.mark.slow
@pytest.mark.parametrize(("line", "is_warned"), [
    ("x = len(input) / 2", True), ("x = 3; x /= 2", True),
    ("x = 1.0; x /= 2; x = x / 3; x = 3 // 2", False),
    ("from __future__ import division; x = 1 / 2", False)])
def test_check_warns_when_a_contest_script_divides_integers(line, is_warned):
    write("bot.py", f"{line}\noutput = input or 'R'")
    assert quick_check("bot.py").count("line 1 divides") == is_warned


@pytest.mark.parametrize("source", [
    "def move(mine, theirs): return 'p'", "def my_agent(a, b): return 1",
    "class Bot:\n    def move(self): return 'paper'"])
def test_importing_a_classmate_does_not_take_them_out(source):
    found, _ = look({"a.py": f"import b\n{AGENT.format(1)}", "b.py": source})
    assert found == {"a": "exception", "b": None}


@pytest.mark.slow
@pytest.mark.parametrize(("top", "division", "move"), [
    ("", "x = 3 / 2", "paper"), ("", "x = 3; x /= 2", "paper"),
    ("", "x = -1 / 2 + 2", "paper"), ("", "x = 3.0 / 2", "rock"),
    ("from __future__ import division", "x = 3 / 2", "rock")])
def test_a_contest_script_divides_as_python_2_did(top, division, move):
    write("bot.py", f"{top}\n{division}\ninput\noutput = 'RP'[x == 1]")
    assert moves_of("bot.py", 1) == [move]
    assert ("rounds down" in quick_check("bot.py")) == (move == "paper")


@pytest.mark.slow
@pytest.mark.parametrize("source", [
    "output = []\nclass Bot:\n    def move(self): return 'paper'",
    "class Bot:\n    def __init__(self): self.move = lambda: 'paper'",
    ("class Bot:\n    def input(self): return 'paper'\n"
     "    def move(self): return self.input()"),
    "class Bot:\n    def move(self): return 'paper' or input()"])
def test_a_class_is_a_bot_if_an_instance_can_move(source):
    assert moves_of(write("bot.py", source), 1) == ["paper"]


def test_a_bot_with_an_input_of_its_own_is_no_person():
    write("bot.py", "class Bot:\n    def input(self): return [][0]\n"
          "    def move(self): return self.input()")
    assert "IndexError" in fault_of("bot.py").cause
