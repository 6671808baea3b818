"""Writing students.csv, and reading the rows that the last run wrote."""

import csv
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from rps.bots.runner.bot import Student
from rps.classroom.results.grades import Grade
from rps.classroom.results.standings import decimal
from rps.support.errors import UserError
from rps.support.text import escape_formula, unescape_formula

GRADES = "students.csv"
# A hidden copy of students.csv. It stays as rps wrote it, even if the teacher
# saves over students.csv from a spreadsheet.
GRADES_COPY = ".students.csv"
# students.csv has this column only if the course platform gave the students'
# full names as well as their user names.
FULL_NAME = "full_name"

Row = Sequence[object]


class Graded(NamedTuple):
    """A student's row in the last run's students.csv.

    The strings are exactly as written in the file. Text that looks like a
    spreadsheet formula, such as =ann, still has its leading apostrophe.
    """

    student: str
    id: str
    is_late: bool
    # The name of the graded bot. This is empty in a row from `rps check`,
    # which marks all of a student's bots together.
    bot: str

    def is_of(self, student: Student) -> bool:
        # Compare ids if possible, because names can change between runs. For
        # example, "ann" becomes "ann_123" if a second Ann hands in work.
        if self.id:
            return self.id == escape_formula(student.id)
        return self.student == escape_formula(student.name)


def student_rows(grades: Sequence[Grade]) -> Iterator[Row]:
    has_full_names = any(each.student.full_name for each in grades)
    header = ["student", "id", "late", "bot", "rank", "score", "fault"]
    if grades[0].checkup:
        header.append("passed")
    if has_full_names:
        header.append(FULL_NAME)
    yield header
    for student, bots, best, fault, checkup in grades:
        row = [escape_formula(student.name), escape_formula(student.id),
               yes_or_no(bots[0].is_late), escape_formula(best.name),
               best.rank, decimal(best.score, 2), escape_formula(fault)]
        if checkup:
            row.append(yes_or_no(checkup.fault is None))
        if has_full_names:
            row.append(escape_formula(student.full_name))
        yield row


def last_graded(folder: Path) -> list[Graded]:
    """Return a row for each student that the last run graded."""
    return list(map(_graded, _last_rows(folder)))


def with_other_rows(rows: Sequence[Row], students: Collection[Student],
                    folder: Path) -> list[Row]:
    """Return `rows`, merged with the last run's rows for other students.

    `rows` starts with a header, and has the new rows for `students`.
    """
    header, *body = (list(map(str, row)) for row in rows)
    others = [row for row in _last_rows(folder)
              if not any(map(_graded(row).is_of, students))]
    if others and set(others[0]) - {FULL_NAME} != set(header) - {FULL_NAME}:
        raise UserError(f"{folder / GRADES} has the marks of another game. "
                        "Give the same --game, or choose another folder.")
    if others and FULL_NAME in others[0] and FULL_NAME not in header:
        header.append(FULL_NAME)
    merged = others + [dict(zip(header, row)) for row in body]
    merged.sort(key=lambda row: unescape_formula(row["student"]).casefold())
    return [header, *([row.get(column, "") for column in header]
                      for row in merged)]


def _last_rows(folder: Path) -> list[dict[str, str]]:
    """Return the rows of students.csv as the last run wrote them.

    Prefer the hidden copy, .students.csv, which the teacher will not have
    edited. Fall back to students.csv, because rps 2.0 wrote no hidden copy.
    """
    for name in (GRADES_COPY, GRADES):
        with (suppress(OSError, csv.Error),
              open(folder / name, encoding="utf-8-sig", errors="replace",
                   newline="") as file):
            reader = csv.DictReader(file, restval="")
            if {"student", "id", "late"} <= set(reader.fieldnames or ()):
                return list(reader)
    return []


def _graded(row: dict[str, str]) -> Graded:
    return Graded(row["student"], row["id"], row["late"] == "yes",
                  row.get("bot", ""))


def yes_or_no(answer: bool) -> str:
    return "yes" if answer else "no"
