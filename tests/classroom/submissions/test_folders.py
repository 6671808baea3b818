import os
import shutil
from pathlib import Path
from textwrap import dedent

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rps.classroom.submissions.entry import bare_name
from rps.classroom.submissions.finder import find
from rps.classroom.submissions.roster import gather
from rps.support.errors import UserError
from tests.classroom.helpers import CLASSIC, look, moves_of, run_tournament
from tests.helpers import PYTHON, bot, needs, rps, windows_lacks, write, zipped
from tests.samples import COURSE, MIRRORS, SPEAKER

BOT = MIRRORS["freeCodeCamp"]


def test_students_are_named_by_their_paths():
    found, _ = look({"a/rps.py": COURSE, "b c/src/RPS.py": BOT, "é.py": BOT})
    assert found == {"a/rps:Dice": None, "a/rps:Mirror": None,
                     "b c/src/RPS": None, "é": None}


def test_clutter_and_helpers_are_not_entrants():
    found, _ = look({
        "a/bot.py": "import util, lib.deep\nfrom base import Base\n"
                    "class Bot(Base): pass",
        "a/base.py": "class Base:\n    def move(self): return 'rock'",
        "a/util.py": "def pick(): return 1", "a/lib/deep.py": "",
        "a/main.py": "from bot import Bot\ninput()", "a/test_bot.py": "1/0",
        "a/env/pyvenv.cfg": "", "a/env/lib/x.py": BOT, "a/.hidden.py": BOT,
        "a/__pycache__/x.py": BOT, "__MACOSX/a/bot.py": BOT, ".git/x.py": BOT,
        "a/node_modules/x.js": "ready", "a/page.js": "alert(1)",
        "b.py": "import kit\n" + dedent(BOT), "shared/kit.py": "",
        "a/test_it.py": "import unittest\n" + BOT, "venv/pyvenv.cfg": "",
        "results/matches.jsonl": ""})
    assert found == {"a/bot": None, "b": None}


def test_no_student_is_dropped_silently():
    os.makedirs("class/empty")
    found, _ = look({
        "essay/essay.docx": "", "script/game.py": "print('hello')",
        "typo/bot.py": "def player(:", "blank.py": "", "late.zip": "",
        "tests/test_x.py": "", "test_me.py": "def f(:",
        "both/old.py": "def player(:", "both/new.py": BOT})
    assert found == {
        "empty": "no bot", "essay": "no bot", "script/game": "no bot",
        "typo/bot": "syntax error", "blank": "no bot", "tests": "no bot",
        "late.zip": "no bot", "test_me.py": "no bot",
        "both/old": "syntax error", "both/new": None}


@windows_lacks("pipes among its files, nor links for every user")
def test_a_dead_link_is_reported_and_a_pipe_is_not_opened():
    os.mkdir("class")
    os.symlink("nowhere", "class/link.py")
    os.mkfifo("class/pipe.py")
    assert look({})[0] == {"link": "unreadable", "pipe.py": "no bot"}


def test_a_student_whose_folder_is_a_virtual_environment():
    found, _ = look({"a.py": BOT, "b/bot.py": BOT, "b/pyvenv.cfg": "",
                     "b/bin/tool.py": BOT})
    assert found == {"a": None, "b/bot": None}


def test_a_class_wrapped_in_one_more_folder():
    found, _ = look({"week/a/bot.py": BOT, "week/b/bot.docx": ""})
    assert found == {"week/a/bot": None, "week/b": "no bot"}


@pytest.mark.slow
@pytest.mark.parametrize("origin", ["base", ".base", "src.base"])
def test_each_way_to_import_a_sibling(origin):
    found, _ = look({
        "a/src/bot.py": f"from {origin} import *\nclass Bot(Player): pass",
        "a/src/base.py": "class Player:\n    def move(self): return 'rock'"})
    assert found == {"a/src/bot": None}


