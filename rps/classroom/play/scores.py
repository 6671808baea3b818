"""From results to scores, in which each student counts once."""

from collections import defaultdict
from collections.abc import Collection
from statistics import fmean

from rps.classroom.games import BotGame
from rps.classroom.games.base import Totals
from rps.classroom.play.intervals import Series, mean_score
from rps.classroom.play.match import Match
from rps.classroom.play.playoff import Scores
from rps.classroom.play.schedule import Schedule
from rps.classroom.submissions.roster import Roster


class Scoreboard:
    """Reads a schedule that is complete.

    `everyone` is each entrant against each author, from the matches that every
    pairing plays. That chooses each author's best bot. The `finalists` are
    those, against each other and the field, with any matches of a playoff.
    """

    def __init__(self, schedule: Schedule, roster: Roster,
                 game_type: BotGame) -> None:
        self.totals: dict[str, dict[str, list[Totals]]] = defaultdict(dict)
        self.scores: Scores = defaultdict(dict)
        self._authors, self._game_type = roster.authors(), game_type
        self._read(schedule, roster)
        self.everyone = {name: self._by_author(record, schedule.matches)
                         for name, record in self.scores.items()}
        best: dict[object, str] = {}
        for name in sorted(self.everyone, key=lambda name: (
                -round(mean_score(self.everyone[name]), 9), name)):
            best.setdefault(self._authors[name], name)
        self.finalists = self._without(self.scores.keys() - best.values())

    def _read(self, schedule: Schedule, roster: Roster) -> None:
        opponents = {bot.name for bot in roster.field or roster.entrants}
        for one, two in schedule.working_pairs():
            results = [schedule.results[Match(one, two, number).key]
                       for number in range(1, schedule.length(one, two) + 1)]
            totals = [result.totals for result in results]
            is_certain = len(set(totals)) == 1 and not any(
                result.may_vary for result in results)
            for name, other, side in (
                    (two.name, one.name, [*map(Totals.for_opponent, totals)]),
                    (one.name, two.name, totals)):
                if name in self._authors and other in opponents:
                    self.totals[name][other] = side
                    self.scores[name][other] = Series(
                        list(map(self._game_type.score, side)), is_certain)

    def _by_author(self, record: dict[str, Series],
                   matches: int) -> list[Series]:
        """Average over each author's bots, match by match."""
        groups = defaultdict(list)
        for name, series in record.items():
            groups[self._authors.get(name, name)].append(series)
        return [Series(list(map(fmean, zip(*(each.scores[:matches]
                                             for each in group)))),
                       all(each.is_certain for each in group))
                for group in groups.values()]

    def _without(self, drafts: Collection[str]) -> Scores:
        return {name: {other: series for other, series in record.items()
                       if other not in drafts}
                for name, record in self.scores.items() if name not in drafts}
