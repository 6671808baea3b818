import json
import os
import signal
from pathlib import Path
from zipfile import ZIP_STORED

import pytest

from rps.classroom.submissions import workspace
from rps.classroom.submissions.roster import gather
from tests.classroom.helpers import (
    CLASSIC,
    fault_of,
    moves_of,
    needs_a_sandbox,
    run_tournament,
)
from tests.helpers import (
    bot,
    grades,
    linux_only,
    needs,
    rps,
    start,
    wait_until,
    windows_lacks,
    write,
    zipped,
)
from tests.samples import SPEAKER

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
        "MOVE = 'P'",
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
        BOARD.format("a_1", 15, ".txt"): "", "shared/helper.py": "MOVE = 'P'",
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


@pytest.mark.slow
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
    assert {each.name for each in roster.entrants} == set(expected)
    for each in roster.entrants:
        if expected[each.name] is None:
            assert each.student is None
            continue
        id_, is_late, cause = expected[each.name]
        assert (each.student.id, each.is_late) == (id_, is_late)
        assert cause in each.fault.cause if cause else each.fault is None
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


@pytest.mark.slow
def test_a_zip_plays_resumes_and_leaves_nothing_behind():
    write("down.zip", zipped({"a.py": BOT, "b.zip": zipped({"x.py": BOT})}))
    command = ("tournament", "down.zip", "--rounds", 5, "--out", "out")
    assert "b/x" in rps(*command)
    stored = Path("out/matches.jsonl").read_bytes()
    rps(*command)
    assert Path("out/matches.jsonl").read_bytes() == stored
    assert not os.listdir("../temp")


@pytest.mark.slow
@pytest.mark.parametrize("name", ["../../out.py", "..\\..\\out.py",
                                  "{}/out.py"])
def test_an_archive_cannot_write_outside_its_scratch_folder(name):
    inner = zipped({name.format(Path.cwd()): BOT})
    write("down.zip", zipped({"a.py": BOT, "b.zip": inner}))
    roster = gather(["down.zip"], (), CLASSIC)
    assert [bot.fault for bot in roster.bots if bot.name == "a"] == [None]
    scratch = roster.bots[0].submission.keeps_alive.path
    assert all(path.is_relative_to(scratch) and "submission" in path.parts
               for place in (Path.cwd().parent, scratch)
               for path in place.rglob("out.py"))
    assert len(roster.bots) == 2


def test_the_limits(monkeypatch):
    monkeypatch.setattr(workspace, "MAX_UNPACKED_BYTES", 10**6)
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
        "%%bash\nno python", "%%time\nM = '''\n!P'''",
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
        # Unlike rglob, this can bear a bot's copy being removed meanwhile.
        assert any("a.py" in files for _, _, files in os.walk("../temp"))
        os.killpg(run.pid, signal.SIGKILL)
    wait_until(lambda: not os.listdir("../temp"))


def students_of(files, platform=""):
    for name, content in files.items():
        write(f"down/{name}", content)
    roster = gather(["down"], (), CLASSIC._replace(platform=platform))
    return {bot.name: bot.student and (*bot.student[:2], bot.fault)
            for bot in roster.entrants}


def test_canvas_names_in_any_script_and_ids_of_any_length():
    uuid = "3f2b8c1e-7a4d-4e6f-9b0a-5c1d2e3f4a5b"
    assert students_of({
        "छात्रसी_7_12_bot.py": BOT, "team1_102_5002_bot.py": BOT,
        "group_2_103_5003_bot.py": USES_HELPER,
        f"group_2_103_5004_helper-{uuid}.py": "MOVE = 'P'",
        "two_104_5005_bot.py": BOT, "two_104_5006_bot-2.py": BOT}) == {
        "छात्रसी/bot": ("छात्रसी", "7", None),
        "team1/bot": ("team1", "102", None),
        "group_2/bot": ("group_2", "103", None),
        "two/bot": ("two", "104", None), "two/bot-2": ("two", "104", None)}


def test_moodles_default_group_has_no_id():
    found = students_of({"Default group_assignsubmission_file_/bot.py": BOT})
    assert found == {"Default group/bot": ("Default group", "", None)}


