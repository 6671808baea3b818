"""standings.csv for a gradebook, and report.html for a class."""

import csv
import io
from importlib.util import find_spec
from math import ceil, floor
from pathlib import Path
from warnings import warn

from rps import __version__
from rps.console.text import one_line
from rps.tournament.standings import Standing, Standings, decimal

LARGEST_HEAT_MAP = 150  # entrants a side; beyond that, the best are shown
SHADES = 5  # for winning, and as many for losing


def publications(standings: Standings, whos: str) -> dict[str, bytes]:
    """Return each file by name. `whos` are the words for the entrants."""
    # Excel takes a CSV file for UTF-8 only if it has a byte-order mark.
    files = {"standings.csv": gradebook(standings).encode("utf-8-sig")}
    if find_spec("jinja2"):
        files["report.html"] = report(standings, whos).encode()
    else:
        warn("report.html is not written: it needs Jinja2", stacklevel=2)
    return files


def gradebook(standings: Standings) -> str:
    """Return the standings as CSV."""
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(Standing._fields)
    for row in standings.rows:
        scores = [decimal(each, 2) for each in (row.score, row.low, row.high)]
        writer.writerow([row.rank, _inert(row.name), *scores, row.wins,
                         row.losses, row.draws, _inert(row.fault)])
    return text.getvalue()


def report(standings: Standings, whos: str) -> str:
    """Return the report: one page that needs no other file."""
    from jinja2 import Environment, FileSystemLoader, StrictUndefined

    environment = Environment(
        loader=FileSystemLoader(Path(__file__).parent), autoescape=True,
        undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True)
    worst, best = standings.settings.kind.bounds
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
                               shade=shade)
    names = [row.name for row in standings.ranked]
    field = [name for name in standings.settings.against
             if name not in standings.faults]
    return environment.get_template("report.html").render(
        standings=standings, settings=standings.settings, whos=whos,
        version=__version__, left=left, right=right, even=even,
        worst=worst, best=best, shades=SHADES, most=LARGEST_HEAT_MAP,
        opponents=field or names)


def _inert(text: str) -> str:
    """Keep a spreadsheet from taking text for a formula."""
    text = one_line(text)
    return f"'{text}" if text.lstrip().startswith(tuple("=+-@")) else text
