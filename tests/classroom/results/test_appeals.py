"""rps check CLASS --student NAME"""

from pathlib import Path

import pytest

from tests.classroom.helpers import needs_a_sandbox
from tests.classroom.submissions.classes import PAPER, ROCK, write_all
from tests.helpers import grades, rps, write, zipped

DOWNLOAD = {
    "ann_1_11_kit.py": "import common",
    "ann_1_12_bot.py": "import kit\n" + ROCK, "shared/common.py": "",
    "bo_2_13_bot.py": "open('../gradebook.csv')\n" + ROCK, "gradebook.csv": "",
    "cy_3_14_bot.py": ROCK, "cy_4_15_bot.py": ROCK, "late/di.py": ROCK}


@pytest.mark.slow
@needs_a_sandbox
def test_a_student_runs_exactly_as_in_the_class():
    write("class.zip", zipped(DOWNLOAD))
    rps("check", "class.zip", "--sandbox", "--out", "all", status=1)
    for name, status in [("ANN", 0), ("2", 1), ("di", 0)]:
        said = rps("check", "class.zip", "--sandbox", "--student", name,
                   "--out", name, status=status)
        [row] = grades(f"{name}/students.csv")
        assert row in grades("all/students.csv") and "cy_3" not in said
        file = Path("feedback", f"{row['student']}.txt")
        assert (name / file).read_text() == ("all" / file).read_text()


@pytest.mark.slow
def test_the_other_students_keep_their_marks():
    write_all("class", {"=a.py": ROCK, "b c.py": PAPER, "b_c.py": ROCK})
    rps("check", "class", "--out", "out")
    before, feedback = grades(), sorted(Path("out/feedback").iterdir())
    write_all("class", {"=a.py": "def (", "b c.py": ROCK})
    said = rps("check", "class", "--student", "b c", "--out", "out")
    assert grades() == [before[0], before[1] | {"rock": "b c"}, before[2]]
    assert sorted(Path("out/feedback").iterdir()) == feedback
    assert "lacks" not in said and "kept" not in said
    assert "marks of another game" in rps(
        "check", "class", "--student", "b c", "--out", "out", "--game", "nim",
        status=1)


@pytest.mark.parametrize(("words", "refusal"), [
    ("class --student anne", "called 'anne'. The nearest names are: ann, "),
    ("class --student cy", "'cy' could be cy_3 or cy_4"),
    ("mine.py --student ann", "--student needs a class"),
    ("class rock --student ann", "name only the class"),
    ("clas --student ann", "no such file or folder")])
def test_a_student_who_cannot_be_found_is_refused(words, refusal):
    write_all("class", DOWNLOAD)
    write("mine.py", ROCK)
    assert refusal in rps("check", *words.split(), status=2)