@pytest.mark.slow
def test_blackboards_receipt_names_the_student():
    for user in ("s_one", "s_two"):
        write("down/" + BOARD.format(user, 10, "_bot.py"), BOT)
    write("down/" + BOARD.format("s_one", 10, ".txt"), "Name: A B (s_one)\r\n")
    run_tournament("down", rounds=1, matches=1, out="out")
    assert sorted(os.listdir("out/feedback")) == ["s_one.txt", "s_two.txt"]
    for file in ("feedback/s_one.txt", "report.html"):
        assert "A B (s_one)" in Path("out", file).read_text()
    assert [row["full_name"] for row in grades()] == ["A B", ""]


@pytest.mark.slow
def test_most_entries_must_fit_a_platform_unless_it_is_named():
    files = {"a.py": BOT, "b.py": BOT, "C_1_assignsubmission_file_x.py": BOT}
    assert all(students_of(files).values())
    assert students_of(files, "moodle") == {"C/x": ("C", "1", None),
                                            "a": None, "b": None}
    assert "--platform none" in rps("check", "down", "--platform", "canvas",
                                    status=1)
    os.remove("down/a.py")
    os.remove("down/b.py")
    assert list(students_of({})) == ["C/x"] != list(students_of({}, "none"))


def test_a_zip_in_a_students_folder_is_opened_unless_it_is_a_bots_data():
    assert students_of({
        "a/work.zip": zipped({"bot.py": BOT}), "b/lib.zip": zipped({
            "helper.py": "MOVE = 'P'"}),
        "b/bot.py": "import sys; sys.path.append('lib.zip')\n" + USES_HELPER}
    ) == {"a/work/bot": ("a", "", None), "b/bot": ("b", "", None)}
    assert os.listdir("down/a") == ["work.zip"]


def with_header(data, offset, value):
    """Change a field of a zip's only entry, in both places that it stands."""
    data = bytearray(data)
    data[offset:offset + 2] = value.to_bytes(2, "little")
    offset += data.index(b"PK\1\2") + 2
    data[offset:offset + 2] = value.to_bytes(2, "little")
    return bytes(data)


@windows_lacks("zips that are made on Unix")
def test_a_zip_from_a_mac_keeps_its_names():
    write("down.zip", with_header(zipped({"e\u0301学/bot.py": BOT}), 6, 0))
    assert gather(["down.zip"], (), CLASSIC).bots[0].name == "é学/bot"


@pytest.mark.slow
@pytest.mark.parametrize(("offset", "value", "words"), [
    (6, 1, "locked with a password"), (8, 9, "method that Python cannot")])
def test_a_zip_that_cannot_be_read_says_why(offset, value, words):
    write("down.zip", with_header(zipped({"a.py": BOT}), offset, value))
    assert words in rps("check", "down.zip", status=1)


@pytest.mark.slow
@pytest.mark.parametrize("cell", [
    "pip install numpy", "ls", "?len", "len??", "%time M = 'P'",
    "M = %time 'P'", "time M = 'P'", "names = !touch ~/ran\nlist(names)",
    "display(M)", "get_ipython().system('touch ~/ran')",
    "  x = 1\n  if x:\n      M = 'P'", "%matplotlib inline", "env = 1",
    "%%writefile a/book.txt\nnot Python", "%%writefile ../../ran\nx",
    "%%writefile .\nx"])
def test_a_notebook_plays_with_what_jupyter_runs(cell):
    write("bot.ipynb", notebook(f"M = '{'R' if 'M =' in cell else 'P'}'", cell,
                                "def player(last): return M"))
    assert moves_of("bot.ipynb", 1) == ["paper"]
    assert not list(Path("..").rglob("ran"))


@pytest.mark.parametrize("cell", ["%run other.py", "%%cython\nx = 1"])
def test_what_cannot_be_followed_is_named_with_its_cell(cell):
    fault = fault_of(write("bot.ipynb", notebook("x = 1", cell, BOT)))
    assert "cell 2, line 1" in fault.where and cell.split()[0] in fault.cause


