"""What the paths on a command line mean: a class, or separate entrants."""

from glob import glob

import pytest

from rps.classroom.submissions.roster import gather
from tests.classroom.helpers import CLASSIC, needs_a_sandbox, run_tournament
from tests.classroom.submissions.classes import (
    LAYOUTS,
    PAPER,
    QUICK,
    ROCK,
    a_class,
    graded,
    students_of,
    write_all,
)
from tests.helpers import PYTHON, grades, rps, write, zipped

TWO = {"ann.py": ROCK, "bo/bot.py": ROCK}
SEVERAL = ("class A:\n def move(self): return 'rock'\n"
           "class B:\n def move(self): return 'paper'\n")


@pytest.mark.parametrize("other", ["cy.py", "cy", "more", "class/ann.py",
                                   "more.zip"])
@pytest.mark.parametrize("form", ["class", "class.zip"])
def test_a_class_with_any_other_path_is_refused(form, other):
    write_all(".", {"cy.py": ROCK, "cy/bot.py": ROCK, "class.zip": zipped(TWO),
                    "more.zip": zipped(TWO)})
    write_all("class", TWO)
    write_all("more", TWO)
    for whos in ([form, other], [other, form]):
        with pytest.raises(ValueError, match="is a class, so no") as refusal:
            students_of(*whos)
        for advice in ("late", "shared", "move it into"):
            assert advice in str(refusal.value)


@pytest.mark.parametrize("whos", [
    ["class", "late"], ["late", "class"], ["class", "late/ann.py"],
    ["class/*.py", "late/ann.py"], ["class/*", "late"]])
def test_late_work_that_is_named_is_refused(whos):
    write_all("class", {"ann.py": ROCK, "bo.py": ROCK})
    write_all("late", {"ann.py": PAPER, "cy.py": PAPER})
    with pytest.raises(ValueError, match="a folder called late inside the"):
        students_of(*whos)


def test_a_student_who_looks_like_a_class_needs_the_parent_folder():
    write_all("hw", {"a/x.py": ROCK, "a/y.py": ROCK, "b.py": ROCK})
    with pytest.raises(ValueError, match="only its parent folder: hw$"):
        students_of(*glob("hw/*"))
    assert students_of("hw") == {"a", "b"}


def test_a_star_within_a_class_that_has_shared_is_refused():
    write_all(".", {**TWO, "shared/kit.py": ""})
    with pytest.raises(ValueError, match=r"current folder \(.\) is a class"):
        students_of(*glob("*"))


@pytest.mark.parametrize("whos", ["hw/*", "hw/*.py"])
def test_a_star_means_the_folder_with_its_late_work(whos):
    write_all("hw", {"a.py": "import kit\n" + ROCK, "b.py": ROCK,
                     "shared/kit.py": "", "shared/more.py": "",
                     "late/a.py": PAPER, "late/c.py": ROCK})
    bots = gather(glob(whos), (), CLASSIC).bots
    assert [bot.student.name for bot in bots if not bot.fault] == [*"abac"]


@pytest.mark.parametrize("source", [ROCK, SEVERAL])
@pytest.mark.parametrize(("whos", "students"), [
    ("*/*.py", {"a/rps.py", "b/rps.py", "c/rps.py", "c/second.py"}),
    ("[ab]", {"a", "b"}), ("*.zip", {"a.zip", "b.zip"})])
def test_other_paths_are_never_merged(whos, students, source):
    write_all(".", dict.fromkeys(["a/rps.py", "b/rps.py", "c/rps.py",
                                  "c/second.py"], source))
    write_all(".", dict.fromkeys(["a.zip", "b.zip"],
                                 zipped({"rps.py": source})))
    assert students_of(*glob(whos)) == students


@pytest.mark.parametrize("layout", ["canvas", "blackboard", "moodle",
                                    "github"])
