import os

import pytest

from rps.errors import Refusal
from rps.handins.roster import gather
from rps.handins.who import find
from tests.helpers import CLASSIC, write
from tests.host.samples import COURSE, MIRRORS

BOT = MIRRORS["freeCodeCamp"]


def look(files):
    """Write a folder; return each entrant's kind of fault, and the notes."""
    for name, text in files.items():
        write(f"class/{name}", text)
    entrants, notes, *_ = find("class", CLASSIC)
    return {each.name: each.fault and each.fault.kind
            for each in entrants}, "\n".join(map(str, notes))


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
        "b.py": "import shared\ndef player(last): return 'R'", "shared.py": "",
        "a/test_it.py": "import unittest\n" + BOT, "venv/pyvenv.cfg": "",
        "results/matches.jsonl": ""})
    assert found == {"a/bot": None, "b": None}


def test_no_student_is_dropped_silently():
    os.makedirs("class/empty")
    os.symlink("nowhere", "class/link.py")
    os.mkfifo("class/pipe.py")
    found, notes = look({
        "essay/essay.docx": "", "script/game.py": "print('hello')",
        "typo/bot.py": "def player(:", "blank.py": "", "late.zip": "",
        "tests/test_x.py": "", "test_me.py": "def f(:",
        "both/old.py": "def player(:", "both/new.py": BOT})
    assert found == {
        "empty": "no bot", "essay": "no bot", "script/game": "no bot",
        "typo/bot": "syntax error", "blank": "no bot", "tests": "no bot",
        "late.zip": "no bot", "link": "unreadable",
        "both/old": "syntax error", "both/new": None}
    assert "test_me.py" in notes


def test_a_student_whose_folder_is_a_virtual_environment():
    found, _ = look({"a.py": BOT, "b/bot.py": BOT, "b/pyvenv.cfg": "",
                     "b/bin/tool.py": BOT})
    assert found == {"a": None, "b/bot": None}


def test_a_class_wrapped_in_one_more_folder():
    found, _ = look({"week/a/bot.py": BOT, "week/b/bot.docx": ""})
    assert found == {"week/a/bot": None, "week/b": "no bot"}


@pytest.mark.parametrize("origin", ["base", ".base", "src.base"])
def test_each_way_to_import_a_sibling(origin):
    found, _ = look({
        "a/src/bot.py": f"from {origin} import *\nclass Bot(Player): pass",
        "a/src/base.py": "class Player:\n    def move(self): return 'rock'"})
    assert found == {"a/src/bot": None}


def test_an_empty_folder_is_refused():
    os.mkdir("class")
    with pytest.raises(Refusal, match="holds no bots"):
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
