import csv
import io
import json
import re
from pathlib import Path
from unicodedata import normalize

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from rps.bots.runner.bot import Student
from rps.classroom.results.feedback import file_stems
from rps.classroom.results.folder import ResultsFolder
from tests.classroom.helpers import run_tournament
from tests.classroom.results.synthetic import entrant, published
from tests.helpers import bot, rps, write
from tests.samples import COURSE


def students(data):
    return list(csv.reader(io.StringIO(data.decode("utf-8-sig"))))


def test_a_row_a_student_from_their_best_bot():
    late = entrant("@x", Student("=s02", "+17"), is_late=True)
    files = published({
        entrant("s01/a"): 30, entrant("s01/b"): 40, entrant("s03"): 0,
        entrant("s01/c", fault="first"): 0, late: 10,
        entrant("s04", fault="second"): 0})
    assert students(files["students.csv"]) == [
        ["student", "id", "late", "bot", "rank", "score", "fault"],
        ["s01", "", "no", "s01/b", "1", "35.00",
         "another bot, s01/c, failed: exception (s01/c.py, line 3): first"],
        ["'=s02", "'+17", "yes", "'@x", "2", "-10.00", ""],
        ["s03", "", "no", "s03", "3", "-25.00", ""],
        ["s04", "", "no", "s04", "", "", "exception (s04.py, line 3): second"]]


def test_feedback_is_about_ones_own_bots_only():
    files = published({entrant("s01/a"): 20, entrant("s02"): 30,
                       entrant("s03"): 0, entrant("s01/b", fault="mine"): 0,
                       entrant("s04", fault="theirs"): 0})
    text = files["feedback/s01.txt"].decode()
    for words in ("rank is 2 of 3 students", "Score: 5.0", "mine", "secret()",
                  "Best pairing: 20.0 against s03", "Cure: Mend the line",
                  "Worst pairing: -10.0 against s02"):
        assert words in text
    assert "theirs" not in text and "s04" not in text
    assert b"secret" not in files["feedback/s02.txt"]
    assert b"You are not ranked" in files["feedback/s04.txt"]


@pytest.mark.slow
def test_a_built_in_player_takes_no_students_rank():
    bot("class/s01.py", "return 'rock'")
    write("class/s02/essay.txt", "no code")
    output = rps("tournament", "class", "markov", "--rounds", 30, "--matches",
                 2, "--playoff", "--out", "out")
    assert "Winner: markov" in output
    assert f"2 files in {Path('out/feedback')}" in output
    _, first, second = students(Path("out/students.csv").read_bytes())
    assert (first[0], first[4]) == ("s01", "1")
    assert (second[0], second[4]) == ("s02", "") and "no bot" in second[6]


@pytest.mark.slow
def test_nim_is_passed_by_playing_legally_everywhere():
    player = """
        class Bot:
            def move(self, rows):
                return rows.index(max(rows)), {}
        """
    write("class/s01.py", player.format("1"))
    # No game from the opening below reaches this position.
    write("class/s02.py", player.format("9 if rows == (3, 5, 6) else 1"))
    write("class/s03.py", "def broken(")
    run_tournament("class", game="nim", rows=[(1, 2)], rounds=2, matches=1,
                   out="out")
    rows = students(Path("out/students.csv").read_bytes())
    assert [(row[0], row[4], row[-1]) for row in rows] == [
        ("student", "rank", "passed"), ("s01", "1", "yes"),
        ("s02", "1", "no"), ("s03", "", "no")]
    text = Path("out/feedback/s02.txt").read_text()
    assert "Not passed" in text and "(3, 5, 6)" in text


@given(st.lists(st.text(), unique=True))
@example(["S01", "s01", "s01.", "../s01", "NUL", "com¹", "", ".", "é",
          "e\u0301", "ı", "i", "\udcff", "𠀀" * 300, "𠀀" * 301, "a:b", "a/b"])
def test_file_names_are_safe_and_distinct(names):
    stems = file_stems([*map(Student, names), Student("s01", "2")])
    assert len({normalize("NFD", stem.upper()) for stem in stems}) == len(
        stems)
    for stem in stems:
        assert re.fullmatch(r"[^-.\s][^\s./\\:*?<>|]*", stem)
        assert stem.isprintable() and len(stem.encode()) < 230
        assert stem.upper() not in ("NUL", "COM1", "COM¹")


def test_a_stored_name_is_never_taken_for_a_path():
    ResultsFolder("out").write({"matches.jsonl": b"same"})
    digest, = json.loads(Path("out/.written.json").read_text()).values()
    write("out/.written.json", json.dumps({"../precious": digest}))
    write("precious", "same")
    ResultsFolder("out").write({})
    assert Path("precious").exists()


def test_a_cure_names_the_students_file_and_does_not_start_it():
    bot("class/a/rps.py", "return 'well'")
    run_tournament(["class", "rock", "cycle"], rounds=1, matches=1, out="out")
    feedback = Path("out/feedback/a.txt").read_text()
    assert "try it with: rps check rps.py --game rps" in feedback


@pytest.mark.slow
@given(st.lists(st.integers(0, 39), max_size=4))
def test_a_students_weaker_bots_change_nobodys_grade(drafts):
    strengths = {entrant("a/best"): 40, entrant("b"): 50, entrant("c"): 0}
    alone = published(strengths)
    files = published(strengths | {entrant(f"a/draft{number}"): strength
                                   for number, strength in enumerate(drafts)})
    for name in ("students.csv", "feedback/b.txt", "feedback/c.txt"):
        assert files[name] == alone[name]
    assert files["standings.csv"].count(b"draft") == len(drafts)


@pytest.mark.slow
def test_a_student_counts_once_and_the_output_says_which_is_the_grade():
    for name, move in [("a/best", "paper"), ("b", "scissors"), ("c", "rock"),
                       *((f"a/filler{n}", "rock") for n in range(3))]:
        bot(f"class/{name}.py", f"return {move!r}")
    output = rps("tournament", "class", "--rounds", 2, "--matches", 2,
                 "--playoff", "--out", "out")
    graded, everyone = output.split("Every entrant. ")
    # A filler draws with c and beats b, so it is a's best.
    assert "a/best" in everyone and "a/best" not in graded
    assert "The grade: " in graded
    assert "Tie for first: a/filler0, c." in output
    assert [row[3:6] for row in students(Path(
        "out/students.csv").read_bytes())[1:]] == [
            ["a/filler0", "1", "50.00"], ["c", "1", "50.00"],
            ["b", "3", "-100.00"]]
    assert re.search(r"b +-75\.0", everyone)  # -50 against a's four, and -100
    assert "2 tie for first" in Path("out/report.html").read_text()
    assert "It does not count" in Path("out/feedback/a.txt").read_text()
    for line in Path("out/matches.jsonl").read_text().splitlines()[1:]:
        assert line.count('"a/') < 2


@pytest.mark.slow
def test_bots_that_are_all_ones_own_play_each_other():
    write("mine.py", COURSE)
    assert len(run_tournament("mine.py", rounds=1, matches=1).ranked) == 2


@pytest.mark.slow
def test_a_missing_package_is_the_teachers_to_install():
    for name in "ab":
        bot(f"class/{name}.py", "return 'rock'", top="import not_installed")
    output = rps("tournament", "class", "rock", "cycle", "--rounds", 1,
                 "--out", "out")
    assert output.count("Missing imports: not_installed.") == 1
    feedback = Path("out/feedback/a.txt").read_text()
    assert "may well be right" in feedback and "Mend" not in feedback
