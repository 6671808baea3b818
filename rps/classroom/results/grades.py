"""Each student's grade: the rank and the score of their best bot."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from rps.bots.runner.bot import Bot, Student
from rps.bots.runner.checkup import Checkup
from rps.classroom.results.standings import Standing, Standings


class Grade(NamedTuple):
    """How a student has done."""

    student: Student
    bots: list[Bot]  # the best first
    best: Standing  # that one's line, with its rank among students
    fault: str  # of that one, or else of any other
    checkup: Checkup | None = None  # of that one, if the game has a pass mark


def grade(standings: Standings, entrants: Iterable[Bot]) -> list[Grade]:
    """Rank the students by their best bots; those with none come last."""
    # A playoff's leader comes before an unproven bot with a higher score.
    lines = {row.name: row for row in sorted(
        standings.ranked, key=lambda row: not standings.led_the_playoff(row))}
    for row in standings.rows:
        lines.setdefault(row.name, row)
    places = {name: place for place, name in enumerate(lines)}
    students = defaultdict(list)
    # Of a student's broken bots, a late one is the last word.
    for bot in sorted(entrants, key=lambda bot: (
            bot.name in standings.faults and 1 + (not bot.is_late),
            places.get(bot.name, len(places)))):
        if bot.student:
            students[bot.student].append(bot)
    lines |= {row.name: row for row in standings.rank([
        lines[best.name] for best, *_ in students.values()
        if best.name in standings.versus])}
    grades = []
    for student, bots in students.items():
        first, *others = (lines.get(bot.name) or Standing(
            None, bot.name, fault=str(bot.fault or "")) for bot in bots)
        checkup = None
        if standings.settings.game_type.pass_mark:
            checkup = standings.checkups.get(first.name)
        faults = [f"another bot, {row.name}, failed: {row.fault}"
                  for row in others if row.fault]
        if checkup and checkup.fault:
            faults.insert(0, f"not passed: {checkup.fault}")
        grades.append(Grade(student, bots, first,
                            first.fault or "; ".join(faults), checkup))
    return grades
