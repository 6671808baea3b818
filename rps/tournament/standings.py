"""From results to a ranking."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from statistics import fmean
from typing import NamedTuple
from unicodedata import combining, east_asian_width

from rps.bots.faults import Fault
from rps.console.text import counted, one_line
from rps.tournament.intervals import interval, ranks
from rps.tournament.match import Match
from rps.tournament.schedule import Schedule
from rps.tournament.settings import Settings

HEADINGS = ("Rank", "Name", "Score", "95% interval", "Wins", "Losses", "Draws")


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


class Outcome(NamedTuple):
    """The standings, with all else that a terminal or a report shows."""

    settings: Settings
    ranked: list[Standing]
    faults: dict[str, Fault]
    versus: dict[str, dict[str, float]]  # each one's score against each other
    notes: list[str]

    @property
    def rows(self) -> list[Standing]:
        return [*self.ranked, *(Standing(None, name, fault=str(fault))
                                for name, fault in self.faults.items())]

    def heading(self) -> str:
        field = self.settings.against
        versus = f" against a field of {len(field)}" if field else ""
        return (f"{self.settings.title}: "
                f"{counted(len(self.rows), 'entrant')}{versus}")

    def table(self) -> list[Sequence[str]]:
        """Return the ranking as text, headings first. Nim has no draws."""
        sharing = Counter(row.rank for row in self.ranked)
        table = [HEADINGS, *(
            (f"{row.rank}{'=' if sharing[row.rank] > 1 else ' '}",
             one_line(row.name), decimal(row.score),
             f"{decimal(row.low)} to {decimal(row.high)}",
             f"{row.wins:,}", f"{row.losses:,}", f"{row.draws:,}")
            for row in self.ranked)]
        return [cells[:6 if self.settings.game == "nim" else 7]
                for cells in table]

    def legend(self) -> list[str]:
        """Return the sentences that explain the table."""
        lines = [f"Score: {self.settings.unit}, averaged over opponents."]
        if len({row.rank for row in self.ranked}) < len(self.ranked):
            lines.append("Entrants marked = cannot be told apart from their "
                         "neighbours; more --matches may separate them.")
        return lines

    def failures(self) -> list[str]:
        """Return a line for each bot that is not ranked."""
        return [f"{one_line(name)}: {fault}"
                for name, fault in self.faults.items()]


class Standings:
    """A tournament's `rows`, best first, and then the bots that failed.

    `seed` repeats the tournament. The repr is the table.
    """

    def __init__(self, outcome: Outcome) -> None:
        self._outcome = outcome
        self.rows = outcome.rows
        self.seed = outcome.settings.seed

    def __repr__(self) -> str:
        outcome = self._outcome
        return "\n".join([
            outcome.heading(), outcome.settings.describe(),
            *plain(outcome.table()), *outcome.legend(), *outcome.failures(),
            *map(one_line, outcome.notes)])


def decimal(number: float | None, places: int = 1) -> str:
    """Show a score, and never as -0.0."""
    return "" if number is None else f"{round(number, places) + 0:.{places}f}"


def tally(schedule: Schedule, entrants: Collection[str], settings: Settings,
          notes: list[str]) -> Outcome:
    """Rank the `entrants` of a completed schedule."""
    field = set(settings.against)
    scores: dict[str, dict[str, list[float]]] = defaultdict(dict)
    totals: dict[str, list[int]] = defaultdict(lambda: [0, 0, 0])
    for name, other, results in _sides(schedule):
        if name in entrants and (not field or other in field):
            scores[name][other] = [settings.score(*each) for each in results]
            totals[name] = [sum(each) for each in zip(totals[name], *results)]
    versus = {name: {other: fmean(each) for other, each in by_other.items()}
              for name, by_other in scores.items()}
    means = {name: fmean(each.values()) for name, each in versus.items()}
    order = sorted(means, key=lambda name: (-round(means[name], 9), name))
    worst, best = settings.bounds
    intervals = [(max(low, worst), min(high, best)) for low, high in
                 (interval(list(scores[name].values())) for name in order)]
    ranked = [Standing(rank, name, means[name], low, high, wins, losses, draws)
              for rank, name, (low, high), (wins, losses, draws) in zip(
                  ranks(intervals), order, intervals,
                  (totals[name] for name in order))]
    return Outcome(settings, ranked, dict(sorted(schedule.faults.items())),
                   versus, notes)


def _sides(schedule: Schedule
           ) -> Iterator[tuple[str, str, list[tuple[int, int, int]]]]:
    """Yield each pairing as each of its bots sees it."""
    for one, two in schedule.working_pairs():
        results = [schedule.results[Match(one, two, number).key][:3]
                   for number in range(1, schedule.matches + 1)]
        yield one.name, two.name, results
        if one.name != two.name:
            yield two.name, one.name, [(losses, wins, draws)
                                       for wins, losses, draws in results]


def plain(table: Sequence[Sequence[str]]) -> list[str]:
    """Line up a table, with its names to the left and never cut."""
    widths = [max(map(_width, column)) for column in zip(*table)]
    return ["  ".join(cell + " " * (widths[1] - _width(cell)) if place == 1
                      else cell.rjust(widths[place])
                      for place, cell in enumerate(cells)) for cells in table]


def _width(text: str) -> int:
    return sum(1 + (east_asian_width(each) in "WF") for each in text
               if not combining(each))
