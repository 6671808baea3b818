"""From results to a ranking."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import chain
from pathlib import Path
from statistics import fmean
from typing import Any, NamedTuple
from unicodedata import combining, east_asian_width

from rps.console.text import counted, one_line
from rps.games.kind import Kind, Totals
from rps.handins.roster import Roster
from rps.tournament.intervals import interval, ranks
from rps.tournament.match import Match
from rps.tournament.schedule import Schedule
from rps.tournament.settings import Settings

HEADINGS = ("Rank", "Name", "Score", "95% interval", "Wins", "Losses", "Draws")

Record = dict[str, list[Totals]]  # an entrant's matches, by opponent


class Standing(NamedTuple):
    """One entrant's line. A bot that failed has only `name` and `fault`."""

    rank: int | None
    name: str
    score: float | None = None
    low: float | None = None
    high: float | None = None
    wins: int | None = None
    losses: int | None = None
    draws: int | None = None
    fault: str = ""


class Standings:
    """A tournament's `rows`, best first, and then the bots that failed.

    `seed` repeats the tournament. The repr is the table.
    """

    def __init__(self, schedule: Schedule, roster: Roster,
                 settings: Settings) -> None:
        self.settings, self.seed = settings, settings.seed
        self.notes = list(map(str, roster.notes + roster.warnings()))
        self.who_plays = roster.who_plays()
        self.notices: list[str] = []  # about this run, not its results
        self.files: list[Path] = []
        self.faults = dict(sorted(schedule.faults.items()))
        records = _records(schedule, roster)
        # Each one's score against each other.
        self.versus = {name: {other: fmean(map(settings.kind.score, matches))
                              for other, matches in record.items()}
                       for name, record in records.items()}
        self.ranked = _ranked([_unranked(name, record, settings.kind)
                               for name, record in records.items()])
        self.rows = self.ranked + [Standing(None, name, fault=str(fault))
                                   for name, fault in self.faults.items()]

    def __repr__(self) -> str:
        return "\n".join([
            self.heading(), self.settings.describe(), *aligned(self.table()),
            *self.legend(), *self.failures(),
            *map(one_line, self.notes + self.notices)])

    def heading(self) -> str:
        field = self.settings.against
        versus = f" against a field of {len(field)}" if field else ""
        return (f"{self.settings.kind.title}: "
                f"{counted(len(self.rows), 'entrant')}{versus}")

    def table(self) -> list[Sequence[str]]:
        """Return the ranking as text, headings first."""
        sharing = Counter(row.rank for row in self.ranked)
        table = [HEADINGS, *(
            (f"{row.rank}{'=' if sharing[row.rank] > 1 else ' '}",
             one_line(row.name), decimal(row.score),
             f"{decimal(row.low)} to {decimal(row.high)}",
             f"{row.wins:,}", f"{row.losses:,}", f"{row.draws:,}")
            for row in self.ranked)]
        if self.settings.kind.has_draws:
            return list(table)
        return [cells[:-1] for cells in table]

    def legend(self) -> list[str]:
        """Return the sentences that explain the table."""
        lines = [f"Score: {self.settings.kind.unit}, averaged over opponents."]
        if len({row.rank for row in self.ranked}) < len(self.ranked):
            lines.append("A rank is 1 plus the number of entrants who are "
                         "clearly better. Those marked = share one; more "
                         "--matches may separate them.")
        return lines

    def failures(self) -> list[str]:
        """Return a line for each bot that is not ranked."""
        return [f"{one_line(name)}: {fault}"
                for name, fault in self.faults.items()]


def decimal(number: float | None, places: int = 1) -> str:
    """Show a score, and never as -0.0."""
    return "" if number is None else f"{round(number, places) + 0:.{places}f}"


def _records(schedule: Schedule, roster: Roster) -> dict[str, Record]:
    """Return the matches that count for each entrant."""
    entrants = {bot.name for bot in roster.entrants}
    opponents = {bot.name for bot in roster.field} or entrants
    records: dict[str, Record] = defaultdict(dict)
    for one, two in schedule.working_pairs():
        matches = [schedule.results[Match(one, two, number).key].totals
                   for number in range(1, schedule.matches + 1)]
        if two.name in entrants and one.name in opponents:
            records[two.name][one.name] = [
                Totals(losses, wins, draws) for wins, losses, draws in matches]
        if one.name in entrants and two.name in opponents:
            records[one.name][two.name] = matches
    return records


def _unranked(name: str, record: Record, kind: Kind) -> Standing:
    scores = [list(map(kind.score, matches)) for matches in record.values()]
    (low, high), (worst, best) = interval(scores), kind.bounds
    wins, losses, draws = map(sum, zip(*chain(*record.values())))
    return Standing(None, name, fmean(map(fmean, scores)), max(low, worst),
                    min(high, best), wins, losses, draws)


def _ranked(rows: list[Any]) -> list[Standing]:
    rows = sorted(rows, key=lambda row: (-round(row.score, 9), row.name))
    places = ranks([(row.low, row.high) for row in rows])
    return [row._replace(rank=rank) for row, rank in zip(rows, places)]


def aligned(table: Sequence[Sequence[str]]) -> list[str]:
    """Line up a table, with its names to the left and never cut."""
    widths = [max(map(_width, column)) for column in zip(*table)]
    return ["  ".join(cell + " " * (widths[1] - _width(cell)) if place == 1
                      else cell.rjust(widths[place])
                      for place, cell in enumerate(cells)) for cells in table]


def _width(text: str) -> int:
    return sum(1 + (east_asian_width(each) in "WF") for each in text
               if not combining(each))
