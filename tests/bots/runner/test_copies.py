"""A bot runs as it would under plain Python, in a copy of its own files."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from tests.classroom.helpers import SANDBOXES, run_tournament
from tests.helpers import bot, linux_only, needs, rps, write, zipped
from tests.samples import SPEAKER

pytestmark = pytest.mark.slow

# What each bot does to move, and its other files.
SPREAD = {
    "helper imports bot": ("import helper; return helper.pick()", {
        "helper.py": "import bot\ndef pick():\n"
                     "    return 'paper' if bot.COUNT else 'rock'"}),
    "hides a module": ("import statistics; return statistics.MOVE", {
        "statistics.py": "MOVE = 'paper'"}),
    "hides a loaded module": ("import json; return json.MOVE", {
        "json.py": "MOVE = 'paper'"}),
    "first on the path": ("return open(sys.path[0] + '/a').read()", {
        "a": "paper"}),
    "own name": ("return 'paper' if __name__ == 'bot' else 'rock'", {}),
    "pickles itself": (("import pickle; pickle.loads(pickle.dumps(self)); "
                       "return 'paper'"), {}),
    "runs a file": ("import runpy; return runpy.run_path('plan.py')['MOVE']", {
        "plan.py": "MOVE = 'paper'"}),
    "imports a zip": (("sys.path.append('lib.egg'); import plan; "
                      "return plan.MOVE"), {
                          "lib.egg": zipped({"plan.py": "MOVE = 'paper'"})}),
    "empty folder": ("open('logs/a', 'w'); return 'paper'", {"logs/": ""}),
    "dot folder": (("open('.data/a', 'a').write('x'); return 'paper' if len("
                   "open('.data/a').read()) < 4 else 'rock'"),
                   {".data/a": ""}),
    "large model": (("was = os.path.getsize('model'); open('model', 'w'); "
                    "return 'paper' if was else 'rock'"), {
                        "model": bytes(17 * 2**20)}),
    "many files": (("was = len(os.listdir('many')); os.remove(f'many/{was}'); "
                   "return ['rock', 'paper'][was % 2]"), {
                       f"many/{number}": "" for number in range(1, 302)}),
    "beside its source": ("open(__file__, 'a').write('#'); return 'paper'", {})
}
PLAIN = """
import bot
player, moves = bot.Bot(), []
for _ in range(6):
    moves.append(player.move())
    player.learn(moves[-1], "rock")
