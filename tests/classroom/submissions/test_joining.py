"""Every way of joining a class is the same way."""

import os
from glob import glob
from pathlib import Path
from unicodedata import normalize

import pytest

from rps.classroom.submissions.roster import gather
from tests.classroom.helpers import (
    CLASSIC,
    SANDBOXES,
    needs_a_sandbox,
    run_tournament,
)
from tests.helpers import LANGUAGES, PYTHON, grades, rps, write, zipped
from tests.samples import SPEAKER

pytestmark = pytest.mark.slow

ROCK, PAPER = (f"def player(last): return {move!r}" for move in "RP")
QUICK = {"against": "rock", "rounds": 2, "matches": 1, "out": "out"}
# Each plays the move that is in shared/, unless it can read the marks.
READERS = {
    "py": "import os\ndef player(last):\n"
          "    return 'S' if os.path.exists('marks') else open('move').read()",
    "js": "const fs = require('fs');" + SPEAKER % (
        "fs.existsSync('marks') ? 'scissors' : '' + fs.readFileSync('move')"),
    "java": """import java.nio.file.*;
        class Bot { public static void main(String[] a) throws Exception {
            var in = new java.util.Scanner(System.in);
            while (in.hasNextLine()) {
                char asked = in.nextLine().charAt(0);
                if (asked != 'l') System.out.println(asked == 's' ? "ready"
                    : Files.exists(Path.of("marks")) ? "scissors"
                    : Files.readString(Path.of("move")));
        } } }"""}
BOARD = "Lab_{}_attempt_2026-09-03-10-00-00_bot.{}"
# How an entry of the class is named, given its student, id and ending.
LAYOUTS = {"flat": "{0}.{2}", "folders": "{0}/bot.{2}",
           "canvas": "{0}_10{1}_900{1}_bot.{2}",
           "blackboard": BOARD.format("{0}", "{2}"),
           "moodle": "{0}_{1}_assignsubmission_file/bot.{2}",
           "github": "lab-{0}/bot.{2}"}


def a_class(layout, work):
    """Return the files of a class, from each student's ending and source."""
    files = {"shared/move": "paper", "marks": ""}
    for number, (student, (ending, source)) in enumerate(work.items()):
        files[LAYOUTS[layout].format(student, number, ending)] = source
        if layout == "github":
            files[f"lab-{student}/.github/x"] = ""
    return files


def write_all(folder, files):
    for name, content in files.items():
        write(f"{folder}/{name}", content)


def graded(*whos, **options):
    run_tournament(whos, **QUICK | options)
    return {row["student"]: (row["late"], row["score"]) for row in grades()}


def students_of(*whos):
    return {bot.student.name for bot in gather(whos, (), CLASSIC).bots}


@pytest.mark.parametrize("ending", LANGUAGES)
@pytest.mark.parametrize("layout", LAYOUTS)
def test_each_language_gets_the_same_score_by_each_way_in(layout, ending):
    source, students = READERS[ending], ["ann", "bo", "cy", "di", "ed"]
    work = dict.fromkeys(students, ("py", ROCK)) | {"ann": (ending, source)}
    write_all("class", a_class(layout, work))
    write("class.zip", zipped(a_class(layout, work)))
    own_name = LAYOUTS[layout].format("ed", 4, ending)
    write_all("late", {
        "marks": "", "unnamed.py": "", f"Bo.{ending}": source,
        f"cy/x.{ending}": source, "di.zip": zipped({f"x.{ending}": source}),
        own_name: source, f"new.{ending}": source})
    late = [f"late/{name}" for name in (
        f"Bo.{ending}", "cy", "di.zip", own_name.partition("/")[0],
        f"new.{ending}")]
    for whos in (["class.zip"], glob("class/*")):
        assert graded(*whos, *late) == {
            **dict.fromkeys(students, ("yes", "100.00")),
            **dict.fromkeys(["ann", "new"], ("no", "100.00"))}


