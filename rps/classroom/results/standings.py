"""Ranking the bots in a tournament, and formatting the standings."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from itertools import chain, groupby
from pathlib import Path
from statistics import fmean
from typing import Any, NamedTuple

from rps.bots.faults import missing_packages
from rps.bots.games.base import Totals
from rps.bots.runner.checkup import Checkup
from rps.classroom.play.playoff import Playoff
from rps.classroom.play.schedule import Schedule
from rps.classroom.play.scores import (
    Scoreboard,
    Series,
    interval,
    mean_score,
    ranks,
)
from rps.classroom.play.settings import Settings
from rps.classroom.submissions.roster import Roster, merge_notes
from rps.support.text import counted, one_line, width_of

HEADINGS = ("Rank", "Name", "Score", "95% interval", "Wins", "Losses", "Draws")
EVERYONE_TITLE = ("Every entrant. This table chooses each student's best bot, "
                  "and is not the grade. Each classmate weighs the same.")
FINALISTS_TITLE = ("The grade: each student's best bot, with the others left "
                   "out.")


class Standing(NamedTuple):
    """One entrant's row in the standings.

    If the bot failed before any playoff, only `name` and `fault` are set. If
    it failed during the playoff, it has a score as well as a `fault`.
    """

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
    """The results of a tournament. Printing this object shows the table.

    - `rows` has a Standing for each entrant, from best to worst, followed by
      the bots that failed.
    - `ranked` has only each student's best bot, and decides the grades.
    - `seed` can be passed to another tournament, to repeat these results.
    """

    def __init__(self, schedule: Schedule, roster: Roster,
                 settings: Settings, playoff: Playoff | None = None) -> None:
        self.settings, self.seed = settings, settings.seed
        self.notes = merge_notes(roster.notes + roster.warnings())
        self.who_plays = roster.who_plays()
        # Messages about this particular run, such as which matches were
        # reused.
        self.notices: list[str] = []
        self.files: list[Path] = []
        # The result of checking each bot, as `rps check` does. This is filled
        # in only if there is a results folder.
        self.checkups: dict[str, Checkup] = {}
        self._students = {bot.student for bot in roster.entrants} - {None}
        self._has_extra_bots = 1 < len(self._students) < sum(
            bool(bot.student) for bot in roster.entrants)
        self.faults = dict(sorted(schedule.faults.items()))
        self.dropouts = dict(sorted(schedule.dropouts.items()))
        if missing := missing_packages(self.faults.values()):
            self.notes.insert(0, missing)
        board = Scoreboard(schedule, roster, settings.game_type)
        self.playoff = (playoff.verdict(board.finalists, self.dropouts)
                        if playoff else None)
        # versus[name][other] is one bot's mean score against another.
        self.versus = {name: {other: fmean(series.scores)
                              for other, series in record.items()}
                       for name, record in (board.scores
                                            | board.finalists).items()}
        self.everyone = self.ranked = self.rank([
            self._unranked(name, list(record.values()),
                           [board.totals[name][other] for other in record])
            for name, record in board.finalists.items()])
        if len(board.finalists) < len(board.everyone):
            self.everyone = _in_order([
                self._unranked(name, record, [
                    totals[:settings.matches]
                    for totals in board.totals[name].values()])
                for name, record in board.everyone.items()])
        self.rows = self.everyone + [Standing(None, name, fault=str(fault))
                                     for name, fault in self.faults.items()]

    def __repr__(self) -> str:
        return "\n".join([
            self.heading(), self.settings.describe(),
            *(line for title, rows in self.tables()
              for line in [*title, *aligned(self.table(rows))]),
            *self.legend(), *self.playoff_result(), *self.failures(),
            *self.playoff_failures(),
            *map(one_line, self.notes + self.notices)])

    def rank(self, rows: list[Any]) -> list[Standing]:
        """Sort `rows` by score, and rank them only against each other."""
        return _in_order(rows, self.playoff.leaders if self.playoff else ())

    def led_the_playoff(self, row: Standing) -> bool:
        return self.playoff is not None and row.name in self.playoff.leaders

    def leaders(self) -> list[Standing]:
        """Return the winner's row, or the rows of all who tie for first."""
        return best_of(self.ranked)

    def describe_lead(self) -> str:
        """Return a sentence that says how certain the first place is."""
        leaders = self.leaders()
        is_alone = len(leaders) == 1
        if is_alone and len(self._contenders()) > 1:
            return ("It has the best score, but is not clearly better than "
                    "everybody.")
        if not self.playoff:
            return ("No other entrant's interval reaches its own." if is_alone
                    else "Nobody is clearly better. A --playoff would look "
                    "harder for one winner.")
        played = f"{self.playoff.matches:,} matches a pairing"
        if is_alone:
            among = " of those still in the running" if self.dropouts else ""
            return f"It is clearly best{among}, after {played}."
        if self.playoff.is_exact_tie:
            return f"Their scores are equal, and never varied in {played}."
        return f"They are too close to separate at the cap of {played}."

    def _contenders(self) -> list[str]:
        """Return the names of the bots that no other bot clearly outscores."""
        if self.playoff:
            return self.playoff.leaders
        return [row.name for row, place in zip(self.ranked,
                                               _places(self.ranked))
                if place == 1]

    def playoff_result(self) -> list[str]:
        """Return a line that names the winner or the tie, after a playoff."""
        names = [one_line(row.name) for row in self.leaders()]
        if not (self.playoff and names):
            return []
        title = "Winner" if len(names) == 1 else "Tie for first"
        return [f"{title}: {', '.join(names)}. {self.describe_lead()}"]

    def heading(self) -> str:
        field = self.settings.against
        versus = f" against a field of {len(field)}" if field else ""
        who = (f"{len(self._students)} students, {len(self.rows)} bots"
               if self._has_extra_bots else counted(len(self.rows), "entrant"))
        return f"{self.settings.game_type.title}: {who}{versus}"

    def tables(self) -> list[tuple[list[str], list[Standing]]]:
        """Return (title lines, rows) for each ranking.

        If there is only one ranking, it has no title.
        """
        if self.everyone is self.ranked:
            return [([], self.ranked)]
        return [([FINALISTS_TITLE], self.ranked),
                ([EVERYONE_TITLE], self.everyone)]

    def table(self, rows: list[Standing]) -> list[Sequence[str]]:
        """Return the cells of a ranking as text, with the headings first."""
        sharing = Counter(row.rank for row in rows)
        table = [HEADINGS, *(
            (f"{row.rank}{'=' if sharing[row.rank] > 1 else ' '}",
             one_line(row.name), decimal(row.score),
             f"{decimal(row.low)} to {decimal(row.high)}",
             f"{row.wins:,}", f"{row.losses:,}", f"{row.draws:,}")
            for row in rows)]
        end = None if self.settings.game_type.has_draws else -1
        return [cells[:end] for cells in table]

    def legend(self) -> list[str]:
        """Return the sentences that explain the table."""
        unit = self.settings.game_type.unit
        lines = [f"Score: {unit}, averaged over opponents."]
        if len({row.rank for row in self.ranked}) < len(self.ranked):
            lines.append("A rank is 1 plus the number of entrants who are "
                         "clearly better, and is never better than that of a "
                         "higher score. Those marked = share one; more "
                         "--matches may separate them, in a new run.")
        if self.playoff:
            lines.append("The playoff decides who is first. Any matches that "
                         "it added count in the scores.")
        return lines

    def failures(self) -> list[str]:
        """Return a line for each bot that is not ranked."""
        return [f"{one_line(name)}: {fault}"
                for name, fault in self.faults.items()]

    def playoff_failures(self) -> list[str]:
        return [f"{one_line(row.name)}: {row.fault}" for row in self.everyone
                if row.fault]

    def _unranked(self, name: str, record: list[Series],
                  totals: list[list[Totals]]) -> Standing:
        low, high = interval(record, self.settings.game_type.bounds)
        wins, losses, draws = map(sum, zip(*chain(*totals)))
        fault = self.dropouts.get(name)
        return Standing(None, name, mean_score(record), low, high, wins,
                        losses, draws, f"in the playoff: {fault}" if fault
                        else "")