def test_an_empty_folder_is_refused():
    os.mkdir("class")
    with pytest.raises(UserError, match="holds no bots"):
        find("class", CLASSIC)


def test_an_oversized_file_is_a_fault_of_its_own():
    os.truncate(write("class/huge.py", ""), 2**25)
    assert look({"a.py": BOT})[0] == {"huge": "unreadable", "a": None}


def test_namesakes_are_told_apart_in_any_order():
    for name in ("x/bot.py", "y/bot.py", "random.py"):
        write(name, BOT)
    whos = ["x/bot.py", "y", "random.py", "random", "./random.py"]
    for order in (whos, whos[::-1]):
        entrants = gather(order, (), CLASSIC).entrants
        assert sorted(each.name for each in entrants) == [
            "random", "random.py", "x/bot.py", "y/bot.py"]


OWN_RPS = COURSE.replace('return "rock"', 'return "paper"')


@pytest.mark.slow
@pytest.mark.parametrize(("source", "score"), [
    ("from rps import Player\nclass Bot(Player): pass", 100),
    ("from rps import *\nclass Bot(Player): pass", 100),
    ("import rps\nclass Bot(rps.Player): pass", 100),
    ("from base import Player\nclass Bot(Player): pass", 100),
    ("from rps import MOVES, Player\nclass Bot(Player): pass", 0),
    ("import rps\nclass Bot(rps.RockPlayer): pass", 0),
    ("from rps import Player\nclass Bot(Player): x = Player().rng", 0)])
def test_a_students_own_rps_py_is_imported_if_it_can_be_meant(source, score):
    look({"a/rps.py": OWN_RPS, "a/bot.py": source,
          "a/base.py": "from rps import Player"})
    standings = run_tournament("class", against="rock", rounds=2, matches=1)
    assert {row.name: row.score for row in standings.rows}["a/bot"] == score


@pytest.mark.slow
@pytest.mark.parametrize(("who", "score"), [("class", 0),
                                            ("class/bot.py", 100)])
def test_in_a_flat_class_an_rps_py_is_a_classmates(who, score):
    look({"rps.py": OWN_RPS,
          "bot.py": "from rps import Player\nclass Bot(Player): pass"})
    standings = run_tournament(who, against="rock", rounds=2, matches=1)
    assert {row.name: row.score for row in standings.rows}["bot"] == score


def test_a_pattern_that_the_shell_has_left_is_expanded():
    look({"[1]/a.py": BOT, "[1]/b.py": BOT, "[1]/c.txt": ""})
    pattern = os.path.join("class", "[1]", "*.py")
    assert [bot.name for bot in find(pattern, CLASSIC).bots] == ["a", "b"]
    assert "no such file" in rps("check", "*.js", status=2)


ENTRIES = ["{}.py", ".{}.py", "{}/bot.py", "{}/lib/bot.py", "{}/.a/bot.py",
           "{}/env/bot.py", "{}-venv/bot.py", "{}/test_it.py", "{}.txt",
           "test_{}.py", "{}/notes.md", "{}.py.txt", "{}/feedback/bot.py"]


@pytest.mark.slow
@given(st.lists(st.tuples(st.sampled_from(ENTRIES), st.sampled_from(
    [BOT, "", "def (", "import s0", "import s1\n" + dedent(BOT)])),
                max_size=5))
def test_everybody_is_listed(entries):
    shutil.rmtree("class", ignore_errors=True)
    for name in "yz":  # so that it is no project
        write(f"class/{name}.py", BOT)
    for number, (shape, text) in enumerate(entries):
        write("class/" + shape.format(f"s{number}"), text)
    found = find("class", CLASSIC)
    rows = {bot.student.name for bot in found.bots}
    for entry in Path("class").iterdir():
        has_a_row = {entry.name, bare_name(entry)} & rows
        assert has_a_row or entry.name in dict(found.notes)
        assert has_a_row or not (entry.suffix == ".py" or any(
            entry.rglob("*.py")))


