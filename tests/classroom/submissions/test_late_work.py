"""A class's late/ folder."""

import os
from glob import glob
from pathlib import Path
from unicodedata import normalize

import pytest

from rps.classroom.submissions.roster import gather, merge_notes
from tests.classroom.helpers import CLASSIC, SANDBOXES, run_tournament
from tests.classroom.submissions.classes import (
    BOARD,
    LAYOUTS,
    PAPER,
    QUICK,
    READERS,
    ROCK,
    a_class,
    graded,
    students_of,
    write_all,
)
from tests.helpers import LANGUAGES, grades, rps, write, zipped

LATE, ON_TIME = ("yes", "100.00"), ("no", "0.00")
SECOND = ["ann_1_11_a.py", "bo_2_12_a.py"]


@pytest.fixture
def rocks():
    write_all("class", {"ann.py": ROCK, "bo/bot.py": ROCK})


def test_late_work_is_not_graded_with_part_of_the_class(rocks):
    write_all("class", {"cy.py": ROCK, "late/bo.py": PAPER})
    with pytest.raises(ValueError, match="Name the folder itself: class"):
        gather(glob("class/*.py"), (), CLASSIC)


@pytest.mark.slow
@pytest.mark.parametrize("ending", LANGUAGES)
@pytest.mark.parametrize("layout", LAYOUTS)
def test_each_language_gets_the_same_score_by_each_way_in(layout, ending):
    source, students = READERS[ending], ["ann", "bo", "cy", "di", "ed"]
    work = dict.fromkeys(students, ("py", ROCK)) | {"ann": (ending, source)}
    late = {"marks": "", f"Bo.{ending}": source, f"cy/x.{ending}": source,
            "di.zip": zipped({f"x.{ending}": source}), f"new.{ending}": source,
            LAYOUTS[layout].format("ed", 4, ending): source}
    files = a_class(layout, work) | {f"late/{name}": content
                                     for name, content in late.items()}
    write_all("class", files)
    write("class.zip", zipped(files))
    for whos in (["class"], ["class.zip"], glob("class/*")):
        assert graded(*whos) == {**dict.fromkeys([*students, "new"], LATE),
                                 "ann": ("no", "100.00")}


def test_each_entry_gets_a_line_that_says_what_became_of_it(rocks):
    write_all("class/Late", {
        "ANN.py": PAPER, "ann.zip": zipped({"x.py": PAPER}), "bo/bot.py": ROCK,
        "cy/ann.py": PAPER, "di.py": PAPER, "days.csv": "", "shared/x.py": ""})
    roster = gather(["class"], (), CLASSIC)
    assert merge_notes(roster.notes) == [
        "Late/ANN.py: late work of ann", "Late/ann.zip: late work of ann",
        "Late/bo: left out, as bo has already handed in exactly the same",
        "Late/cy: late work of a new student, cy, who is not in the class",
        "Late/days.csv: passed over as not a bot",
        "Late/di.py: late work of a new student, di, who is not in the class",
        "Late/shared: passed over as not a bot"]
    assert {bot.name: bot.student.name for bot in roster.bots
            if bot.is_late} == {"ANN": "ann", "ann/x": "ann",
                                "cy/ann": "cy", "di": "di"}


@pytest.mark.slow
@pytest.mark.parametrize("sandbox", SANDBOXES)
def test_late_work_plays_only_its_own_matches_and_is_replayed(rocks, sandbox):
    options = {"against": (), "sandbox": sandbox}
    graded("class", **options)
    assert ">late<" not in Path("out/report.html").read_text()
    count = Path("out/matches.jsonl").read_text().count("\n")
    write("class/late/ANN.py", PAPER)
    assert graded("class", **options) == {"ann": LATE, "bo": ("no", "-100.00")}
    assert ">late<" in Path("out/report.html").read_text()
    assert Path("out/matches.jsonl").read_text().count("\n") == count + 1
    write("out/students.csv", "saved;over")
    for name in ("ann", "Ann"):
        assert "ANN plays paper" in rps("replay", "out", name, "bo")
    assert "ann plays rock" in rps("replay", "out", "ann.py", "bo")


@pytest.mark.slow
def test_the_report_marks_a_resubmission_as_late_only_once(rocks):
    write("class/late/ann.py", PAPER)
    graded("class", against=())
    page = Path("out/report.html").read_text()
    assert 'ann <span class="late">late</span>' in page
    assert "(late)</small>" not in page