def best_of(rows: Iterable[Standing]) -> list[Standing]:
    """Return the rows that have the best rank, ignoring bots that failed."""
    running = [row for row in rows if row.rank and not row.fault]
    best = min((row.rank or 0 for row in running), default=None)
    return [row for row in running if row.rank == best]


def _places(rows: Iterable[Any]) -> list[int]:
    return ranks([(row.low, row.high) for row in rows])


def _in_order(rows: list[Any], leaders: Collection[str] = ()
              ) -> list[Standing]:
    """Sort the rows by score, and fill in their ranks.

    `leaders` names the playoff's winner, or the bots that tied for first in
    the playoff. Those bots share the best rank.
    """
    def score_of(row: Any) -> float:
        return float(round(row.score, 9))

    rows = sorted(rows, key=lambda row: (-score_of(row), row.name))
    places = dict(zip((row.name for row in rows), _places(rows)))
    first = min((places[row.name] for row in rows if not row.fault), default=1)
    places.update(dict.fromkeys(leaders, first))
    ranked, rank = [], 1
    for _, equals in groupby(rows, score_of):
        level = list(equals)
        # `places` is based on confidence intervals, so it can put a bot with a
        # wide interval ahead of a bot with a higher score. Use max(), so that
        # a lower score never gets a better rank.
        rank = max(rank, *(places[row.name] for row in level))
        ranked += [row._replace(rank=rank) for row in level]
    return ranked


def decimal(number: float | None, places: int = 1) -> str:
    """Format a score, showing -0.0 as 0.0 and None as an empty string."""
    return "" if number is None else f"{round(number, places) + 0:.{places}f}"


def aligned(table: Sequence[Sequence[str]]) -> list[str]:
    """Return a table as lines of text, padded so that the columns line up.

    The second column, which has the names, is aligned to the left.
    """
    widths = [max(map(width_of, column)) for column in zip(*table)]
    return ["  ".join(cell + " " * (widths[1] - width_of(cell)) if place == 1
                      else cell.rjust(widths[place])
                      for place, cell in enumerate(cells)) for cells in table]