@pytest.mark.slow
def test_no_student_passes_for_a_helper():
    look({"a.py": "import b\n" + dedent(BOT), "b.py": "", "c.py": BOT,
          "main.py": "import c"})
    output = rps("check", "class", status=1)
    assert "3 of 4 bots failed" in output and "helper" not in output
    assert "b.py lies outside its submission" in output and "shared/" in output


USES_PLAN = "from plan import MOVE\ndef player(last): return MOVE"
PLAN = {"bot.py": USES_PLAN, "plan.py": "MOVE = 'P'"}


@pytest.mark.slow
@pytest.mark.parametrize("files", [
    PLAN, PLAN | {"main.py": "import bot", "test_it.py": "import pytest",
                  "README.md": "", "__init__.py": ""},
    {"bot.py": USES_PLAN, "plan.py": "MOVE = open('data/m').read()",
     "data/m": "P"},
    {"bot.py": "import sys; sys.path.append('lib.zip')\n" + USES_PLAN,
     "lib.zip": zipped({"plan.py": "MOVE = 'P'"})},
    {"base.py": "class Base:\n def move(self): raise NotImplementedError",
     "bot.py": "from base import Base\n"
               "class Bot(Base):\n def move(self): return 'paper'"},
    pytest.param({"bot.js": SPEAKER % "require('./plan')",
                  "plan.js": "module.exports = 'paper'"},
                 marks=needs("node"))])
@pytest.mark.parametrize("who", ["mine", "mine.zip"])
def test_a_folder_that_is_one_bots_project(who, files):
    for name, text in files.items():
        write(f"mine/{name}", text)
    write("mine.zip", zipped(files))
    assert moves_of(who, 1) == ["paper"]


@pytest.mark.slow
@pytest.mark.parametrize("more", [
    {"s02.py": "def choose(): return 1"}, {"s02.py": "def player(:"},
    {"shared/x": ""}, {"plan.py": "MOVE = 'P'\n" + dedent(BOT)}])
def test_any_sign_of_a_class_keeps_a_module_at_the_top_from_a_bot(more):
    assert look(PLAN | more)[0]["bot"] == "exception"


def test_each_file_of_a_class_is_examined_once():
    log = Path("log").absolute()
    top = f"open({str(log)!r}, 'a').write(__name__ + ' ')\n"
    look({"a.py": top + "import kit", "kit.py": top, "b.py": top + dedent(BOT),
          "c/c.py": top + dedent(BOT)})
    assert sorted(log.read_text().split()) == ["a", "b", "c", "kit"]


def test_commands_that_differ_only_in_their_folders_are_two_bots():
    whos = [f"cmd:{PYTHON} {write(f'{name}/bot.py', '')}" for name in "ab"]
    assert len(gather(whos, (), CLASSIC).entrants) == 2


def test_a_bot_is_given_to_no_classmate_however_many_import_it():
    uses = "import base\n" + dedent(BOT)
    found, _ = look({"base.py": BOT, "a.py": uses, "b/b.py": uses, "c.cpp": "",
                     "d.py": "__import__('plan')\n" + dedent(BOT),
                     "plan.py": "", "e.py": uses})
    assert found == {"c.cpp": "no bot", "base": None, "plan": "no bot",
                     **dict.fromkeys(["a", "b/b", "d", "e"], "exception")}
    for name in ("base.py", "plan.py"):
        os.renames(f"class/{name}", f"class/shared/{name}")
    assert look({})[0] == {"c.cpp": "no bot",
                           **dict.fromkeys(["a", "b/b", "d", "e"])}


def test_a_bot_with_a_dot_in_its_name_can_be_pickled():
    bot("my.bot.py", "pickle.dumps(self); return 'paper'", top="import pickle")
    assert moves_of("my.bot.py", 1) == ["paper"]
