"""students.csv: writing it, and reading back whom the last run graded."""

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
AS_WRITTEN = ".students.csv"  # a copy, which no spreadsheet has saved over
FULL_NAME = "full_name"  # a column that only some classes have

Row = Sequence[object]


class Graded(NamedTuple):
    """A student's row, with its text as the file has it."""

    student: str
    id: str
    is_late: bool
    bot: str  # empty after a check, which marks all of a student's

    def is_of(self, student: Student) -> bool:
        if self.id:  # a name changes when a namesake turns up
            return self.id == escape_formula(student.id)
        return self.student == escape_formula(student.name)


def student_rows(grades: Sequence[Grade]) -> Iterator[Row]:
    has_full_names = any(each.student.full_name for each in grades)
    yield ["student", "id", "late", "bot", "rank", "score", "fault",
           *["passed"] * bool(grades[0].checkup),
           *["full_name"] * has_full_names]
    for student, bots, best, fault, checkup in grades:
        passed = [yes_or_no(checkup.fault is None)] if checkup else []
        yield [escape_formula(student.name), escape_formula(student.id),
               yes_or_no(bots[0].is_late), escape_formula(best.name),
               best.rank, decimal(best.score, 2), escape_formula(fault),
               *passed, *[escape_formula(student.full_name)] * has_full_names]


def last_graded(folder: Path) -> list[Graded]:
    """Say whom the last run graded."""
    return list(map(_graded, _last_rows(folder)))


def with_other_rows(rows: Sequence[Row], students: Collection[Student],
                    folder: Path) -> list[Row]:
    """Add the last run's rows for everybody but these `students`."""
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
    """Read the rows of the last run. Release 2.0 kept no copy of them."""
    for name in (AS_WRITTEN, GRADES):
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
