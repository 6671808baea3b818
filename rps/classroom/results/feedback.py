"""Writing each student's feedback, which never shows a classmate's code."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from unicodedata import category, normalize

from rps.bots.faults import OTHER_INTERFACE, Fault
from rps.bots.folders import is_source
from rps.bots.runner.bot import Bot, Student
from rps.bots.runner.digests import digest
from rps.classroom.results.grades import Grade
from rps.classroom.results.standings import Standing, Standings, decimal
from rps.support.advice import command_line
from rps.support.text import counted, folded, one_line

FOLDER = "feedback"
# A character can take 4 bytes, and a file name is limited to 255 bytes.
MAX_STEM_CHARS = 50
WINDOWS_DEVICE = re.compile(r"con|prn|aux|nul|(com|lpt)\d", re.IGNORECASE)

# The advice for each kind of fault. The other kinds need none, because their
# messages already say what to do.
ADVICE_FOR_FAULT = {
    "exception": "Mend the line that is named above.",
    "illegal move": "Make every path through your code give a legal move.",
    "syntax error": "Mend the line that is named, and run the file once.",
    "timeout": "Look for a loop that never ends, or do less work each move.",
    "input": "Let only a human player reach input(): a bot has no keyboard.",
    "breakpoint": "Take out the line that stops for the debugger.",
    "no bot": "Submit the source of a strategy, in the shape asked for.",
    "memory": "Keep less from one move to the next.",
}


def feedback_files(texts: Mapping[Student, Iterable[str]],
                   classmates: Iterable[Student] = ()) -> dict[str, bytes]:
    """Return the contents of each student's feedback file, keyed by path.

    `texts` has the lines of each student's feedback. `classmates` lists the
    rest of the class, so that no new file overwrites a classmate's feedback.
    """
    everybody = list(dict.fromkeys([*texts, *classmates]))
    return {name: "".join(f"{one_line(line)}\n" for line in (
        f"Feedback for {student}", *lines)).encode()
        for name, (student, lines) in zip(feedback_names(everybody),
                                          texts.items())}


def tournament_feedback(standings: Standings,
                        grades: Sequence[Grade]) -> dict[str, bytes]:
    ranks = Counter(grade.best.rank for grade in grades if grade.best.rank)
    rows = {row.name: row for row in standings.everyone + standings.ranked}
    return feedback_files({grade.student: _text(grade, ranks, rows, standings)
                           for grade in grades})


def feedback_names(students: Sequence[Student]) -> list[str]:
    return [f"{FOLDER}/{stem}.txt" for stem in file_stems(students)]


def file_stems(students: Sequence[Student]) -> list[str]:
    """Return a file name, without its extension, for each student.

    The names are valid and distinct on every operating system.
    """
    def stem_of(name: str) -> str:
        # Keep letters (L), combining marks (M) and digits (N). Languages such
        # as Hindi need combining marks to spell a name.
        kept = "".join(each if category(each)[0] in "LMN" or each in "-_"
                       else " " for each in normalize("NFKC", name))
        stem = "_".join(kept.split()).strip("_-")
        return stem[:MAX_STEM_CHARS] or "student"

    stems = [stem_of(student.name) for student in students]
    uses = Counter(map(folded, stems))
    return [stem if uses[folded(stem)] == 1
            and not WINDOWS_DEVICE.fullmatch(stem)
            else f"{stem}~{digest(student.name, student.id)}"
            for stem, student in zip(stems, students)]


def _text(grade: Grade, ranks: Counter[int], rows: dict[str, Standing],
          standings: Standings) -> Iterator[str]:
    _, bots, best, _, checkup = grade
    settings = standings.settings
    game = settings.game_type.argument
    yield f"{settings.game_type.title}: {settings.describe()}."
    yield ""
    if best.rank is None:
        yield "You are not ranked: no bot of yours finished the tournament."
    else:
        yield (f"Your rank is {best.rank} of "
               f"{counted(ranks.total(), 'student')} with a working bot. Your "
               f"best bot is {best.name}.")
        if others := ranks[best.rank] - 1:
            yield (f"You share that rank with "
                   f"{counted(others, 'other student')}, as your scores are "
                   "too close to separate.")
    if checkup:
        yield (f"{'Not passed' if checkup.fault else 'Passed'}: the test "
               f"is whether {best.name} can {settings.game_type.pass_mark}.")
        yield from checkup.findings.remarks
        if checkup.fault and best.name not in standings.faults:
            yield from fault_lines(checkup.fault, bots[0], game)
    for bot in bots:
        yield ""
        yield bot.title
        if fault := standings.faults.get(bot.name, bot.fault):
            yield from fault_lines(fault, bot, game)
        elif bot.name in rows:
            if rows[bot.name] not in standings.ranked:
                yield ("  It does not count: it did no better than "
                       f"{best.name} against all of your classmates' bots.")
            yield from _result(rows[bot.name], standings)
            if fault := standings.dropouts.get(bot.name):
                yield "  It keeps that score, though it failed in the playoff."
                yield from fault_lines(fault, bot, game)
        else:
            yield "  It had no working opponent."
        if found := standings.checkups.get(bot.name):
            yield from (f"  {line}" for line in found.sentences())


def _result(row: Standing, standings: Standings) -> Iterator[str]:
    unit = standings.settings.game_type.unit
    yield (f"  Score: {decimal(row.score)} ({unit}), "
           f"with a 95% interval of {decimal(row.low)} to "
           f"{decimal(row.high)}.")
    versus = standings.versus[row.name]
    for word, pick in (("Best", max), ("Worst", min)):
        opponent = pick(versus, key=versus.__getitem__)
        yield (f"  {word} pairing: {decimal(versus[opponent])} against "
               f"{opponent}.")


def fault_lines(fault: Fault, bot: Bot, game: str) -> Iterator[str]:
    yield f"  Fault: {fault}"
    yield from (f"    {line}" for line in fault.detail_lines())
    advice = ADVICE_FOR_FAULT.get(fault.kind,
                                  "Put right what is described above.")
    # Give no advice if the bot's methods are not the ones that rps expects.
    # The assignment may have asked for those methods, so the code may be fine.
    if OTHER_INTERFACE in fault.cause:
        return
    if fault.missing:
        yield ("  If that is a package, your code may well be right. Your "
               "teacher has been told.")
        return
    file = Path(bot.path).name if is_source(Path(bot.path)) else "FILE"
    yield (f"  Cure: {advice} Then try it with: "
           + command_line("rps", "check", file, "--game", game))
