"""Writing a class in each platform's layout, and grading it."""

from rps.classroom.submissions.roster import gather
from tests.classroom.helpers import CLASSIC, run_tournament
from tests.helpers import grades, write
from tests.samples import SPEAKER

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
