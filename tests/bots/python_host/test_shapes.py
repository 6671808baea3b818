"""Any shape can play, and one that cannot is told the way forward."""

import re

import pytest

from rps.classroom.submissions.finder import find_one
from rps.support.errors import UsageError
from tests.classroom.helpers import (
    CLASSIC,
    fault_of,
    moves_of,
    quick_check,
    run_tournament,
)
from tests.helpers import ROOT, needs, rps, write
from tests.samples import MIRRORED

FUNCTIONS = """
    from lib import borrowed
    def letters(last, seen=[]): return last or "P"
    def histories(mine, theirs): return theirs[-1:] or "p"
    def numbers(obs, setup): return obs.get("lastOpponentAction", 1)
"""


@pytest.mark.slow
@pytest.mark.parametrize("name", ["letters", "histories", "numbers",
                                  "borrowed"])
def test_any_function_can_be_named(name):
    write("lib.py", "borrowed = lambda last: last or 'P'")
    write("bot.py", FUNCTIONS)
    assert moves_of(f"bot.py:{name}") == MIRRORED
    with pytest.raises(UsageError, match=f"no bot called x. It has: .*{name}"):
        find_one("bot.py:x", CLASSIC)


def test_the_format_of_histories():
    write("bot.py", """
        def move(my_history, their_history):
            assert (my_history, their_history) in [
                ("", ""), ("s", "r"), ("ss", "rp")]
            return "s"
    """)
    assert moves_of("bot.py", 3) == ["scissors"] * 3
    write("bot.py", "def move(mine, theirs):\n    return theirs[-1]")
    assert "line 2, round 1): IndexError" in str(fault_of("bot.py"))


@pytest.mark.slow
@pytest.mark.parametrize("member", ["PAPER = 7", "X = 'Paper'"])
@pytest.mark.parametrize("shape", [
    "class Bot:\n    def move(self)", "def player(last)", "def move(a, b)"])
def test_an_enum_member_counts_as_its_move(shape, member):
    write("bot.py", f"import enum\nclass M(enum.Enum): {member}\n"
          f"{shape}: return [*M][0]")
    assert moves_of("bot.py", 1) == ["paper"]


def test_an_illegal_move_is_blamed_on_the_def_that_returned_it():
    write("bot.py", "MOVES = ['rock', 'well']\nclass Bot:\n"
          "    def move(self):\n        return MOVES[1]\nx = 'well'")
    assert fault_of("bot.py").where == "bot.py, line 3, round 1"


def test_an_agents_enum_whose_name_belies_its_number_gets_a_warning():
    write("bot.py", "import enum\nM = enum.IntEnum('M', 'ROCK PAPER')\n"
          "def agent(obs, setup): return M.ROCK")
    assert "plays paper, as on Kaggle" in quick_check("bot.py")


def test_no_bot_names_the_near_misses():
    write("bot.py", """
        class Board:
            def move(self, choice): self.heaps[choice[0]] -= choice[1]
        class Learner:
            def choose(self, heaps): return 0, 1
    """)
    output = rps("check", "bot.py", "--game", "nim", status=1)
    assert "no bot" in output and "Is Learner.choose meant" in output
    assert "Board.move is handed a move" in output


@pytest.mark.slow
def test_the_manuals_adapter_fits_a_class():
    page = (ROOT / "docs" / "bot-reference.md").read_text()
    [adapter] = [block for block in re.findall(r"```python\n(.*?)```", page,
                                               re.DOTALL) if "module" in block]
    write("class/fit.py", adapter)
    write("class/a/game.py", "from words import P\n"
          "def ComputerPlayer(record): return record[-1][1] if record else P")
    write("class/a/words.py", "P = 'paper'")
    write("class/b.py", "def Computer(record): return 'paper'")
    output = quick_check("class", "--adapter", "class/fit.py")
    assert "PASS a/game (adapter Fit)" in output and "1 of 2 bots" in output
    assert "exception (b.py, before round 1)" in output
    assert "module 'b' has no attribute 'ComputerPlayer'" in output
    for returned, score in [("", 100), (" and 'scissors'", -100)]:
        write("class/fit.py", adapter.replace("choose(self.record)",
                                              f"choose([]){returned}"))
        assert run_tournament("class", against="rock", rounds=2, out="out",
                              adapter="class/fit.py").rows[0].score == score


@pytest.mark.slow
def test_an_adapter_must_have_one_class():
    write("fit.py", "")
    assert "must have one class" in rps("check", "fit.py", "--adapter=fit.py",
                                        status=2)
    assert "no adapter" in rps("check", "fit.py", "--adapter=x.py", status=2)


@pytest.mark.slow
@needs("node")
@pytest.mark.parametrize(("name", "source", "words"), [
    ("a.js", "module.exports = {}", "never spoke the line protocol"),
    ("a.js", "console.log('Your move?')", "rps new writes"),
    ("a.cjs", "console.error('b.js:9')\nrequire('./gone')",
     "(a.cjs, line 2, before round 1): Error: Cannot find module './gone'. "),
    ("a.mjs", "import './gone.mjs'", "Submit that file"),
    ("a.mjs", "require('fs')", "Name the file .cjs"),
    ("a.js", "\nrequire('fs').readFileSync('book')", "beside the bot")])
def test_javascript_gets_advice(name, source, words):
    assert words in str(fault_of(write(name, source.encode())))


@pytest.mark.slow
@needs("node")
@pytest.mark.parametrize("suffix", ["mjs", "cjs"])
def test_either_kind_of_javascript_module_runs(suffix):
    write(f"bot.{suffix}",
          (ROOT / "rps/bots/games/starters/rps.js.txt").read_text())
    assert moves_of(f"bot.{suffix}", 2)[1] == "paper"
