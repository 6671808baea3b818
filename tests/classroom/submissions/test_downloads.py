import json
import os
import signal
from pathlib import Path

import pytest

from rps.classroom.submissions import unzip
from rps.classroom.submissions.roster import gather
from tests.helpers import (
    CLASSIC,
    fault_of,
    linux_only,
    moves_of,
    rps,
    start,
    wait_until,
    write,
    zipped,
)

BOT = "def player(last): return 'P'"
USES_HELPER = "from helper import MOVE\ndef player(last): return MOVE"
BOARD = "Lab_2 (a)_{}_attempt_2026-09-03-{}-00-00{}"


def notebook(*cells):
    return json.dumps({"cells": [
        {"cell_type": "markdown" if cell.startswith("#") else "code",
         "source": cell.splitlines(keepends=True)} for cell in cells]})


DOWNLOADS = {
    "Canvas": ({
        "aa_101_5001_bot-1.py": USES_HELPER, "aa_101_5002_helper-2.py":
        "MOVE = 'P'", "aa_101_999_bot.py": "an earlier attempt",
        "b_b_LATE_102_5003_RPS.ipynb": notebook(BOT),
        "cc_103_text.html": "", "dd_104_5004_work.rar": "",
        "ee_105_5005_work.zip": "corrupt",
        "ee_106_5006_work.zip": zipped({"in/bot.py": BOT}),
        "f-f_107_5008_lab-1.py": "open('a-1.txt'), open('a.txt')\n" + BOT,
        "f-f_107_5009_lab-2.py": BOT, "f-f_107_5010_a-1.txt": "",
        "LATE_anon_x7Ab_5007_bot.py": BOT}, {
        "f-f/lab-1": ("107", False, None), "f-f/lab-2": ("107", False, None),
        "aa/bot": ("101", False, None), "b_b/RPS.ipynb": ("102", True, None),
        "cc": ("103", False, "text box"), "dd": ("104", False, "work.rar"),
        "ee_105": ("105", False, "work.zip cannot be opened"),
        "ee_106/work/in/bot": ("106", False, None),
        "anon_x7Ab/bot": ("x7Ab", True, None)}),
    "Blackboard": ({
        BOARD.format("a_1", 14, "_old.py"): BOT,
        BOARD.format("a_1", 15, "_my_bot.py"): USES_HELPER,
        BOARD.format("a_1", 15, ".txt"): "", "helper.py": "MOVE = 'P'",
        BOARD.format("a_1", 15, "_sample.py"): BOT + "\r\n", "sample.py": BOT,
        "unfinished.py": "def player(:",
        BOARD.format("b", 14, ".txt"): ""}, {
        "sample": None,
        "a_1/my_bot": ("a_1", False, None), "b": ("b", False, "receipt")}),
    "Moodle": ({
        "S One_11_assignsubmission_file_/bot.py": USES_HELPER,
        "S One_11_assignsubmission_file_/helper.py": "MOVE = 'P'",
        "S One_11_assignsubmission_onlinetext/onlinetext.html": "",
        "S Two_12_assignsubmission_onlinetext_/onlinetext.html": "",
        "Participant_13_assignsubmission_file_a_b.py": BOT}, {
        "S One/bot": ("11", False, None), "S Two": ("12", False, "text box"),
        "Participant_13/a_b": ("13", False, None)}),
    "GitHub Classroom": ({
        **{f"rps-lab-{user}/{name}": text for user in ("a-1", "b", "c")
           for name, text in [("README.md", "Write a bot"), ("easy.py", BOT)]},
        "rps-lab-b/README.md": "Mine", "rps-lab-b/easy.py": BOT + "\r\n",
        "rps-lab-a-1/mine.py": BOT, "rps-lab-b/mine.py": "x = 1"}, {
        "a-1/mine": ("a-1", False, None), "b/mine": ("b", False, "it needs"),
        "c/easy": ("c", False, None)}),
}


def snapshot():
    return {path: path.is_file() and path.read_bytes()
            for path in Path().rglob("*")}


@pytest.mark.parametrize("form", ["folder", "zip", "wrapped zip"])
@pytest.mark.parametrize("platform", DOWNLOADS)
def test_a_download_becomes_one_submission_a_student(platform, form):
    files, expected = DOWNLOADS[platform]
    if form == "folder":
        for name, content in files.items():
            write(f"down/{name}", content)
    else:
        wrap = "week 1\\" if form == "wrapped zip" else ""
        write("down.zip", zipped({"__MACOSX/._x": "", **{
            wrap + name: content for name, content in files.items()}}))
    before = snapshot()
    roster = gather(os.listdir(), (), CLASSIC)
    assert {bot.name for bot in roster.entrants} == set(expected)
    for bot in roster.entrants:
        if expected[bot.name] is None:
            assert bot.student is None
            continue
        id_, is_late, cause = expected[bot.name]
        assert bot.student[1:] == (id_, is_late)
        assert cause in bot.fault.cause if cause else bot.fault is None
    assert f"download from {platform}" in str(roster.notes)
    assert snapshot() == before


