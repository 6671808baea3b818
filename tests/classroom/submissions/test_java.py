import os
import shutil
from pathlib import Path

import pytest

from tests.classroom.helpers import SANDBOXES, run_tournament
from tests.helpers import needs, nim_faults, rps, windows_lacks, write, zipped
from tests.samples import LEGAL, lab_player

pytestmark = [pytest.mark.slow, needs("java")]

TEACHERS = {
    "Row": "public enum Row { BOTTOM, MIDDLE, TOP }",
    "Player": "public interface Player { Move makeMove(int a, int b, int c); "
              "String getName(); }",
    "Move": "public class Move { int hash = 1; private final int howMany;"
            " final Row which; "
            "public Move(Row r, int n) { if (n < 0) throw new Error(); "
            "which = r; howMany = n; } public int sticks() { return howMany; "
            "} }"}


def test_each_students_fault_is_their_own():
    bodies = {
        "loud": 'System.out.println("0 9"); ' + LEGAL,
        "thrower": "return new ArrayList<Move>().get(0);",
        "nothing": "return null;", "typo": "return new Move(Row.TOP, 1)",
        "greedy": "if (top < 9) return new Move(Row.TOP, 9);\n" + LEGAL,
        "lost": "return Helper.best();", "deep": "return makeMove(0, 0, 0);",
        "leaves": "System.exit(0); return null;",
        "asks": "new Scanner(System.in).next(); " + LEGAL}
    write("lab.zip", zipped({
        f"Lab_{user}_attempt_2026-09-03-14-20-00_P.java": lab_player("P", body)
        for user, body in bodies.items()}))
    found = nim_faults("lab.zip")
    assert found.pop("loud") is None
    assert all("(P.java, line 5, " in fault for fault in found.values()), found
    for user, words in [
            ("thrower", "IndexOutOfBounds"), ("nothing", "returned null"),
            ("typo", "';' expected"), ("greedy", "took 9 from TOP"),
            ("lost", "submit its file too"), ("deep", "StackOverflow"),
            ("leaves", "System.exit"), ("asks", "NoSuchElement")]:
        assert words in found[user]


def test_the_teachers_classes_are_used_whatever_their_accessors():
    for name, text in TEACHERS.items():
        write(f"lab/{name}.java", f"package nim; {text}")
    write("lab/A.java",
          lab_player("A", "new Move(Row.TOP, 1).sticks(); " + LEGAL))
    write("lab/B.java", lab_player("B", "return new Move(Row.TOP, -1);"))
    write("lab/C-1.java", lab_player("C", package="").encode("utf-16"))
    write("lab/D.java", "package nim; class D extends A {}")
    write("lab/E/E.java", lab_player("E", "return new Move(Row.TOP, 99);"))
    write("lab/E/Move.java", "package nim; public class Move { Row r; int n = "
          "1; public Move(Row r, int n) { this.r = r; } }")
    write("lab/F.java", lab_player("F", "return 1;"))
    write("lab/G.java", lab_player("G", "new F(); " + LEGAL))
    found = nim_faults("lab")
    assert "took 99" in found.pop("E") and "(F.java, line 5" in found.pop("F")
    for name in "DG":
        assert "No bot is given a classmate's files" in found.pop(name)
    assert "exception (B.java, line 5" in found.pop("B")
    assert found == dict.fromkeys(["A", "C-1"])
    assert len(os.listdir("lab")) == 10


def test_a_seed_repeats_a_lab_players_chance():
    write("A.java", lab_player("A", """
        List<Integer> counts = new ArrayList<>(List.of(1, 2, 3));
        Collections.shuffle(counts);
        return new Move(Row.TOP, Math.min(top, counts.get(0)
            + new Random().nextInt(3) + (int) (3 * Math.random())));"""))
    game = ("nim", "--player", "A.java", "--opponent", "random", "--rows",
            "300,0,0", "--seed")
    assert rps(*game, 1) == rps(*game, 1)
    assert "add --game nim" in rps("--opponent", "A.java", status=1)


