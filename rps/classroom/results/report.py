"""report.html: one page for a class, which needs no other file."""

import re
from collections.abc import Sequence
from math import ceil, floor
from pathlib import Path

from rps import __version__
from rps.classroom.results.grades import Grade
from rps.classroom.results.standings import Standings, best_of, decimal
from rps.support.text import counted, one_line

LARGEST_HEAT_MAP = 150  # entrants a side; beyond that, the best are shown
SHADES = 5  # for winning, and as many for losing


def report(standings: Standings, grades: Sequence[Grade], whos: str) -> str:
    """Return the page. `whos` are the words for the entrants."""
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

    def along(score: float) -> str:
        return f"{100 * (score - left) / (right - left):.2f}%"

    def shade(score: float) -> str:
        # By the square root, since most real margins are small.
        depth = int(SHADES * (abs(score - even) / (best - even)) ** 0.5 + 0.2)
        return f"{'w' if score > even else 'l'}{depth}"

    environment.filters.update(text=one_line, decimal=decimal, along=along,
                               shade=shade, counted=counted, pieces=_pieces)
    ranked = [row.name for row in standings.ranked]
    drafts = [row.name for row in standings.everyone if row.name not in ranked]
    field = [name for name in standings.settings.against
             if name not in standings.faults and name not in drafts]
    # A number stands for each bot wherever its name may have to be hidden.
    names = dict.fromkeys([*ranked, *drafts, *standings.faults, *field])
    return environment.get_template("report.html").render(
        standings=standings, settings=standings.settings, whos=whos,
        version=__version__, left=left, right=right, even=even,
        worst=worst, best=best, shades=SHADES, most=LARGEST_HEAT_MAP,
        opponents=field or ranked, drafts=drafts,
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
    """Split a name where a line may break: after a separator."""
    return re.split(r"(?<=[/_:])(?=[^/_:])", one_line(name))


def _index(standings: Standings,
           grades: Sequence[Grade]) -> list[tuple[str, str]]:
    """List each entrant's label and name, from A to Z by student."""
    labels = {row.name: row.name for row in standings.rows}
    for student, bots, *_ in grades:
        labels |= {bot.name: f"{student}: {bot.name}" for bot in bots
                   if bot.name in labels
                   and not bot.name.startswith(str(student))}
    return sorted(((label, name) for name, label in labels.items()),
                  key=lambda entry: entry[0].casefold())
