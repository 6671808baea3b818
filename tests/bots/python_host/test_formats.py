import os

import pytest

from rps.classroom.submissions.finder import find, find_one
from rps.support.errors import UsageError
from tests.classroom.helpers import CLASSIC, fault_of, moves_of
from tests.helpers import (
    ROOT,
    needs,
    needs_open_spiel,
    oddly_named,
    rps,
    use_a_copy_of_rps,
    wine_lacks,
    write,
)
from tests.samples import BROKEN, CLASS, COURSE, MIRRORED, MIRRORS


@pytest.mark.slow
@pytest.mark.parametrize("format_", MIRRORS)
def test_each_format_is_known_by_its_shape(format_):
    write("bot.py", MIRRORS[format_])
    assert find_one("bot.py", CLASSIC).format.startswith(format_)
    assert moves_of("bot.py") == MIRRORED


@pytest.mark.slow
@pytest.mark.parametrize("source", [
    "def f(): return 1", "def f(a): return 1", "g = lambda *given: 1",
    "class A:\n    def __call__(self, a, b): return 1\nf = A()",
    "def player(prev): return 'P'\ndef counter(obs): pass",
    CLASS.format("return 'paper'\ndef player(n): pass\ndef show(obs): pass"),
    "output = 'P'", CLASS.format("return ' Paper'"),
    "class Player:\n    def move(self): return 'paper'",
    "DEBUG = 0\n" + CLASS.format("return input() if DEBUG else 'paper'")])
def test_the_barest_bots_play(source):
    assert moves_of(write("bot.py", source)) == ["paper"] * 4


def test_kaggle_sees_step_reward_and_length():
    write("bot.py", """
        def agent(seen, setup):
            assert seen["reward"] == [0, 1, 1, 0][seen.step]
            assert setup.episodeSteps == 5 and seen.remainingOverageTime > 0
            return 1
    """)
    assert moves_of("bot.py") == ["paper"] * 4


def test_a_course_file_enters_each_strategy():
    write("rps.py", COURSE)
    entrants, notes, *_ = find("rps.py", CLASSIC)
    assert [each.name for each in entrants] == ["rps:Dice", "rps:Mirror"]
    assert notes == [("rps", ("passed over Player (a base class), Keyboard (a "
                              "human player)"))]
    assert moves_of("rps.py:Mirror") == MIRRORED
    assert moves_of("rps.py:Player") == ["rock"] * 4
    with pytest.raises(UsageError, match="rps.py:Dice\n  rps.py:Mirror"):
        find_one("rps.py", CLASSIC)
    with pytest.raises(UsageError, match="no bot called Mirro. It has: Dice"):
        find_one("rps.py:Mirro", CLASSIC)


@pytest.mark.slow
@pytest.mark.parametrize("name", [
    "rps.py", "random.py", "my-bot.py", "rsp.py.py", "é x/BOT.PY",
    oddly_named("a:b.py")])
def test_no_file_name_shadows_or_confuses(name):
    write(name, "import random\nfrom rps import Player, MOVES\n"
          "class Bot(Player):\n"
          "    def move(self): return random.choice(MOVES[1:2])\n")
    assert moves_of(name) == ["paper"] * 4


@pytest.mark.parametrize("encoding", ["utf-8-sig", "cp1252", "utf-16"])
def test_a_file_and_its_siblings_load_as_windows_saves_them(encoding):
    files = {"bot": "from parts.best import B\r\ndef player(last): return B",
             "parts/best": "B = 'P'\r\n"}
    for name, code in files.items():
        write(f"in/{name}.py", f"# café – ok\r\n{code}".encode(encoding))
    assert moves_of("in/bot.py") == ["paper"] * 4
    assert sorted(os.listdir("in")) == ["bot.py", "parts"]


@pytest.mark.slow
@pytest.mark.parametrize("name", [
    pytest.param(name, marks=wine_lacks("cap on memory")) if name == "greedy"
    else name for name in BROKEN])
def test_a_broken_bot_gets_its_line_and_what_to_change(name):
    source, *words = BROKEN[name]
    fault = fault_of(write("bot.py", source))
    assert all(each in str(fault) for each in words), str(fault)
    assert "host.py" not in fault.details and str(ROOT) not in fault.details


@pytest.mark.slow
def test_a_bot_that_lies_in_the_clone_gets_its_line(monkeypatch):
    use_a_copy_of_rps(monkeypatch)
    write("bot.py", CLASS.format("x = 0\n        return 1 / x"))
    assert "(bot.py, line 4, round 1)" in rps("--player", "bot.py", status=1)


def test_advice_about_self_is_only_for_the_bots_own_attributes():
    assert "__init__" not in fault_of(write("bot.py", "None.last")).cause


def test_a_fault_shows_the_authors_frames_round_and_last_prints():
    write("helper.py", "def risky(n):\n    return 1 / (3 - n)\n")
    write("bot.py", """
        import helper
        def player(last, seen=[]):
            seen.append(last)
            print("thinking", len(seen))
            helper.risky(len(seen))
            return "R"
    """)
    fault = fault_of("bot.py")
    assert fault.where == "helper.py, line 2, round 3"
    assert fault.details.startswith("bot.py, line 5, in player\n")
    assert fault.details.endswith("thinking 3")


@pytest.mark.slow
@pytest.mark.parametrize(("name", "source", "fault"), [
    pytest.param("A.java", "class A {\n int x\n}",
                 "syntax error (A.java, line 2, before round 1): ';' expected",
                 marks=needs("java")),
    pytest.param("a.js", "\nsen[0]++", "exception (a.js, line 2, before "
                 "round 1): ReferenceError: sen is not defined",
                 marks=needs("node"))])
def test_other_languages_get_their_line_and_cause(name, source, fault):
    assert str(fault_of(write(name, source.encode()))) == fault


@needs_open_spiel
def test_roshambo_bots_are_seeded_and_outlast_1000_rounds():
    one, again, other = (moves_of("roshambo:randbot", 1100, seed)
                         for seed in (1, 1, 2))
    assert one == again != other
    assert moves_of("roshambo:copybot")[1:] == ["paper", "scissors", "rock"]


@pytest.mark.slow
@pytest.mark.parametrize(("name", "source"), [
    ("bot.py", "café = 'P'\ndef player(last): return café"),
    pytest.param("A.java", "class A { int café; }", marks=needs("java"))])
def test_a_name_in_an_old_code_page_is_told_to_use_utf8(name, source):
    fault = fault_of(write(name, source.encode("cp1252")))
    assert fault.kind == "syntax error" and "as UTF-8" in fault.cause