def test_a_bot_of_several_files_in_packages_follows_its_siblings():
    rps("new", "Bot.java")
    starter = Path("Bot.java").read_text()
    write("class/s01/a/b/Bot.java", "package a.b; import a.c.Plan;"
          + starter.replace("MOVES.get((favourite + 1) % 3)", "Plan.MOVE"))
    write("class/s01/Old.java", "class Old { broken")
    for move, score in [("paper", 100), ("scissors", -100)]:
        write("class/s01/a/c/Plan.java", "package a.c; public class Plan { "
              f'public static String MOVE = "{move}"; }}')
        [row] = run_tournament("class", against="rock", rounds=2, matches=1,
                               out="out").rows
        assert (row.name, row.score) == ("s01/a/b/Bot.java", score)


@windows_lacks("sh, to stand in for java")
def test_java_compiles_once_for_a_whole_tournament(monkeypatch):
    log = Path("../log").absolute()
    spy = write("../bin/java", f'#!/bin/sh\necho "$@" >> {log}\n'
                f'exec {shutil.which("java")} "$@"\n')
    spy.chmod(0o755)
    monkeypatch.setenv("PATH", str(spy.parent.absolute()), os.pathsep)
    for name in "AB":
        write(f"lab/{name}.java", lab_player(name))
    options = {"game": "nim", "rounds": 2, "matches": 2, "out": "out"}
    assert run_tournament("lab", **options).rows[0].score == 50
    assert log.read_text().count("Builder.java") == 1
    stored = Path("out/matches.jsonl").read_text()
    run_tournament("lab", **options)
    assert Path("out/matches.jsonl").read_text() == stored


def test_a_class_with_make_move_is_a_lab_player_whatever_it_prints():
    write("A.java", lab_player("A", 'System.out.println("Ready"); ' + LEGAL))
    assert nim_faults("A.java", status=0) == {"A.java": None}


# Each leaves a mark in one match, and would fail if it met it in the next.
MARKS = {
    "Static": "seen++; } if (seen++ > 99) { return null;",
    "Property": 'if (System.setProperty("x", "") != null) return null;',
    "File": 'if (!new java.io.File("x").mkdir()) return null;',
    "Threads": "if (Thread.activeCount() > 1) return null; new Thread(() -> "
               "{ while (true) java.util.concurrent.locks.LockSupport.park(); "
               "}).start();"}


@pytest.mark.parametrize("sandbox", SANDBOXES)
def test_nothing_carries_over_from_one_match_to_the_next(sandbox):
    for name, mark in MARKS.items():
        write(f"lab/{name}.java", lab_player(
            name, f"if (!begun) {{ begun = true; {mark} }} {LEGAL} }} "
            "static boolean begun; static int seen; { "))
    write("lab/Dice.java", lab_player(
        "Dice", "if (top > 1 && Math.random() < 0.5) "
        "return new Move(Row.TOP, 2); " + LEGAL))
    one, two = (run_tournament("lab", game="nim", against="random", rounds=6,
                               matches=3, seed=1, jobs=jobs, sandbox=sandbox)
                for jobs in (1, 15))
    assert one.rows == two.rows and len(one.ranked) == 5


def test_a_student_with_another_interface_fails_and_is_told_why():
    write("lab/A.java", lab_player("A"))
    write("lab/Helper.java", "package nim; class Helper { static int n; }")
    write("lab/B.java", lab_player("B", "Helper.n++; " + LEGAL))
    write("lab/c/Player.java", "abstract class Player { abstract int go(); }")
    write("lab/c/Main.java", "class Main extends Player { int go() { return "
          "0; } public static void main(String[] a) { System.out.println(0); "
          "} }")
    found = nim_faults("lab")
    assert found["A"] is None and "shared/" in found["B"]
    assert "no class speaks the line protocol" in found["c"]


def test_a_folder_of_java_may_be_one_bots_project():
    write("mine/A.java", lab_player("A", "Helper.n++; " + LEGAL))
    write("mine/Helper.java", "package nim; class Helper { static int n; }")
    assert nim_faults("mine", status=0) == {"A": None}