@pytest.mark.slow
@pytest.mark.parametrize("wrapper", ["", "week/"])
@pytest.mark.parametrize("layout", LAYOUTS)
def test_stored_matches_are_reused_once_a_zip_is_unpacked(layout, wrapper):
    files = {wrapper + name: content for name, content in a_class(
        layout, dict.fromkeys(["ann", "bo"], ("py", ROCK))).items()}
    graded(write("class.zip", zipped(files)))
    write_all("class", {**files, f"{wrapper}late/ann.py": PAPER})
    said = repr(run_tournament(f"class/{wrapper}", **QUICK))
    assert "Reused 2 stored matches" in said
    assert [row["late"] for row in grades()] == ["yes", "no"]


@pytest.mark.slow
def test_the_better_bot_counts_and_late_says_whether_it_was_late(rocks):
    write_all("class/late", {"ann.py": "def player(last): return 'S'",
                             "bo/bot.py": PAPER})
    assert graded("class") == {"ann": ON_TIME, "bo": LATE}
    assert "ann plays rock" in rps("replay", "out", "ann", "rock")
    assert "bo/bot (late) plays paper" in rps("replay", "out", "bo", "rock")


@pytest.mark.slow
def test_a_name_matches_in_any_unicode_form_and_so_does_a_full_name():
    write_all("class", {
        BOARD.format("zoé", "py"): ROCK, BOARD.format("ab1", "py"): ROCK,
        "Lab_ab1_attempt_2026-09-03-10-00-00.txt": "Name: A B (ab1)",
        normalize("NFD", "late/ZOÉ.py"): PAPER, "late/a b.py": PAPER})
    assert graded("class") == {"zoé": LATE, "ab1": LATE}


@pytest.mark.slow
def test_a_name_that_two_students_have_is_refused_with_the_choices():
    write_all("class", {"ann_1_11_a.py": ROCK, "ann_2_12_a.py": ROCK,
                        "late/ann.py": PAPER})
    with pytest.raises(ValueError, match="ann_1 or ann_2"):
        graded("class")
    os.rename("class/late/ann.py", "class/late/ann_2.py")
    assert graded("class")["ann_2"] == LATE


@pytest.mark.slow
def test_late_work_of_several_files_may_keep_the_platforms_names():
    write_all("class", {"ann_101_901_bot.py": ROCK, "ann_101_902_kit.py": "",
                        "bo_102_903_bot.py": ROCK})
    write_all("class/late", {
        "ann_LATE_101_904_bot-1.py": "from kit import *\ndef player(last): "
                                     "return MOVE",
        "ann_LATE_101_905_kit-1.py": "MOVE = 'P'", "bo_103_906_a.py": PAPER,
        "cy.py": PAPER})
    assert graded("class") == {"ann": LATE, "bo": ON_TIME, "bo_103": LATE,
                               "cy": LATE}


def test_late_work_from_a_platform_may_join_an_ordinary_class(rocks):
    write_all("class/late", {"ann_101_904_a.py": PAPER, "cy_103_905_a.py": "",
                             "cy_103_906_b.py": PAPER})
    assert students_of("class") == {"ann", "bo", "cy"}


@pytest.mark.slow
def test_a_second_download_makes_only_new_work_late():
    first = {"ann_1_11_a.py": ROCK, "bo_2_12_a.py": ROCK}
    write_all("class", first)
    write_all("class/late", {"ann_1_14_a.py": PAPER, "bo_2_12_a.py": ROCK,
                             "cy_3_13_a.py": PAPER})
    assert graded("class") == {"ann": LATE, "bo": ON_TIME, "cy": LATE}


@pytest.mark.slow
@pytest.mark.parametrize("layout", ["github", "blackboard"])
def test_one_late_upload_is_read_as_the_class_is(layout):
    write_all("class", a_class(layout, dict.fromkeys(
        ["ann", "b_x", "cy"], ("py", ROCK))))
    write("class/late/" + LAYOUTS[layout].format("b_x", 1, "py"), PAPER)
    assert graded("class")["b_x"] == LATE


@pytest.mark.slow
@pytest.mark.parametrize("student", ["ann", "newcomer"])
def test_the_only_late_bot_gets_nothing_else_in_late(rocks, student):
    write_all("class/late", {"marks": "", f"{student}.py": (
        "import os\ndef player(last): return 'PS'[len(os.listdir()) > 1]")})
    assert graded("class")[student] == LATE