print(moves.count("paper"))
"""


def contents(folder):
    return {path: path.is_file() and path.read_bytes()
            for path in Path(folder).rglob("*")}


@pytest.mark.parametrize("sandbox", SANDBOXES)
@pytest.mark.parametrize("is_alone", [False, True])
def test_bots_move_as_in_plain_python_and_change_no_original(is_alone,
                                                             sandbox):
    for name, (move, files) in SPREAD.items():
        write(f"class/{name}/bot.py", f"""
            import os, sys
            COUNT = 0
            class Bot:
                def move(self):
                    {move}
                def learn(self, mine, theirs):
                    global COUNT
                    COUNT += 1
        """)
        for file, content in files.items():
            if file.endswith("/"):
                os.mkdir(f"class/{name}/{file}")
            else:
                write(f"class/{name}/{file}", content)
    write("plain.py", "import os, sys\nsys.path[0] = os.getcwd()" + PLAIN)
    before = contents("class")
    standings = run_tournament(
        [f"class/{name}/bot.py" for name in SPREAD] if is_alone else "class",
        against="rock", rounds=6, matches=2, sandbox=sandbox)
    assert contents("class") == before
    assert {row.name.partition("/")[0]: row.fault or row.wins
            for row in standings.rows} == {
        name: 2 * int(subprocess.check_output(
            [sys.executable, "../../plain.py"], cwd=f"class/{name}"))
        for name in SPREAD}


@pytest.mark.parametrize("who", ["class", "class/random.py", "class/a.py"])
def test_a_bot_called_random_py_hides_nothing(who):
    for name in ("random", "a"):
        bot(f"class/{name}.py", "return random.choice(['paper'])")
    standings = run_tournament(who, against="rock", rounds=1, matches=1)
    assert {row.score for row in standings.rows} == {100}


@pytest.mark.parametrize("sandbox", SANDBOXES)
def test_a_submission_may_have_256_mib(sandbox):
    for name, size in [("fits", 2**28 - 999), ("over", 2**28)]:
        bot(f"class/{name}/bot.py", "return open('model').read(5)")
        os.truncate(write(f"class/{name}/model", "paper"), size)
    fits, over = run_tournament("class", against="rock", rounds=1, matches=1,
                                sandbox=sandbox).rows
    assert fits.score == 100 and "over the limit of 256 MiB" in over.fault


def test_in_a_huge_folder_a_bot_gets_what_it_names_and_is_told_so():
    os.truncate(write("downloads/film.mp4", ""), 2**29)
    os.truncate(write("downloads/model", "paper"), 2**25)
    write("downloads/scores.csv", "mine")
    bot("downloads/bot.py", "open('scores.csv', 'w'); "
        "return open('model').read(5)")
    standings = run_tournament("downloads/bot.py", against="rock", rounds=1,
                               matches=1)
    assert standings.rows[0].score == 100
    assert "leaves out film.mp4." in repr(standings)
    assert Path("downloads/scores.csv").read_text() == "mine"


@pytest.mark.parametrize("sandbox", SANDBOXES)
def test_of_the_teachers_data_a_bot_is_given_only_what_is_in_shared(sandbox):
    write("class/marks.csv", "paper")
    write("class/shared/book.txt", "paper")
    for name in ("flat", "deep/src/bot"):
        bot(f"class/{name}.py", "return open('book.txt').read()")
    bot("class/spy.py", "return open('marks.csv').read()")
    *honest, spy = run_tournament("class", against="rock", rounds=1,
                                  matches=1, sandbox=sandbox).rows
    assert [row.score for row in honest] == [100, 100]
    assert "marks.csv" in spy.fault and "shared/" in spy.fault


@pytest.mark.parametrize("sandbox", SANDBOXES)
def test_a_folder_with_one_bot_is_all_its_own(sandbox):
    write("mine/data/book", "paper")
    bot("mine/bot.py", "return open('data/book').read()")
    assert run_tournament("mine", against="rock", rounds=1, matches=1,
                          sandbox=sandbox).rows[0].score == 100


@needs("node")
def test_a_fault_does_not_name_the_copy():
    write("in/bot.js", "require('fs').readFileSync(__dirname + '/book')")
    output = rps("check", "in/bot.js", status=1)
    assert "book'" in output and "rps-" not in output


@linux_only
@needs("node")
@pytest.mark.parametrize("sandbox", SANDBOXES)
def test_a_bot_from_windows_is_told_how_its_file_differs(sandbox):
    case, slashes, folder = "letter case", "in place of /", "another folder"
    slips = {
        "open('Move.txt')": ("move.txt", case),
        r"open('data\\move.txt')": ("data/move.txt", slashes),
        r"open('Data\\Move.txt')": ("data/move.txt", case, slashes),
        r"open('C:\\me\\move.txt')": ("move.txt", folder),
        "open('move.txt')": ("data/move.txt", folder),
        "open(os.path.abspath('A.TXT'))": ("a.txt", case),
        "open('Logs/new', 'w')": ("logs/", case),
        "__import__('numpy').loadtxt('A.txt')": ("a.txt", case),
        "import plan": ("Plan.py", case), "import plan ": ("plan.PY", case),
        "import lib.plan": ("Lib/", case),
        "import Lib.Plan": ("Lib/plan.py", case),
        "require('./Plan')": ("plan.js", case),
        r"require('fs').readFileSync('a\\b')": ("a/b", slashes)}
    for number, (line, (file, *_)) in enumerate(slips.items()):
        write(f"class/{number}/{file}{'x' * file.endswith('/')}", "")
        if "require" in line:
            write(f"class/{number}/bot.js", SPEAKER % line)
        else:
            bot(f"class/{number}/bot.py", line)
    standings = run_tournament(["class", "cycle"], against="rock", rounds=1,
                               matches=1, sandbox=sandbox)
    assert len(standings.rows) == len(slips) + 1
    assert "Missing imports" not in repr(standings)
    for row in standings.rows[1:]:
        file, *words = [*slips.values()][int(row.name.partition("/")[0])]
        assert f"It has {file.rstrip('/')}," in row.fault
        assert [each for each in (case, slashes, folder)
                if each in row.fault] == words, row.fault
        assert "submit" not in row.fault.lower()
