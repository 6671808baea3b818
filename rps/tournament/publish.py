"""The files that a teacher reads: two gradebooks, feedback and the report."""

import csv
import io
from collections.abc import Iterable, Iterator, Sequence
from importlib.util import find_spec
from warnings import warn

from rps.console.text import inert
from rps.tournament.feedback import feedback_files
from rps.tournament.grades import Grade
from rps.tournament.report import report
from rps.tournament.standings import Standing, Standings, decimal

STUDENT_COLUMNS = ("student", "id", "late", "bot", "rank", "score", "fault")

Row = Sequence[object]


def publications(standings: Standings, grades: Sequence[Grade],
                 whos: str) -> dict[str, bytes]:
    """Return each file by name. `whos` are the words for the entrants."""
    files = {"standings.csv": _csv(_entrant_rows(standings))}
    if grades:
        files["students.csv"] = _csv(_student_rows(grades))
    if find_spec("jinja2"):
        files["report.html"] = report(standings, grades, whos).encode()
    else:
        warn("report.html is not written: it needs Jinja2", stacklevel=2)
    return files | feedback_files(standings, grades)


def _entrant_rows(standings: Standings) -> Iterator[Row]:
    yield Standing._fields
    for row in standings.rows:
        scores = [decimal(each, 2) for each in (row.score, row.low, row.high)]
        yield [row.rank, inert(row.name), *scores, row.wins, row.losses,
               row.draws, inert(row.fault)]


def _student_rows(grades: Sequence[Grade]) -> Iterator[Row]:
    yield [*STUDENT_COLUMNS, *(["passed"] if grades[0].checkup else [])]
    for student, _, best, checkup in grades:
        passed = [_yes_or_no(checkup.fault is None)] if checkup else []
        yield [inert(student.name), inert(student.id),
               _yes_or_no(student.is_late), inert(best.name), best.rank,
               decimal(best.score, 2), inert(best.fault), *passed]


def _csv(rows: Iterable[Row]) -> bytes:
    text = io.StringIO()
    csv.writer(text).writerows(rows)
    # Excel takes a CSV file for UTF-8 only if it has a byte-order mark.
    return text.getvalue().encode("utf-8-sig")


def _yes_or_no(answer: bool) -> str:
    return "yes" if answer else "no"
