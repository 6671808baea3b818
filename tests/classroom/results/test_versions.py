"""A result belongs to the code that played."""

import json
import os
import venv
from pathlib import Path

import pytest

from rps import Player
from rps.bots.runner.digests import PART_OF_PLAY
from tests.classroom.helpers import SANDBOXES, run_tournament
from tests.helpers import (
    ROOT,
    SHORT_CLOCK,
    bot,
    needs,
    rps,
    start,
    use_a_copy_of_rps,
    wait_until,
    write,
)
from tests.samples import SPEAKER

pytestmark = pytest.mark.slow

QUICK = {"rounds": 3, "matches": 2, "seed": 1, "out": "out", "jobs": 1}
CAT = "type" if os.name == "nt" else "cat"
JOURNAL = Path("out/matches.jsonl")
# A bot's move(), and the file that decides it.
DEPENDENCIES = {
    "data file": ("return (Path(__file__).parent / 'a' / 'b').read_text()",
                  "a/b"),
    "relative name": ("return open('book.txt').read()", "book.txt"),
    "relative folder": ("return open('a/book').read()", "a/book"),
    "dynamic import": ("return __import__('pl' + 'an').MOVE", "plan.py"),
    "named like its folder": ("import s01; return s01.MOVE", "s01.py"),
    "one folder up": ("import shared; return shared.MOVE", "../shared.py"),
    "far away": ("return open(os.environ['HOME'] + '/m').read()", "~/m"),
    "read by a child": ((
        "self.read = self.rounds and self.read or "
        f"os.popen('{CAT} book.txt').read(); return self.read"), "book.txt"),
}


def score_of(who, **options):
    standings = run_tournament(who, against="rock", **{**QUICK, **options})
    return standings.rows[0].score


def players_since(count):
    return {tuple(json.loads(line)["players"])
            for line in JOURNAL.read_text().splitlines()[count:]}


def stored():
    return JOURNAL.read_text().count("\n")


def assert_follows(who, set_move, is_known=True):
    """A change is replayed, and so is all if what it read is not known."""
    for move, score in [("paper", 100), ("scissors", -100)]:
        set_move(move)
        assert score_of(who) == score
    count = stored()
    assert score_of(who) == -100 and (stored() == count) == is_known


@pytest.mark.parametrize("who", ["class", "class/s01/bot.py"])
@pytest.mark.parametrize("name", DEPENDENCIES)
def test_whatever_a_bot_reads_is_part_of_it(name, who):
    move, file = DEPENDENCIES[name]
    bot("class/s01/bot.py", move, top="from pathlib import Path")
    path = Path("class/s01", os.path.expanduser(file))
    has_read_outside = name == "far away" or "child" in name and who != "class"
    assert_follows(who, lambda move: write(
        path, f"MOVE = {move!r}" if path.suffix == ".py" else move),
        is_known=not has_read_outside)


@pytest.mark.parametrize(("move", "file"), [
    ("return 'rock' if not os.path.exists('x') else 'paper'", "x"),
    ("return 'paper' if os.listdir()[1:] else 'rock'", "x"),
    ("return 'paper' if __import__('glob').glob('*/*.x') else 'rock'",
     "a/b.x"),
    ("return 'paper' if util.find_spec('x') else 'rock'", "x.py")])
def test_a_file_that_was_looked_for_in_vain_counts_too(move, file):
    bot("in/bot.py", move, top="from importlib import util")
    assert score_of("in/bot.py") == 0
    write(f"in/{file}", "")
    assert score_of("in/bot.py") == 100


@needs("node")
@pytest.mark.parametrize(("move", "file", "text"), [
    ("require('fs').readFileSync('book', 'utf8')", "book", "{}"),
    ("require('./' + 'plan')", "plan.js", "module.exports = '{}'")])
@pytest.mark.parametrize("who", ["class", "cmd:node class/bot.js"])
def test_a_program_follows_the_files_beside_it(who, move, file, text):
    write("class/bot.js", SPEAKER % move)
    assert_follows(who, lambda move: write(f"class/{file}", text.format(move)),
                   is_known=who == "class")


@needs("node")
def test_a_program_that_is_named_alone_may_have_read_anything():
    book = Path("../home/book").absolute()
    write("in/bot.js", SPEAKER % (
        f"require('fs').readFileSync({str(book)!r}, 'utf8')"))
    assert_follows("in/bot.js", lambda move: write(book, move), False)


@pytest.mark.parametrize("sandbox", SANDBOXES)
def test_an_upgraded_package_is_noticed(sandbox):
    environment = Path("../env").absolute()
    venv.create(environment, symlinks=os.name != "nt")
    python = environment / ("Scripts" if os.name == "nt" else "bin") / "python"
    packages = next(environment.rglob("site-packages"))
    bot("class/a.py", "return plan.MOVE", top="import plan")
    code = ("from rps.tournament import *; print(run_tournament('class', "
            f"against='rock', sandbox={sandbox}, **{QUICK}))")
    for move, said in [("paper", " 100.0"), ("scissors", "-100.0"),
                       ("scissors", "Reused 2 stored matches")]:
        if "Reused" not in said:
            write(packages / "plan/__init__.py", f"MOVE = {move!r}")
        assert said in rps(command=[python, "-c", code])


