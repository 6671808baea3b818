"""From results to scores, their 95% intervals, and the ranks that follow.

An interval is taken over matches. The rounds of a match are far from
independent, but its seed makes each match so.
"""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Sequence
from math import fsum, sqrt
from statistics import fmean, variance
from typing import NamedTuple

from rps.bots.games import BotGame
from rps.bots.games.base import Totals
from rps.classroom.play.bot_match import PlannedMatch
from rps.classroom.play.schedule import Schedule
from rps.classroom.submissions.roster import Roster

Interval = tuple[float, float]

# Student's t at 97.5%, for the few degrees of freedom where the series fails.
SMALL_T = {1: 12.706, 2: 4.303, 3: 3.182}
NORMAL = 1.959964
TAIL = 0.025  # the chance of missing the true score, on each side


class Series(NamedTuple):
    """A bot's score in each match against one opponent."""

    scores: Sequence[float]
    is_certain: bool = False  # whether every match must end alike


Scores = dict[str, dict[str, Series]]  # by entrant and opponent


def mean_score(record: Sequence[Series]) -> float:
    return fmean(fmean(series.scores) for series in record)


def interval(record: Sequence[Series], bounds: Interval,
             caution: float = 1) -> Interval:
    """Bound a mean score. `caution` widens the margin for noise."""
    centre, (worst, best) = mean_score(record), bounds
    samples = [series.scores for series in record if not series.is_certain]
    if not samples:
        return centre, centre
    noise = caution * _noise(samples) / len(record)
    # Matches that end alike show no noise, and prove little. An outcome that
    # comes this often could well have stayed away, and it could be anything.
    unseen = 1 - TAIL ** (1 / (len(samples) * min(map(len, samples))))
    weight = unseen * len(samples) / len(record)
    means = list(map(fmean, samples))
    return (max(worst, centre - noise - weight * (max(means) - worst)),
            min(best, centre + noise + weight * (best - min(means))))


def ranks(intervals: Sequence[Interval]) -> list[int]:
    """Rank each entrant 1 plus the number whose intervals lie above its."""
    lows = sorted(low for low, _ in intervals)
    return [1 + len(lows) - bisect_right(lows, high + 1e-9)
            for _, high in intervals]


def _noise(samples: list[Sequence[float]]) -> float:
    """Return Welch's margin for the sum of the samples' means."""
    parts = [(variance(scores) / len(scores), len(scores) - 1)
             for scores in samples if len(scores) > 1]
    # One match cannot show its own noise. The spread across such pairings
    # includes that noise, so it errs on the wide side.
    singles = [scores[0] for scores in samples if len(scores) == 1]
    if len(singles) > 1:
        parts.append((variance(singles) * len(singles), len(singles) - 1))
    total = fsum(part for part, _ in parts)
    if total < 1e-20:
        return 0
    return sqrt(total) * _t(total**2 / fsum(part**2 / freedom
                                            for part, freedom in parts))


def _t(freedom: float) -> float:
    whole = int(freedom + 1e-9)
    if whole in SMALL_T:
        return SMALL_T[whole]
    z = NORMAL  # the Cornish-Fisher series
    return (z + (z**3 + z) / (4 * freedom)
            + (5 * z**5 + 16 * z**3 + 3 * z) / (96 * freedom**2)
            + (3 * z**7 + 19 * z**5 + 17 * z**3 - 15 * z) / (384 * freedom**3))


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
        # Of two bots that do equally well, the later one is the last word.
        late = {bot.name for bot in roster.entrants if bot.is_late}
        for name in sorted(self.everyone, key=lambda name: (
                -round(mean_score(self.everyone[name]), 9), name not in late,
                name)):
            best.setdefault(self._authors[name], name)
        drafts = self.scores.keys() - best.values()
        self.finalists = {
            name: {other: record[other] for other in record
                   if other not in drafts}
            for name, record in self.scores.items() if name not in drafts}

    def _read(self, schedule: Schedule, roster: Roster) -> None:
        opponents = {bot.name for bot in roster.field or roster.entrants}
        for one, two in schedule.working_pairs():
            results = [schedule.results[PlannedMatch(one, two, number).key]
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