@pytest.mark.slow
def test_the_files_that_a_notebook_writes_are_its_entries():
    agent = "def agent(observation, configuration): return {}"
    found = students_of({"b.py": BOT, "a.ipynb": notebook(
        "%%writefile book.txt\n1", "%%writefile util.py\nN = 2",
        "%%writefile /kaggle/one.py\n" + agent.format("int(open('book.txt')"),
        "%%writefile -a one.py\n.read())",
        "%%writefile two.py\nimport util\n" + agent.format("util.N"),
        "import not_installed")})
    assert found == {"a.ipynb:one.py": ("a", "", None), "b": ("b", "", None),
                     "a.ipynb:two.py": ("a", "", None)}
    assert moves_of("down/a.ipynb:one.py", 1) == ["paper"]
    assert moves_of("down/a.ipynb:two.py", 1) == ["scissors"]


def test_a_notebook_may_build_on_a_file_that_it_writes():
    write("bot.ipynb", notebook(
        "%%writefile base.py\nclass Player:\n def move(self): return 'rock'",
        "%env MOVE=paper", "import os, base\nclass Bot(base.Player):\n"
        "    def move(self): return os.environ['MOVE']"))
    assert moves_of("bot.ipynb", 1) == ["paper"]


@pytest.mark.slow
def test_a_late_submission_counts_as_its_students():
    for name in ("down/aa_1_11_bot.py", "down/bb_2_text.html",
                 "down/shared_3_13_bot.py", "down/late/aa.py",
                 "down/late/bb.py"):
        write(name, BOT)
    run_tournament("down", rounds=1, matches=1, out="out")
    rows = Path("out/students.csv").read_text().splitlines()[1:]
    assert [[*row.split(",")[:2], row.split(",")[4]] for row in rows] == [
        ["aa", "1", "1"], ["bb", "2", "1"], ["shared", "3", "1"]]


@needs_a_sandbox
def test_a_folder_that_is_copied_for_its_zip_follows_no_link_and_lists_all():
    source = bot("class/ann/bot.py", "return 'paper'")
    write("class/bo.zip", zipped({"bot.py": source.read_bytes()}))
    write("class/cy/old.zip", zipped({"notes.txt": ""}))
    Path("class/cy/bot.py").symlink_to(source.absolute())
    Path("class/di").symlink_to(bot("far/bot.py", "0").parent.absolute())
    Path("class/ed.py").symlink_to(source.absolute())
    Path("class/README.md").symlink_to(write("README.md", "").absolute())
    faults = {each.student.name: each.fault
              for each in gather(["class"], (), CLASSIC._replace(
                  sandbox=True)).entrants}
    assert set(faults) == {"ann", "bo", "cy", "di", "ed"}
    assert not faults["ann"] and not faults["bo"]
    assert faults["cy"].kind == "no bot" and "link" in faults["di"].cause


def test_a_lone_starter_is_named_and_late_work_may_differ_in_case():
    bot("class/shared/bot.py", "return 'rock'")
    bot("class/ann_101_901_bot.py", "return 'rock'")
    bot("class/bo_102_902_bot.py", "return 'paper'")
    bot("class/late/Bo.py", "return 'rock'")
    roster = gather(["class"], (), CLASSIC)
    assert {each.student.id for each in roster.entrants} == {"101", "102"}
    [(name, warning)] = roster.warnings()
    assert name == "ann/bot" and "the starter file, unchanged" in warning


def damaged(data, text):
    """Spoil the bytes of one member of a zip that is not compressed."""
    return data.replace(text.encode(), text[::-1].encode())


def stored(files):
    return zipped(files, ZIP_STORED)


@pytest.mark.slow
@pytest.mark.parametrize("files", [
    {"aa_1_11_bot.py": BOT, "bb_2_12_bot.py": BOT + "# spoilt"},
    {"aa_1_11_bot.py": BOT, "bb_2_12_bot.py": BOT, "bb_2_13_a.txt": "spoilt"},
    {"aa_1_11_bot.py": BOT, "bb_2_12_a.zip": stored({"bot.py": "# spoilt"})},
    {"aa.py": BOT, "bb/bot.py": USES_HELPER, "bb/helper.py": "# spoilt"},
    {"aa.py": BOT, "bb/a": "", "bb/a/bot.py": BOT},
    {"A_1_assignsubmission_file/bot.py": BOT,
     "bb_2_assignsubmission_file/bot.py": "# spoilt"}])
