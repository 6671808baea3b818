"""What check finds, and where that is shown."""

import json
import re
from pathlib import Path
from textwrap import dedent

import pytest

from rps.bots.games.basic_players import BASIC_PLAYERS
from tests.classroom.helpers import run_tournament
from tests.helpers import bot, grades, needs, rps, write

pytestmark = pytest.mark.slow

FOUR = dedent("""
    import random
    MOVES = ["rock", "paper", "scissors"]
    class Player:
        last, place = "rock", 0
        def move(self): return "rock"
    class Dice(Player):
        def move(self): return random.choice(MOVES)
    class Mirror(Player):
        def move(self): return self.last
        def learn(self, mine, theirs): self.last = theirs
    class Wheel(Player):
        def move(self): return MOVES[self.place % 3]
        def learn(self, mine, theirs): self.place += 1
""")
STUCK = FOUR.replace("+= 1", "= 1")


def feedback(student):
    return Path(f"out/feedback/{student}.txt").read_text()


def test_check_marks_the_four_players_by_behaviour():
    write("class/=a.py", FOUR)
    write("class/b.py", FOUR.replace("(MOVES)", "(MOVES[1:])")
          .replace("= theirs", "= mine"))
    write("class/c.py", FOUR.replace("+= 1", "-= 1"))
    base, _, heirs = FOUR.partition("class Dice")
    write("class/d/base.py", base)
    write("class/d/game.py", f"from base import *\nclass Dice{heirs}")
    write("class/e.py", "def (")
    said = rps("check", "class", "--out", "out", status=1).splitlines()
    assert said[-1].endswith("3 of 5 students have all four players, 1 with a "
                             "cycle that goes backwards.")
    whole = ["Player", "Dice", "Mirror", "Wheel"]
    assert {row["student"]: [row[each] for each in (
        "rock", "random", "reflect", "cycle")] for row in grades()} == {
        "'=a": whole, "b": ["Player", "", "", "Wheel"], "d": whole,
        "c": [*whole[:3], "Wheel (backwards)"], "e": [""] * 4}
    assert "never plays rock" in feedback("b") and "backwards" in feedback("c")
    assert "syntax error" in grades()[-1]["fault"] and "Cure" in feedback("e")


def test_a_checks_folder_keeps_edits_and_is_never_a_tournaments():
    for name in "ab":
        write(f"{name}.py", "class Bot:\n def move(self, rows): return "
              + ("0, 9" if name == "b" else "rows.index(max(rows)), 1"))
    command = ("check", ".", "--game", "nim", "--out", "out")
    assert "all four" not in rps(*command, status=1)
    write("out/feedback/a.txt", "Well done")
    Path("b.py").rename("c.py")
    assert "lacks b" in rps(*command, status=1)
    assert [(row["student"], row["passed"]) for row in grades()] == [
        ("a", "yes"), ("c", "no")]
    assert feedback("a-kept-1") == "Well done" and "Passed" in feedback("a")
    assert json.loads(rps("check", "a.py", *command[2:4], "--json", "--out",
                          "one"))[0]["passed"]
    assert "grades of a check" in rps("tournament", "--out", "out", status=1)
    run_tournament(["rock", "cycle"], matches=1, out="played")
    assert "grades of a tournament" in rps("check", "rock", "--out", "played",
                                           status=1)


def test_feedback_and_the_report_say_what_check_does():
    write("class/a.py", STUCK)
    write("class/b.py", STUCK)
    write("class/c.py", FOUR)
    checked = rps("check", "class")
    said = repr(run_tournament("class", rounds=2, matches=1, out="out"))
    report = Path("out/report.html").read_text()
    for text in (checked, feedback("a"), report):
        assert "stuck on one move in each match" in text
        assert "plays like reflect" in text and "plays like random" in text
    assert "3 students, 9 bots" in report and "stuck" not in feedback("c")
    for text in (checked, said):
        assert "a, b: their source files are identical" in text
    assert "identical" not in report + feedback("a")


def test_advice_against_a_habit_is_given_only_if_it_works():
    tutorial = (Path(__file__).parents[3] / "docs/bots.md").read_text("utf-8")
    write("second.py", tutorial.split("```python")[2].partition("```")[0])
    assert "copy your last move" not in rps("check", "second.py")
    bot("shy.py", "return random.choice(['paper', 'scissors'])")
    assert "would play scissors. One that did won by" in rps("check", "shy.py")


def test_another_interface_is_not_called_a_mistake():
    write("class/a.py", FOUR.replace("mine, theirs): self.l", "x): self.l"))
    write("class/b.py", FOUR)
    run_tournament("class", rounds=2, matches=1, out="out")
    assert "rps calls learn(my_move, their_move)" in feedback("a")
    assert "--adapter" in feedback("a") and "Mend" not in feedback("a")


