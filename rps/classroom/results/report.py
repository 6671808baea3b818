"""Writing report.html, a self-contained page of a tournament's results."""

import re
from collections.abc import Sequence
from math import ceil, floor
from pathlib import Path

from rps import __version__
from rps.classroom.results.grades import Grade
from rps.classroom.results.standings import Standings, best_of, decimal
from rps.support.text import counted, one_line

# If there are more bots than this, the heat map shows only the best.
MAX_HEAT_MAP_BOTS = 150
# The heat map has this many shades for wins, and as many again for losses.
SHADES = 5


def report(standings: Standings, grades: Sequence[Grade], whos: str) -> str:
    """Return the page's HTML.

    `whos` is the part of the command line that says who plays, such as
    "class/ --against rock". It also includes any --playoff.
    """
    from jinja2 import Environment, FileSystemLoader, StrictUndefined

    environment = Environment(
        loader=FileSystemLoader(Path(__file__).parent), autoescape=True,
        undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True)
    worst, best = standings.settings.game_type.bounds
    even = (worst + best) / 2
    ends = [end or 0 for row in standings.ranked
            for end in (row.low, row.high)]
    left = floor(min(ends + [even - 1]) / 10) * 10
    right = ceil(max(ends + [even + 1]) / 10) * 10

    def axis_position(score: float) -> str:
        return f"{100 * (score - left) / (right - left):.2f}%"

    def shade(score: float) -> str:
        # Use the square root, so that small margins are still visible.
        depth = int(SHADES * (abs(score - even) / (best - even)) ** 0.5 + 0.2)
        return f"{'w' if score > even else 'l'}{depth}"

    environment.filters.update(
        text=one_line, decimal=decimal, axis_position=axis_position,
        shade=shade, counted=counted, pieces=_pieces)
    ranked = [row.name for row in standings.ranked]
    not_counted = [row.name for row in standings.everyone
                   if row.name not in ranked]
    field = [name for name in standings.settings.against
             if name not in standings.faults and name not in not_counted]
    # Number the bots. If the reader ticks "Hide the names", the page shows
    # "Bot 1", "Bot 2" and so on instead.
    names = dict.fromkeys([*ranked, *not_counted, *standings.faults, *field])
    return environment.get_template("report.html").render(
        standings=standings, settings=standings.settings, whos=whos,
        version=__version__, left=left, right=right, even=even,
        worst=worst, best=best, shades=SHADES, most=MAX_HEAT_MAP_BOTS,
        opponents=field or ranked, not_counted=not_counted,
        findings={name: sentences for name in names
                  if name in standings.checkups
                  and (sentences := standings.checkups[name].sentences())},
        numbers={name: number for number, name in enumerate(names, start=1)},
        students={bot.name: str(each.student) for each in grades
                  for bot in each.bots},
        late={bot.name for each in grades for bot in each.bots if bot.is_late},
        leaders=best_of(each.best for each in grades) or standings.leaders(),
        index=_index(standings, grades))


def _pieces(name: str) -> list[str]:
    """Split a name after "/", "_" or ":", so that it can wrap there."""
    return re.split(r"(?<=[/_:])(?=[^/_:])", one_line(name))


def _index(standings: Standings,
           grades: Sequence[Grade]) -> list[tuple[str, str]]:
    """Return (label, bot name) for each entrant, sorted by label.

    The label starts with the student's name, if the bot has a student.
    """
    labels = {row.name: row.name for row in standings.rows}
    for student, bots, *_ in grades:
        labels |= {bot.name: f"{student}: {bot.name}" for bot in bots
                   if bot.name in labels
                   and not bot.name.startswith(str(student))}
    return sorted(((label, name) for name, label in labels.items()),
                  key=lambda entry: entry[0].casefold())