@pytest.fixture
def rocks():
    write_all("class", {"ann.py": ROCK, "bo/bot.py": ROCK})


@pytest.mark.parametrize("sandbox", SANDBOXES)
def test_late_work_plays_only_its_own_matches_and_is_replayed(rocks, sandbox):
    options = {"against": (), "sandbox": sandbox}
    graded("class", **options)
    count = Path("out/matches.jsonl").read_text().count("\n")
    assert graded(write("late/ANN.py", PAPER), "class", **options) == {
        "ann": ("yes", "100.00"), "bo": ("no", "-100.00")}
    assert Path("out/matches.jsonl").read_text().count("\n") == count + 1
    write("out/students.csv", "saved;over")
    for name in ("ann", "Ann"):
        assert "ANN plays paper" in rps("replay", "out", name, "bo")
    assert "ann plays rock" in rps("replay", "out", "ann.py", "bo")


def test_the_better_bot_counts_and_late_says_whether_it_was_late(rocks):
    write("late/ann.py", "def player(last): return 'S'")
    write("more/bo/bot.py", PAPER)
    assert graded("class", "late/ann.py", "more/bo") == {
        "ann": ("no", "0.00"), "bo": ("yes", "100.00")}
    assert "ann plays rock" in rps("replay", "out", "ann", "rock")
    assert "bo/bot (late) plays paper" in rps("replay", "out", "bo", "rock")


def test_a_name_matches_in_any_unicode_form_and_so_does_a_full_name():
    write_all("class", {
        BOARD.format("zoé", "py"): ROCK, BOARD.format("ab1", "py"): ROCK,
        "Lab_ab1_attempt_2026-09-03-10-00-00.txt": "Name: A B (ab1)"})
    late = [write(normalize("NFD", "ZOÉ.py"), PAPER), write("a b.py", PAPER)]
    assert graded("class", *late) == dict.fromkeys(["zoé", "ab1"],
                                                   ("yes", "100.00"))


def test_a_name_that_two_students_have_is_refused_with_the_choices():
    write_all("class", {"ann_1_11_a.py": ROCK, "ann_2_12_a.py": ROCK})
    with pytest.raises(ValueError, match="ann_1 or ann_2"):
        graded("class", write("ann.py", PAPER))
    assert graded("class", write("ann_2.py", PAPER))["ann_2"][0] == "yes"


def test_late_work_of_several_files_may_keep_the_platforms_names():
    write_all("class", {"ann_101_901_bot.py": ROCK, "ann_101_902_kit.py": "",
                        "bo_102_903_bot.py": ROCK})
    write_all("late", {
        "ann_LATE_101_904_bot-1.py": "from kit import *\ndef player(last): "
                                     "return MOVE",
        "ann_LATE_101_905_kit-1.py": "MOVE = 'P'", "bo_103_906_a.py": PAPER})
    for late in (["late"], glob("late/*")):
        assert graded("class", *late) == {
            "ann": ("yes", "100.00"), "bo": ("no", "0.00"),
            "bo_103": ("no", "100.00")}


def test_a_folder_beside_a_class_may_be_one_newcomers_or_more_of_it(rocks):
    write_all("cy", {"bot.py": "import kit\n" + PAPER, "kit.py": ""})
    write_all("late", {"ann.py": PAPER})
    write_all("group", {"di.py": "import kit\n" + PAPER, "ed.py": ROCK,
                        "shared/kit.py": ""})
    write("fay.zip", "damaged")
    assert graded("cy", "late", "class", "group", "fay.zip") == {
        "ann": ("yes", "100.00"), "bo": ("no", "0.00"), "cy": ("no", "100.00"),
        "di": ("no", "100.00"), "ed": ("no", "0.00"), "fay": ("no", "")}


def test_late_work_may_be_put_into_a_download():
    write_all("class", {"ann_1_11_a.py": ROCK, "bo_2_text.html": "",
                        "cy_3_13_a.py": ROCK, "bo.py": PAPER})
    assert graded("class")["bo"] == ("yes", "100.00")
    assert "All 3 bots passed" in rps("check", "class")