@pytest.mark.parametrize("names", [
    ["a_2026_101_bot.py", "b_2026_102_bot.py"], ["team-a/x.py", "team-b/x.py"],
    ["bot_100_200_final.py", "other.py"]])
def test_an_ordinary_folder_keeps_its_names(names):
    for name in names:
        write(f"class/{name}", BOT)
    assert [f"{bot.name}.py" for bot in gather(["class"], (), CLASSIC).bots
            ] == names


def test_a_zip_plays_resumes_and_leaves_nothing_behind():
    write("down.zip", zipped({"a.py": BOT, "b.zip": zipped({"x.py": BOT})}))
    command = ("tournament", "down.zip", "--rounds", 5, "--out", "out")
    assert "b/x" in rps(*command)
    stored = Path("out/matches.jsonl").read_bytes()
    rps(*command)
    assert Path("out/matches.jsonl").read_bytes() == stored
    assert not os.listdir("../temp")


@pytest.mark.parametrize("name", ["../../out.py", "..\\..\\out.py",
                                  "{}/out.py"])
def test_an_archive_cannot_write_outside_its_scratch_folder(name):
    inner = zipped({name.format(Path.cwd()): BOT})
    write("down.zip", zipped({"a.py": BOT, "b.zip": inner}))
    roster = gather(["down.zip"], (), CLASSIC)
    assert [bot.fault for bot in roster.bots if bot.name == "a"] == [None]
    workspace = roster.bots[0].submission.keeps_alive.path
    assert all(path.is_relative_to(workspace / "zip" / "b") for place in (
        Path.cwd().parent, workspace) for path in place.rglob("out.py"))
    assert len(roster.bots) == 2


def test_the_limits(monkeypatch):
    monkeypatch.setattr(unzip, "MOST_BYTES", 10**6)
    nested = zipped({"x.py": BOT})
    for _ in range(3):
        nested = zipped({"x.zip": nested})
    write("down.zip", zipped({"a.py": BOT, "deep.zip": nested,
                              "big.zip": zipped({"x": bytes(10**6)})}))
    faults = {bot.name: str(bot.fault)
              for bot in gather(["down.zip"], (), CLASSIC).bots}
    assert "past the limit" in faults["big.zip"] and faults["a"] == "None"
    assert "3 zips deep" in faults["deep"]
    write("down.zip", zipped({"x": bytes(10**6 + 1)}))
    with pytest.raises(ValueError, match="down.zip is past the limit"):
        gather(["down.zip"], (), CLASSIC)


def test_a_damaged_download_is_refused():
    write("down.zip", zipped({"a.py": BOT})[:-9])
    assert "down.zip cannot be opened" in rps("check", "down.zip", status=1)


def test_a_notebook_plays_from_its_code_cells():
    write("bot.ipynb", notebook(
        "# def player(", "%pip install x\nif 1:\n    !ls\nn = (4\n% 3)",
        "from __future__ import annotations\nlen?\nx = !ls \\\n  -l",
        "%%bash\nno python", "%%writefile bot.py\nM = '''\n!P'''",
        "def player(last): return M[n + 1]"))
    assert moves_of("bot.ipynb", 1) == ["paper"]


@pytest.mark.parametrize(("text", "words"), [
    (notebook("x = 1", "# Hi", "\ndef player(last): 1 / 0"),
     "exception (bot.ipynb, cell 3, line 2, round 1)"),
    (notebook("x = 1", "!ls\nx = ("),
     "syntax error (bot.ipynb, cell 2, line 2"),
    ("<html>", "not a Jupyter notebook"), ('{"cells": 1}', "not a Jupyter")])
def test_a_notebooks_fault_names_the_cell(text, words):
    assert words in str(fault_of(write("bot.ipynb", text)))


def test_work_that_gets_no_grade_is_pointed_out():
    write("in/" + BOARD.format("aa", 10, "_bot.py"), BOT)
    write("in/" + BOARD.format("aa", 11, "_essay.pdf"), "")
    write("in/" + BOARD.format("bb", 10, "_bot.py"), BOT)
    write("in/late.py", BOT)
    notes = "\n".join(map(str, gather(["in"], (), CLASSIC).notes))
    assert "aa: only the latest attempt counts, but an earlier one" in notes
    assert "late: plays, but gets no grade" in notes and "bb" not in notes


@linux_only
def test_no_download_outlives_a_command_that_is_killed():
    mark = Path("spinning").absolute()
    write("down.zip", zipped({"a.py": BOT, "b.py": (
        f"open({str(mark)!r}, 'w')\nwhile True: pass")}))
    with start("check", "down.zip", "--time", 99) as run:
        wait_until(mark.exists)
        assert list(Path("../temp").rglob("a.py"))
        os.killpg(run.pid, signal.SIGKILL)
    wait_until(lambda: not os.listdir("../temp"))
