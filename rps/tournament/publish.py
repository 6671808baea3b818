"""standings.csv for a gradebook, and report.html for a class."""

import csv
import io
import os
from importlib.util import find_spec
from math import ceil, floor
from pathlib import Path
from warnings import warn

from rps import __version__
from rps.console.text import one_line
from rps.errors import Refusal
from rps.tournament.journal import GRADEBOOK, REPORT
from rps.tournament.standings import Standing, Standings, decimal

LARGEST_HEAT_MAP = 150  # entrants a side; beyond that, the best are shown
SHADES = 5  # for winning, and as many for losing


def publish(standings: Standings, folder: Path, whos: str) -> None:
    """Write both files. `whos` are the words that named the entrants."""
    # Excel takes a CSV file for UTF-8 only if it has a byte-order mark.
    _replace(folder / GRADEBOOK, gradebook(standings).encode("utf-8-sig"))
    if find_spec("jinja2"):
        _replace(folder / REPORT, report(standings, whos).encode())
    else:
        warn(f"{REPORT} is not written: it needs Jinja2", stacklevel=2)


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


def _replace(path: Path, content: bytes) -> None:
    """Write a file whole, or leave the old one."""
    draft = path.with_name(f".{path.name}.part")
    try:
        draft.write_bytes(content)
        os.replace(draft, path)
    except OSError as error:
        draft.unlink(missing_ok=True)
        raise Refusal(f"cannot write {path}: {error.strerror}. Every match is "
                      "kept: mend that, and run the command again.") from None