@pytest.mark.slow
def test_late_work_is_given_nothing_that_it_names_in_late(rocks):
    write_all("class/late", {
        "ann.py": "import answers\n" + PAPER, "answers.py": "", "marks": "",
        "bo.py": "open('marks')\n" + PAPER})
    found = graded("class")
    assert found["ann"] == found["bo"] == ON_TIME


def test_a_new_student_is_one_student_by_any_of_their_names():
    write_all("class", dict.fromkeys(SECOND, ROCK))
    write_all("class/late", dict.fromkeys(
        ["cy_LATE_3_13_a.py", "cy.py", "di.py", "Di/bot.py"], ROCK))
    assert len({bot.student for bot in gather(["class"], (), CLASSIC).bots
                if bot.is_late}) == 2


def test_a_class_with_late_work_may_be_wrapped_in_one_more_folder():
    write_all("unzipped/week", {"ann.py": ROCK, "late/bo.py": ROCK})
    assert students_of("unzipped") == {"ann", "bo"}


def test_a_class_may_have_only_late_work():
    write_all("class/late", {"ann/bot.py": ROCK, "bo/bot.py": ROCK})
    assert [bot.is_late for bot in gather(["class"], (), CLASSIC).bots] == [
        True, True]


@pytest.mark.parametrize(("files", "advice"), [
    ({"ann_1_11_a.py": ROCK, "bo_2_12_a.py": ROCK, "bo.py": PAPER},
     "bo.py has a student's name. .* move it into class.late"),
    ({"ann.py": ROCK, "late.zip": zipped({"bo.py": ROCK, "cy.py": ROCK})},
     "late.zip is a class, .* Unpack it as class.late"),
    *(({"ann.py": ROCK, **files}, "more.* is a download from Canvas")
      for files in ({f"late/more/{name}": ROCK for name in SECOND},
                    {"late/more.zip": zipped(dict.fromkeys(SECOND, ROCK))})),
    ({"week/ann.py": ROCK, "week/bo.py": ROCK, "late/ann.py": PAPER},
     "week is a class, and would count as one student")])
def test_late_work_in_the_wrong_place_is_refused(files, advice):
    write_all("class", files)
    with pytest.raises(ValueError, match=advice):
        students_of("class")


@pytest.mark.slow
@pytest.mark.parametrize("is_from_release_2", [False, True])
def test_a_run_that_lacks_graded_work_says_so_and_keeps_it(rocks,
                                                           is_from_release_2):
    write_all("class/late", {"ann.py": PAPER, "cy.py": PAPER})
    graded("class")
    before = {file.name: file.read_bytes() for file in Path("out").rglob("*.*")
              if file.suffix in (".csv", ".txt")}
    if is_from_release_2:
        os.remove("out/.students.csv")
    os.rename("class/late", "elsewhere")
    said = repr(run_tournament("class", **QUICK))
    assert "lacks cy, the late work of ann, which" in said
    assert "lacks" not in repr(run_tournament("class", **QUICK))
    for name, now in [("students.csv", "students-kept-1.csv"),
                      ("ann.txt", "feedback/ann-kept-1.txt"),
                      ("cy.txt", "feedback/cy.txt")]:
        assert Path("out", now).read_bytes() == before[name]
    assert [row["student"] for row in grades()] == ["ann", "bo"]
    assert len(os.listdir("out/feedback")) == 4


@pytest.mark.slow
def test_a_run_with_no_student_at_all_keeps_the_grades(rocks):
    graded("class")
    assert "lacks ann, bo" in repr(run_tournament("cycle", **QUICK))
    assert len(grades("out/students-kept-1.csv")) == 2


@pytest.mark.slow
def test_late_work_is_missed_though_canvas_calls_the_first_late_too():
    write_all("class", {"ann_1_11_a.py": ROCK, "bo_LATE_2_12_a.py": ROCK,
                        "late/bo.py": PAPER})
    graded("class")
    os.remove("class/late/bo.py")
    assert "lacks the late work of bo" in repr(run_tournament("class",
                                                              **QUICK))


@pytest.mark.slow
def test_a_namesake_does_not_take_the_feedback_of_a_student_who_has_gone():
    folder = "class/=A_{}_assignsubmission_file".format
    write(f"{folder(1)}/bot.py", PAPER)
    graded("class")
    before = Path("out/feedback/A.txt").read_text()
    os.rename(folder(1), folder(2))
    assert "lacks =A," in repr(run_tournament("class", **QUICK))
    assert Path("out/feedback/A-kept-1.txt").read_text() == before
