"""From results to a ranking."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from itertools import chain
from pathlib import Path
from statistics import fmean
from typing import Any, NamedTuple

from rps.classroom.bots.bot import Bot
from rps.classroom.games.base import BotGame, Totals
from rps.classroom.play.intervals import interval, ranks
from rps.classroom.play.playoff import Playoff
from rps.classroom.play.schedule import Schedule, records_of, scores_of
from rps.classroom.play.settings import Settings
from rps.classroom.submissions.examine import Note
from rps.classroom.submissions.roster import Roster, merged
from rps.support.text import counted, one_line, width_of

HEADINGS = ("Rank", "Name", "Score", "95% interval", "Wins", "Losses", "Draws")
SELF_MADE = ("would rank lower but for beating its author's other bots. To "
             "grade on one field for all, use --against")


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
                 settings: Settings, playoff: Playoff | None = None) -> None:
        self.settings, self.seed = settings, settings.seed
        self.notes = merged(roster.notes + roster.warnings())
        self.who_plays = roster.who_plays()
        self.notices: list[str] = []  # about this run, not its results
        self.files: list[Path] = []
        self.faults = dict(sorted(schedule.faults.items()))
        records = records_of(schedule, roster)
        scores = scores_of(records, settings.game_type)
        self.playoff = playoff.verdict(scores) if playoff else None
        # Each one's score against each other.
        self.versus = {name: {other: fmean(matches)
                              for other, matches in record.items()}
                       for name, record in scores.items()}
        self.ranked = self.rank([
            _unranked(name, record.values(), settings.game_type)
            for name, record in records.items()])
        self.notes += merged(self._self_made(roster.entrants))
        self.rows = self.ranked + [Standing(None, name, fault=str(fault))
                                   for name, fault in self.faults.items()]

    def __repr__(self) -> str:
        return "\n".join([
            self.heading(), self.settings.describe(), *aligned(self.table()),
            *self.legend(), *self.playoff_result(), *self.failures(),
            *map(one_line, self.notes + self.notices)])

    def rank(self, rows: list[Any]) -> list[Standing]:
        """Put some of the working entrants in order, and rank just them."""
        rows = sorted(rows, key=lambda row: (-round(row.score, 9), row.name))
        places = ranks([(row.low, row.high) for row in rows])
        return [row._replace(rank=1 if self.led_the_playoff(row) else rank)
                for row, rank in zip(rows, places)]

    def led_the_playoff(self, row: Standing) -> bool:
        return self.playoff is not None and row.name in self.playoff.leaders

    def leaders(self) -> list[Standing]:
        """Return the winner, or all who tie."""
        return [row for row in self.ranked if row.rank == 1]

    def grounds(self) -> str:
        """Say how sure it is that the leaders lead."""
        leaders = self.leaders()
        is_alone = len(leaders) == 1
        if not self.playoff:
            return ("No other entrant's interval reaches its own." if is_alone
                    else "Nobody is clearly better. A --playoff would look "
                    "harder for one winner.")
        played = f"{self.playoff.matches:,} matches a pairing"
        if is_alone:
            return f"It is clearly best, after {played}."
        if all(row.low == row.high for row in leaders):
            return f"Their scores are equal, and never varied in {played}."
        return f"They are too close to separate at the cap of {played}."

    def playoff_result(self) -> list[str]:
        """Return a line that names the winner or the tie, after a playoff."""
        names = [one_line(row.name) for row in self.leaders()]
        if not (self.playoff and names):
            return []
        title = "Winner" if len(names) == 1 else "Tie for first"
        return [f"{title}: {', '.join(names)}. {self.grounds()}"]

    def heading(self) -> str:
        field = self.settings.against
        versus = f" against a field of {len(field)}" if field else ""
        return (f"{self.settings.game_type.title}: "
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
        if self.settings.game_type.has_draws:
            return list(table)
        return [cells[:-1] for cells in table]

    def legend(self) -> list[str]:
        """Return the sentences that explain the table."""
        unit = self.settings.game_type.unit
        lines = [f"Score: {unit}, averaged over opponents."]
        if len({row.rank for row in self.ranked}) < len(self.ranked):
            lines.append("A rank is 1 plus the number of entrants who are "
                         "clearly better. Those marked = share one; more "
                         "--matches may separate them, in a new run.")
        if self.playoff:
            lines.append("Rank 1 is the playoff's verdict. Any matches that "
                         "it added count in the scores.")
        return lines

    def failures(self) -> list[str]:
        """Return a line for each bot that is not ranked."""
        return [f"{one_line(name)}: {fault}"
                for name, fault in self.faults.items()]

    def _self_made(self, entrants: list[Bot]) -> Iterator[Note]:
        """Name the bots that owe their rank to their authors' other bots."""
        authors = {bot.name: bot.student for bot in entrants if bot.student}
        rows: list[Any] = self.ranked  # each of which has an interval
        for row in rows:
            author = authors.get(row.name, row.name)
            versus = self.versus[row.name]
            others = [score for name, score in versus.items()
                      if authors.get(name, name) != author]
            if 0 < len(others) < len(versus) and any(
                    fmean(others) < other.low <= other.high < row.low
                    for other in rows if authors.get(other.name) != author):
                yield Note(row.name, SELF_MADE)


def decimal(number: float | None, places: int = 1) -> str:
    """Show a score, and never as -0.0."""
    return "" if number is None else f"{round(number, places) + 0:.{places}f}"


def _unranked(name: str, record: Collection[list[Totals]],
              game_type: BotGame) -> Standing:
    scores = [list(map(game_type.score, matches)) for matches in record]
    (low, high), (worst, best) = interval(scores), game_type.bounds
    wins, losses, draws = map(sum, zip(*chain(*record)))
    return Standing(None, name, fmean(map(fmean, scores)), max(low, worst),
                    min(high, best), wins, losses, draws)


def aligned(table: Sequence[Sequence[str]]) -> list[str]:
    """Line up a table, with its names to the left and never cut."""
    widths = [max(map(width_of, column)) for column in zip(*table)]
    return ["  ".join(cell + " " * (widths[1] - width_of(cell)) if place == 1
                      else cell.rjust(widths[place])
                      for place, cell in enumerate(cells)) for cells in table]
