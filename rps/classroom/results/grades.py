"""Each student's grade: the rank and the score of their best bot."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from rps.bots.runner.bot import Bot, Student
from rps.bots.runner.checkup import Checkup
from rps.classroom.results.standings import Standing, Standings


class Grade(NamedTuple):
    """One student's result in a tournament."""

    student: Student
    bots: list[Bot]  # the student's bots, with the best first
    # The best bot's row in the standings. Its rank compares it only with the
    # other students' best bots.
    best: Standing
    # Why the best bot failed. If it did not fail, this lists any other faults
    # in the student's work.
    fault: str
    # The result of `rps check` for the best bot. This is set only if the game
    # has a pass/fail test. In Nim, a bot passes by making only legal moves.
    checkup: Checkup | None = None


def grade(standings: Standings, entrants: Iterable[Bot]) -> list[Grade]:
    """Rank the students by their best bots.

    Students who have no working bot come last.
    """
    # A bot that won the playoff, or tied for first in it, comes first even if
    # another bot has a higher score.
    lines = {row.name: row for row in sorted(
        standings.ranked, key=lambda row: not standings.led_the_playoff(row))}
    for row in standings.rows:
        lines.setdefault(row.name, row)
    places = {name: place for place, name in enumerate(lines)}
    students = defaultdict(list)
    # Put each student's working bots first, in order of rank. Among the broken
    # bots, put late work first.
    for bot in sorted(entrants, key=lambda bot: (
            bot.name in standings.faults,
            bot.name in standings.faults and not bot.is_late,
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