def test_a_damaged_entry_fails_only_its_student(files):
    write("down.zip", damaged(stored(files), "spoilt"))
    works, fails = sorted(gather(["down.zip"], (), CLASSIC).entrants,
                          key=lambda each: each.name)
    assert works.fault is None and fails.student.name == "bb"
    assert fails.fault.kind == "unreadable" and "damaged" in fails.fault.cause


def test_a_damaged_shared_file_is_no_students_fault():
    write("down.zip", damaged(stored({
        "a.py": BOT, "b.py": BOT, "shared/kit.py": "spoilt"}), "spoilt"))
    assert "shared/kit.py, which cannot" in rps("check", "down.zip", status=1)


def test_a_name_that_is_too_long_for_a_file_still_plays():
    write("down.zip", zipped({"aa_1_11_bot.py": BOT,
                              f"bb_2_12_{'学' * 99}.py": BOT}))
    assert [(each.student.name, each.fault) for each in gather(
        ["down.zip"], (), CLASSIC).entrants] == [("aa", None), ("bb", None)]


@pytest.mark.slow
@pytest.mark.parametrize("tools", [
    ["venv/pyvenv.cfg", "venv/lib/{}.py"], ["pyvenv.cfg", "Lib/{}.py"],
    ["env/bin/activate", "env/lib/{}.py"], ["e/conda-meta/{}", "e/x/{}.py"],
    [".git/objects/{}"], ["__MACOSX/{}"], ["node_modules/a/{}.js"]])
def test_a_tools_folder_is_not_unpacked_and_counts_against_no_limit(
        tools, monkeypatch):
    monkeypatch.setattr(workspace, "MAX_CLASS_FILES", 100)
    work = {"bot.py": BOT, **{name.format(number): BOT for name in tools
                              for number in range(200)}}
    write("down.zip", zipped({
        **{f"s{number}.zip": zipped(work) for number in range(12)},
        **{f"t/{name}": text for name, text in work.items()}}))
    bots = gather(["down.zip"], (), CLASSIC).entrants
    assert [each.fault for each in bots] == [None] * 13
    assert not list(bots[0].submission.keeps_alive.path.rglob("7*"))[1:]


@needs("node")
def test_a_bot_in_javascript_keeps_its_packages():
    write("down.zip", zipped({
        "a/bot.js": SPEAKER % "require('plan')",
        "a/node_modules/plan/index.js": "module.exports = 'paper'"}))
    assert moves_of("down.zip", 1) == ["paper"]


def test_many_large_zips_stop_the_run_and_fail_no_student(monkeypatch):
    monkeypatch.setattr(workspace, "MAX_UNPACKED_BYTES", 10**6)
    work = zipped({"bot.py": BOT, "data": bytes(95_000)})
    write("down.zip", zipped({f"s{n}.zip": work for n in range(12)}))
    with pytest.raises(ValueError, match="down.zip is past the limit"):
        gather(["down.zip"], (), CLASSIC)


@pytest.mark.slow
@pytest.mark.parametrize("pattern", [
    "{}_{}_assignsubmission_file/bot.py", "{}/bot.py", "{}.py"])
def test_a_students_name_need_not_be_a_folders(pattern):
    names = ["A B Jr.", "con", "NUL", "what?", "x "]
    write("down.zip", zipped({pattern.format(name, number): BOT
                              for number, name in enumerate(names)}))
    run_tournament("down.zip", against="rock", rounds=1, matches=1, out="out")
    assert {row["student"]: row["score"] for row in grades()} == dict.fromkeys(
        names, "100.00")
    assert len(os.listdir("out/feedback")) == len(names)


def test_canvas_numbers_a_file_before_both_endings_and_may_name_no_group():
    assert students_of({
        "aa_101_5001_bot.py": "open('moves.txt.gz')\n" + BOT,
        "aa_101_5002_moves-1.txt.gz": "", "_102_5003_bot.py": BOT,
        "_LATE_103_5004_bot.py": BOT}) == {
        "aa/bot": ("aa", "101", None),
        "group_102/bot": ("group_102", "102", None),
        "group_103/bot": ("group_103", "103", None)}