def test_a_part_of_a_download_is_refused(layout, monkeypatch):
    write_all("class", a_class(layout, dict.fromkeys(["ann", "bo", "cy"],
                                                     ("py", ROCK))))
    upload = LAYOUTS[layout].format("bo", 1, "py")
    for part in {upload, upload.partition("/")[0]}:
        with pytest.raises(ValueError, match="check class --student bo\n"):
            students_of(f"class/{part}")
    with pytest.raises(ValueError, match="check class --student NAME"):
        gather(["rock"], [write("class/late/bo.py", ROCK)], CLASSIC)
    assert students_of(write("class/mine.py", ROCK)) == {"mine"}
    assert gather([f"class/{upload}"], (), CLASSIC._replace(platform="none"))
    monkeypatch.chdir("class")
    with pytest.raises(ValueError, match=r"check \. --student bo\n"):
        students_of(upload)


def test_the_author_of_a_repository_is_not_taken_for_its_teacher(monkeypatch):
    write_all("code", a_class("github", dict.fromkeys(["one", "two"],
                                                      ("py", ROCK))))
    monkeypatch.chdir("code/lab-one")
    assert students_of("bot.py") == {"bot"}


@pytest.mark.slow
def test_a_command_beside_a_class_is_given_what_the_class_is():
    write_all("class", a_class("flat", {"ann": ("py", ROCK)}))
    write_all("mine", {"marks": "", "speak.py": """
        import os, sys
        move = "scissors" if os.path.exists("marks") else open("move").read()
        for line in sys.stdin:
            line[0] == "l" or print({"s": "ready"}.get(line[0], move),
                                    flush=True)"""})
    who = f"cmd:{PYTHON} mine/speak.py"
    assert graded("class", "cycle", who)[who] == ("no", "100.00")


def test_a_class_may_be_its_own_field():
    write("class.zip", zipped({"a.py": ROCK, "b.py": PAPER}))
    roster = gather(["class.zip"], ["class.zip"], CLASSIC)
    assert [bot.name for bot in roster.bots] == ["a", "b"]
    roster = gather(["class.zip"], [write("c.py", ROCK)], CLASSIC)
    assert [bot.name for bot in roster.bots] == ["a", "b", "c"]


SPY = ("import getpass\ndef player(last):\n"
       "    return 'P' if getpass.getuser() == 'bot' else 'R'")


@pytest.mark.slow
@needs_a_sandbox
@pytest.mark.parametrize(("whos", "students", "is_a_class", "is_sandboxed"), [
    (["class/*"], "abcd", True, True), (["class/*.py"], "abc", True, True),
    (["class/a.py", "class/b.py", "class/c.py"], "abc", True, True),
    (["class/*.py", "x.py"], "abcx", False, True),
    (["class/a.py", "class/b.py"], "ab", False, False),
    (["class/a.py"], "a", False, False), (["*.py"], "xy", False, False)])
def test_all_the_submissions_of_a_folder_are_that_class(
        whos, students, is_a_class, is_sandboxed):
    write_all("class", {"a.py": SPY, "b.py": SPY, "c.py": SPY, "notes.txt": "",
                        "d/new.py": SPY})
    write_all(".", {"x.py": SPY, "y.py": SPY})
    said = repr(run_tournament(whos, **QUICK, sandbox=None))
    assert {row["student"]: row["score"] for row in grades()} == dict.fromkeys(
        students, "100.00" if is_sandboxed else "0.00")
    assert said.count("no sandbox") == (not is_sandboxed)
    assert ("class: read as one class" in said) == is_a_class
    assert ("class: its files are separate" in said) == ("x.py" in whos)


@pytest.mark.slow
def test_the_two_players_of_a_game_are_never_a_class(monkeypatch):
    write_all("bots", {"a.py": ROCK, "b.py": PAPER})
    monkeypatch.setenv("PATH", "")  # so a sandbox would be refused
    assert "b wins" in rps("--player", "bots/a.py", "--opponent", "bots/b.py",
                           "--rounds", 1)


@pytest.mark.slow
def test_built_in_players_need_no_word_of_the_sandbox():
    assert "sandbox" not in repr(run_tournament("cycle", **QUICK))


def test_the_zip_of_a_folder_is_that_class():
    write("class.zip", zipped({"week/ann.py": ROCK, "week/bo.py": PAPER}))
    assert students_of("class.zip") == {"ann", "bo"}