@needs("node")
def test_in_a_flat_folder_a_late_or_corrected_bot_plays_only_its_own():
    write("class/shared/helper.py", "MOVE = 'paper'")
    bot("class/a.py", "return helper.MOVE", top="import helper")
    write("class/b.js", SPEAKER % "'rock'")
    write("class/c.js", "syntax error")
    bot("class/d.py", "return 'well'")
    run_tournament("class", **QUICK)
    for name, correct in [
            ("c.js", lambda: write("class/c.js", SPEAKER % "'paper'")),
            ("d", lambda: bot("class/d.py", "return 'rock'")),
            ("e/e", lambda: bot("class/e/e.py", "return 'rock'"))]:
        count = stored()
        correct()
        run_tournament("class", **QUICK)
        pairs = players_since(count)
        assert pairs and all(name in pair for pair in pairs)


def test_a_class_is_never_taken_for_an_earlier_one():
    for favourite, score in [("paper", 100), ("scissors", -100)]:
        class Bot(Player):
            def move(self, move=favourite):
                return move
        assert score_of(Bot) == score


def test_a_change_to_code_that_plays_no_part_replays_nothing(monkeypatch):
    use_a_copy_of_rps(monkeypatch)
    command = ("tournament", "cycle", "rock", "--rounds", 1, "--out", "out")
    rps(*command)
    for name in ("network/connection.py", "puzzle/daily.py",
                 "savefile/table.py"):
        write(f"rps/{name}", "# A comment.\n" + Path("rps", name).read_text())
    assert "Reused 10 stored matches" in rps(*command)
    assert all(Path("rps", part).exists() for part in PART_OF_PLAY)


def test_a_retuned_built_in_player_is_replayed(monkeypatch):
    use_a_copy_of_rps(monkeypatch)
    command = ("tournament", "cycle", "--against", "rock", "--rounds", 1,
               "--out", "out")
    assert " 0.0 to 0.0" in rps(*command)
    players = Path("rps/players.py")
    # Change the size too. Python keeps using its .pyc file after an edit of
    # the same size in the same second.
    write(players, players.read_text().replace(
        "_my_last, rulebook.moves[0]", "_my_last, rulebook.moves[0 + 1]"))
    assert "100.0 to 100.0" in rps(*command)


def test_a_bot_edited_during_a_run_is_scored_as_one_version():
    gate = write("../gate", "").absolute()
    bot("class/a.py", "return 'paper'")
    bot("field/gate.py", f"[time.sleep(0.01) for _ in iter(lambda: "
        f"os.access({str(gate)!r}, 0), False)]; return 'rock'")
    with start("tournament", "class", "--against", "cycle", "field", "--out",
               "out", "--rounds", 1, "--matches", 2, "--jobs", 1) as run:
        wait_until(lambda: JOURNAL.exists() and stored() > 1)
        bot("class/a.py", "return 'scissors'")
        gate.unlink()
        output = run.communicate()[0]
    assert " a     -100.0 " in output and "a changed during the" in output


def test_notes_by_a_bare_name_are_private_to_the_match():
    write("in/notes.txt", "")
    bot("in/bot.py", "n = open('notes.txt', 'a').write('x'); return "
        "'paper' if len(open('notes.txt').read()) <= self.rounds + 1 else 0")
    assert score_of("in/bot.py") == 100
    assert Path("in/notes.txt").read_text() == ""


def test_a_larger_time_resumes_and_replays_only_the_timeouts():
    bot("class/a.py", "return 'rock'")
    bot("class/slow.py", f"time.sleep({0.4 * SHORT_CLOCK} * (self.rounds < 3))"
        "; return 'paper'")
    whos, options = ["class", "cycle"], {**QUICK, "matches": 1}
    assert "timeout" in run_tournament(whos, time=SHORT_CLOCK,
                                       **options).rows[-1].fault
    count = stored()
    assert run_tournament(whos, time=60, **options).rows[0].name == "slow"
    assert players_since(count) == {("a", "slow"), ("cycle", "slow")}
    with pytest.raises(ValueError, match="--time was 60, and is now"):
        run_tournament(whos, time=SHORT_CLOCK, **options)


@pytest.mark.parametrize("move", ["os.environ['PLAN']", "os.getenv('PLAN')",
                                  "dict(os.environ)['PLAN']"])
def test_a_bot_that_reads_a_variable_is_always_replayed(move, monkeypatch):
    bot("in/bot.py", f"return {move}")
    for plan, score in [("paper", "100.00"), ("scissors", "-100.00")]:
        monkeypatch.setenv("PLAN", plan)
        rps("tournament", "in/bot.py", "--against", "rock", "--out", "out",
            "--rounds", 3)
        assert f",bot,{score}," in Path("out/standings.csv").read_text()


@pytest.mark.parametrize(("line", "is_reused"), [
    ("os.environ['QUIET'] = '1'", True), ("os.getenv('DEBUG')", False)])
def test_a_variable_is_no_chance_and_setting_one_is_no_read(line, is_reused):
    bot("in/bot.py", "return 'paper'", top=line)
    assert run_tournament("in/bot.py", against="rock",
                          **QUICK).rows[0].low == 100
    count = stored()
    assert score_of("in/bot.py") == 100 and (stored() == count) == is_reused


def test_every_part_of_rps_that_is_hashed_exists():
    assert [part for part in PART_OF_PLAY
            if not (ROOT / "rps" / part).exists()] == []