LAB = """package nim; import java.util.*; import java.security.*; %s
    public class A implements Player {
        public String getName() { return "A"; }
        public Move makeMove(int top, int middle, int bottom) {
            int most = bottom > 0 ? bottom : middle > 0 ? middle : top;
            return new Move(bottom > 0 ? Row.BOTTOM : middle > 0 ? Row.MIDDLE
                            : Row.TOP, 1 + %s);
        } }"""


@needs("java")
def test_a_lab_player_reads_of_rows_as_it_names_them():
    said = rps("check", write("A.java", LAB % ("", 0)), "--game", "nim")
    assert "it played (Row.BOTTOM, 1), but (Row." in said


@needs("java")
def test_javas_generators_take_the_seed():
    local = "java.util.concurrent.ThreadLocalRandom"
    for number, parts in enumerate([
            (f"import {local};", "ThreadLocalRandom.current().nextInt(most)"),
            ("", f"{local}.current().nextInt(0, most)"),
            ("", "new SecureRandom().nextInt(most)"),
            ("", "new SplittableRandom().nextInt(most)"),
            ("import static java.lang.Math.*;", "(int) (random() * most)")]):
        write(f"class/{number}.java", LAB % parts)
    one, again, other = (run_tournament(
        "class", against="random", game="nim", rounds=200, matches=1,
        seed=seed).rows for seed in (1, 1, 2))
    assert one == again != other and not any(row.fault for row in one)


NAMED = (FOUR.replace("Dice", "RandomPlayer").replace("Wheel", "CyclePlayer")
         .replace("Mirror", "ReflectPlayer")
         + "class RockPlayer(Player): pass\n")


def marks():
    return {row["student"]: [row[each] for each in BASIC_PLAYERS]
            for row in grades()}


def test_a_class_that_is_named_for_a_column_is_judged_for_it_alone():
    write("class/right.py", NAMED)
    write("class/wrong.py", NAMED.replace("(MOVES)", "(MOVES[1:])").replace(
        "): pass", "):\n    def move(self): return 'paper'").replace(
        "MOVES[self.place % 3]", "random.choice(MOVES)").replace(
        "= theirs", "= mine"))
    write("class/broken.py", NAMED.replace("): pass", "):\n move = lambda: 0"))
    rps("check", "class", "--out", "out", status=1)
    right = ["RockPlayer", "RandomPlayer", "ReflectPlayer", "CyclePlayer"]
    assert marks() == {"right": right, "wrong": [""] * 4,
                       "broken": ["", *right[1:]]}
    for words in ["rock player, but it always plays paper",
                  "random player, but it never plays rock",
                  "reflect player, but it always plays rock. Does learn()",
                  "it plays like random. Does it record its last move"]:
        assert words in feedback("wrong")
    assert "stuck" not in feedback("right")
    assert "Warning" not in feedback("right")


def test_a_wrong_player_with_no_simple_fault_is_shown_its_moves():
    write("a.py", NAMED.replace("place += 1", "place += theirs != 'rock'"))
    assert re.search(r"cycle player, but it answered (\w+, ){5}\w+ with rock",
                     rps("check", "a.py:CyclePlayer"))


def test_only_a_result_that_chance_could_sway_may_be_luck():
    rows = {line.split()[0]: line for line in rps(
        "check", bot("a.py", "return 'rock'")).splitlines() if line}
    assert rows["cycle"].split() == ["cycle", "333", "333", "334"]
    assert rows["random"].endswith("could be luck")
    bot("b.py", "return random.choice(['rock'])")
    assert re.search("cycle .* could be luck", rps("check", "b.py"))


def test_a_class_is_coached_only_on_its_own_strategies():
    write("class/a.py", NAMED)
    bot("class/b.py", "return random.choice(['paper', 'scissors'])")
    rps("check", "class", "--out", "out", "--jobs", 1)
    assert "adaptive" in feedback("b") and "adaptive" not in feedback("a")
    assert all(each["result"] for each in json.loads(
        rps("check", "class", "--json")))
    assert "from 1 to 256" in rps("check", "class", "--jobs", 999, status=2)


def test_a_nim_bot_that_does_not_pass_has_its_cause_in_the_grades():
    write("class/a.py", "class Bot:\n def move(self, rows): return "
          "(0, 9) if rows == (3, 5, 7) else (rows.index(max(rows)), 1)")
    run_tournament("class", against="random", game="nim", rows=[(1, 2)],
                   rounds=2, matches=1, out="out")
    [row] = grades()
    assert (row["passed"], row["rank"]) == ("no", "1")
    assert "illegal move" in row["fault"]


def test_a_broken_field_leaves_the_grades_as_they_were():
    bot("class/a.py", "return 'paper'")
    bot("class/b.py", "return 'rock'")
    options = {"against": "mine.py", "rounds": 2, "matches": 1, "out": "out"}
    bot("mine.py", "return 'rock'")
    run_tournament("class", **options)
    before = grades()
    bot("mine.py", "return 1 / 0")
    with pytest.raises(ValueError, match="ZeroDivisionError"):
        run_tournament("class", **options)
    assert grades() == before and before[0]["score"] == "100.00"
