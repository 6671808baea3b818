"""From a ranking of bots to one line for each student."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from rps.runner.bots import Bot, Student
from rps.runner.checkup import Checkup
from rps.tournament.standings import Standing, Standings


class Grade(NamedTuple):
    """How a student has done."""

    student: Student
    bots: list[Bot]  # the best first
    best: Standing  # that one's line, with its rank among students
    checkup: Checkup | None = None  # of that one, if the game has a pass mark


def grade(standings: Standings, entrants: Iterable[Bot]) -> list[Grade]:
    """Rank the students by their best bots; those with none come last."""
    # A playoff's leader comes before an unproven bot with a higher score.
    rows = sorted(standings.rows,
                  key=lambda row: not standings.led_the_playoff(row))
    lines = {row.name: row for row in rows}
    places = {name: place for place, name in enumerate(lines)}
    students = defaultdict(list)
    for bot in sorted(entrants,
                      key=lambda bot: places.get(bot.name, len(places))):
        if bot.student:
            students[bot.student].append(bot)
    lines |= {row.name: row for row in standings.rank([
        lines[best.name] for best, *_ in students.values()
        if best.name in standings.versus])}
    return [Grade(student, bots,
                  lines.get(bots[0].name, Standing(None, bots[0].name)))
            for student, bots in students.items()]
