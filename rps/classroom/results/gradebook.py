"""students.csv: writing it, and reading back whom the last run graded."""

import csv
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from rps.classroom.bots.bot import Student
from rps.classroom.results.grades import Grade
from rps.classroom.results.standings import decimal
from rps.support.text import escape_formula

GRADES = "students.csv"
AS_WRITTEN = ".students.csv"  # a copy, which no spreadsheet has saved over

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
    """Read the rows of the last run. Release 2.0 kept no copy of them."""
    for name in (AS_WRITTEN, GRADES):
        with (suppress(OSError, KeyError, csv.Error),
              open(folder / name, encoding="utf-8-sig", errors="replace",
                   newline="") as file):
            return [Graded(row["student"], row["id"], row["late"] == "yes",
                           row.get("bot", ""))
                    for row in csv.DictReader(file, restval="")]
    return []


def yes_or_no(answer: bool) -> str:
    return "yes" if answer else "no"