def test_a_command_beside_a_class_is_given_what_the_class_is():
    write_all("class", a_class("flat", {"ann": ("py", ROCK)}))
    write_all("late", {"marks": "", "speak.py": """
        import os, sys
        move = "scissors" if os.path.exists("marks") else open("move").read()
        for line in sys.stdin:
            line[0] == "l" or print({"s": "ready"}.get(line[0], move),
                                    flush=True)"""})
    who = f"cmd:{PYTHON} late/speak.py"
    assert graded("class", who)[who] == ("no", "100.00")


def test_a_class_may_be_its_own_field():
    write("class.zip", zipped({"a.py": ROCK, "b.py": PAPER}))
    roster = gather(["class.zip"], ["class.zip"], CLASSIC)
    assert [bot.name for bot in roster.bots] == ["a", "b"]
    whos = ["class.zip", write("c.zip", zipped({"bot.py": ROCK}))]
    roster = gather(whos, whos, CLASSIC)
    assert [bot.name for bot in roster.bots] == ["a", "b", "c/bot"]


@pytest.mark.parametrize("is_from_release_2", [False, True])
def test_a_run_that_lacks_graded_work_says_so_and_keeps_it(rocks,
                                                           is_from_release_2):
    graded("class", write("late/ann.py", PAPER), write("cy.py", PAPER))
    before = {file.name: file.read_bytes() for file in Path("out").rglob("*.*")
              if file.suffix in (".csv", ".txt")}
    if is_from_release_2:
        os.remove("out/.students.csv")
    said = repr(run_tournament("class", **QUICK))
    assert "lacks cy, the late work of ann, which" in said
    assert "lacks" not in repr(run_tournament("class", **QUICK))
    for name, now in [("students.csv", "students-kept-1.csv"),
                      ("ann.txt", "feedback/ann-kept-1.txt"),
                      ("cy.txt", "feedback/cy.txt")]:
        assert Path("out", now).read_bytes() == before[name]
    assert [row["student"] for row in grades()] == ["ann", "bo"]
    assert len(os.listdir("out/feedback")) == 4


def test_a_run_with_no_student_at_all_keeps_the_grades(rocks):
    graded("class")
    assert "lacks ann, bo" in repr(run_tournament("cycle", **QUICK))
    assert len(grades("out/students-kept-1.csv")) == 2


SPY = ("import getpass\ndef player(last):\n"
       "    return 'P' if getpass.getuser() == 'bot' else 'R'")


@needs_a_sandbox
@pytest.mark.parametrize(("whos", "students", "is_sandboxed"), [
    (["class/*"], "abcd", True), (["class/*.py"], "abc", True),
    (["class/a.py", "class/b.py", "class/c.py"], "abc", True),
    (["class/a.py", "class/b.py"], "ab", False), (["class/a.py"], "a", False),
    (["*.py"], "xy", False)])
def test_all_the_submissions_of_a_folder_are_that_class(whos, students,
                                                        is_sandboxed):
    write_all("class", {"a.py": SPY, "b.py": SPY, "c.py": SPY, "notes.txt": "",
                        "d/new.py": SPY, "d/old.py": SPY})
    write_all(".", {"x.py": SPY, "y.py": SPY})
    said = repr(run_tournament(whos, **QUICK, sandbox=None))
    assert {row["student"]: row["score"] for row in grades()} == dict.fromkeys(
        students, "100.00" if is_sandboxed else "0.00")
    assert said.count("no sandbox") == (not is_sandboxed)
    assert ("class: read as one class" in said) == is_sandboxed


def test_a_class_and_its_late_work_are_not_two_students_of_their_folder():
    write_all("term", {"ann.py": PAPER, "class.zip": zipped({
        "week/ann.py": ROCK, "week/bo.py": ROCK})})
    assert graded(*glob("term/*")) == {"ann": ("yes", "100.00"),
                                       "bo": ("no", "0.00")}


def test_the_two_players_of_a_game_are_never_a_class(monkeypatch):
    write_all("bots", {"a.py": ROCK, "b.py": PAPER})
    monkeypatch.setenv("PATH", "")  # so a sandbox would be refused
    assert "b wins" in rps("--player", "bots/a.py", "--opponent", "bots/b.py",
                           "--rounds", 1)


def test_built_in_players_need_no_word_of_the_sandbox():
    assert "sandbox" not in repr(run_tournament("cycle", **QUICK))


def test_the_zip_of_a_folder_is_that_class():
    write("class.zip", zipped({"week/ann.py": ROCK, "week/bo.py": PAPER}))
    assert graded("class.zip") == {"ann": ("no", "0.00"),
                                   "bo": ("no", "100.00")}


def test_a_class_and_newcomers_that_share_a_folder_are_told_apart():
    write_all("term", {"class/ann.py": ROCK, "class/bo.py": ROCK,
                       "ann.py": PAPER, "cy.py": ROCK})
    assert set(graded(*glob("term/*"))) == {"ann", "bo", "cy"}
    os.remove("term/ann.py")
    write("term/class/shared/move", "")
    assert set(graded(*glob("term/*"))) == {"ann", "bo", "cy"}


@pytest.mark.parametrize("beside", ["late/ann.py", "cy.py", "cy/bot.py"])
@pytest.mark.parametrize("form", ["sub", "sub.zip"])
def test_what_may_be_a_class_or_a_student_is_refused(form, beside,
                                                     monkeypatch):
    work = {"ann.py": ROCK, "bo/bot.py": ROCK}
    write_all("hw", {beside: PAPER})
    write_all("hw" if "zip" in form else "hw/sub",
              {form: zipped(work)} if "zip" in form else work)
    with pytest.raises(ValueError, match=f"{form} could be a class, or one"):
        graded(*glob("hw/*"))
    assert "sub" in students_of("hw")
    monkeypatch.chdir("hw")
    assert {"ann", "bo"} <= students_of(*glob("*"))


@pytest.mark.parametrize("files", [
    {"a/bot.py": "import kit\n" + ROCK, "a/kit.py": "", "b.py": ROCK},
    dict.fromkeys(["a/x.py", "a/y.py", "b/x.py", "b/y.py"], ROCK),
    {"a/x.py": ROCK, "a/y.py": ROCK, "b.py": ROCK, "shared/move": ""}])
def test_a_student_with_several_files_is_no_class(files):
    write_all("hw", files)
    assert students_of(*glob("hw/*")) == {"a", "b"}


def test_the_folder_with_shared_is_the_class_however_small():
    write_all("class", a_class("flat", {"ann": ("py", ROCK)}))
    write_all("late", dict.fromkeys(["ann.py", "bo.py"], READERS["py"]))
    assert graded("late", "class") == {"ann": ("yes", "100.00"),
                                       "bo": ("no", "100.00")}


def test_a_second_download_makes_nobody_late():
    first = {"ann_1_11_a.py": ROCK, "bo_2_12_a.py": ROCK}
    write("1.zip", zipped(first))
    write("2.zip", zipped(first | {"cy_LATE_3_13_a.py": ROCK}))
    assert [late for late, _ in graded("1.zip", "2.zip").values()] == [
        "no", "no", "yes"]


def test_late_work_is_missed_though_canvas_calls_the_first_late_too():
    write_all("class", {"ann_1_11_a.py": ROCK, "bo_LATE_2_12_a.py": ROCK})
    graded("class", write("bo.py", PAPER))
    assert "lacks the late work of bo" in repr(run_tournament("class",
                                                              **QUICK))


@pytest.mark.parametrize("other", [{}, {"cy.rar": ""}])
def test_the_only_bot_of_a_late_folder_gets_nothing_else_there(rocks, other):
    write_all("late", {"marks": "", **other, "ann.py": (
        "import os\ndef player(last): return 'PS'[len(os.listdir()) > 1]")})
    assert graded("class", "late")["ann"] == ("yes", "100.00")
    os.rename("late/ann.py", "late/di.py")
    assert ("di" in graded("class", "late")) == bool(other)


@pytest.mark.parametrize("layout", ["github", "blackboard"])
def test_a_folder_of_one_late_upload_is_read_as_the_class_is(layout):
    write_all("class", a_class(layout, dict.fromkeys(
        ["ann", "b_x", "cy"], ("py", ROCK))))
    late = {LAYOUTS[layout].format("b_x", 1, "py"): PAPER}
    write_all("late", late)
    for who in ("late", write("more.zip", zipped(late))):
        assert graded("class", who)["b_x"] == ("yes", "100.00")


@pytest.mark.parametrize("who", ["late", "late/*"])
def test_late_work_is_given_nothing_that_it_names_in_its_folder(rocks, who):
    write_all("late", {
        "ann.py": "import answers\n" + PAPER, "answers.py": "", "marks": "",
        "bo.py": "open('marks')\n" + PAPER})
    found = graded("class", who)
    assert found["ann"] == found["bo"] == ("no", "0.00")


@pytest.mark.parametrize("layout", ["flat", "canvas"])
@pytest.mark.parametrize("who", ["class/late", "class/late/ann.py"])
def test_late_work_may_lie_in_a_folder_within_the_class(layout, who):
    write_all("class", a_class(layout, dict.fromkeys(["ann", "bo"],
                                                     ("py", ROCK))))
    write_all("class/late", {"ann.py": READERS["py"], "marks": ""})
    assert graded("class", who) == {"ann": ("yes", "100.00"),
                                    "bo": ("no", "0.00")}


def test_a_late_folder_may_mix_the_platforms_names_with_plain_ones():
    write_all("class", {"ann_1_11_a.py": ROCK, "bo_2_12_a.py": ROCK})
    write_all("late", dict.fromkeys(["ann_LATE_1_13_a.py", "bo.py", "cy.py"],
                                    PAPER))
    assert graded("class", "late") == {
        "ann": ("yes", "100.00"), "bo": ("yes", "100.00"),
        "cy": ("no", "100.00")}


def test_a_newcomer_whose_files_are_named_as_the_others_is_one_student(rocks):
    write_all("cy", {"bot.py": PAPER, "old.py": ROCK})
    assert students_of("class", "cy") == {"ann", "bo", "cy"}


@pytest.mark.parametrize("files", [
    ["a/bot.py", "b/bot.py", "b/old.py", "c/bot.py"],
    ["a/x.py", "b/y.py", "b/z.py", "c.py", "shared/kit.py"]])
def test_a_star_within_the_class_is_the_class(files):
    write_all(".", dict.fromkeys(files, ROCK))
    assert students_of(*glob("*")) == {"a", "b", "c"}


def test_a_resubmission_in_a_larger_download_is_the_late_one():
    write("1.zip", zipped({"ann_1_11_a.py": PAPER, "bo_2_12_a.py": ROCK}))
    write("2.zip", zipped(dict.fromkeys(
        ["ann_1_14_a.py", "bo_2_12_a.py", "cy_3_13_a.py"], ROCK)))
    assert graded("1.zip", "2.zip")["ann"] == ("no", "100.00")


def test_a_namesake_does_not_take_the_feedback_of_a_student_who_has_gone():
    folder = "class/=A_{}_assignsubmission_file".format
    write(f"{folder(1)}/bot.py", PAPER)
    graded("class")
    before = Path("out/feedback/A.txt").read_text()
    os.rename(folder(1), folder(2))
    assert "lacks =A," in repr(run_tournament("class", **QUICK))
    assert Path("out/feedback/A-kept-1.txt").read_text() == before
