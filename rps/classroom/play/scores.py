"""Calculating scores, their 95% confidence intervals, and ranks.

An interval treats each match as one sample. The rounds within a match depend
on each other, but matches are independent, because each has its own seed.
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

# The 97.5th percentile of Student's t distribution, for 1 to 3 degrees of
# freedom. The approximation in _t() is too inaccurate for so few.
SMALL_T = {1: 12.706, 2: 4.303, 3: 3.182}
NORMAL_QUANTILE = 1.959964
# A 95% interval leaves a 2.5% chance that the true score is above it, and a
# 2.5% chance that the true score is below it.
TAIL_PROBABILITY = 0.025


class Series(NamedTuple):
    """A bot's score in each match against one opponent."""

    scores: Sequence[float]
    # True if neither bot used randomness, so every match is the same.
    is_certain: bool = False


Scores = dict[str, dict[str, Series]]  # keyed by entrant, then by opponent


def mean_score(record: Sequence[Series]) -> float:
    return fmean(fmean(series.scores) for series in record)


def interval(record: Sequence[Series], bounds: Interval,
             margin_factor: float = 1) -> Interval:
    """Return the 95% confidence interval for a bot's mean score.

    - `record` has the bot's scores against each opponent.
    - `bounds` gives the lowest and highest possible scores.
    - `margin_factor` multiplies the margin for sampling error. It does not
      affect a second margin, which allows for outcomes that are too rare to
      have appeared in `record`.
    """
    centre, (worst, best) = mean_score(record), bounds
    samples = [series.scores for series in record if not series.is_certain]
    if not samples:
        return centre, centre
    noise = margin_factor * _noise(samples) / len(record)
    # Widen the interval, because a small sample may have missed a rare
    # outcome. `unseen` is an upper confidence limit on that outcome's
    # probability: about 0.31 after 10 matches. For the interval's low end,
    # assume that the outcome has the worst possible score. For the high end,
    # assume that it has the best.
    matches = len(samples) * min(map(len, samples))
    unseen = 1 - TAIL_PROBABILITY ** (1 / matches)
    weight = unseen * len(samples) / len(record)
    means = list(map(fmean, samples))
    return (max(worst, centre - noise - weight * (max(means) - worst)),
            min(best, centre + noise + weight * (best - min(means))))


def ranks(intervals: Sequence[Interval]) -> list[int]:
    """Return the rank of each interval.

    The rank is 1 plus the number of intervals that lie entirely above it. For
    example, (5, 9), (4, 6) and (1, 3) have the ranks 1, 1 and 3.
    """
    lows = sorted(low for low, _ in intervals)
    return [1 + len(lows) - bisect_right(lows, high + 1e-9)
            for _, high in intervals]


def _noise(samples: list[Sequence[float]]) -> float:
    """Return the margin of error for the sum of the samples' means.

    This is half the width of Welch's t interval.
    """
    parts = [(variance(scores) / len(scores), len(scores) - 1)
             for scores in samples if len(scores) > 1]
    # A variance needs at least two scores. So for the opponents that were
    # played only once, use the variance of all those scores together. This
    # overestimates the noise, which is safer than underestimating it.
    singles = [scores[0] for scores in samples if len(scores) == 1]
    if len(singles) > 1:
        parts.append((variance(singles) * len(singles), len(singles) - 1))
    total = fsum(part for part, _ in parts)
    if total < 1e-20:
        return 0
    return sqrt(total) * _t(total**2 / fsum(part**2 / freedom
                                            for part, freedom in parts))


def _t(freedom: float) -> float:
    """Return the 97.5th percentile of Student's t distribution."""
    whole = int(freedom + 1e-9)
    if whole in SMALL_T:
        return SMALL_T[whole]
    # Approximate the percentile with the Cornish-Fisher series.
    z = NORMAL_QUANTILE
    return (z + (z**3 + z) / (4 * freedom)
            + (5 * z**5 + 16 * z**3 + 3 * z) / (96 * freedom**2)
            + (3 * z**7 + 19 * z**5 + 17 * z**3 - 15 * z) / (384 * freedom**3))


class Scoreboard:
    """Collects each entrant's scores from a completed schedule.

    The scores are kept in two tables:

    - `everyone` has every entrant, and is used to choose each student's best
      bot. It leaves out the playoff's matches. If several opponents belong to
      one student, the scores against them are averaged, as if they were one
      opponent.
    - `finalists` has only each student's best bot, and decides the grades. It
      includes the playoff's matches.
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
        # If two of a student's bots tie, prefer one that was submitted late.
        late = {bot.name for bot in roster.entrants if bot.is_late}
        for name in sorted(self.everyone, key=lambda name: (
                -round(mean_score(self.everyone[name]), 9), name not in late,
                name)):
            best.setdefault(self._authors[name], name)
        not_best = self.scores.keys() - best.values()
        self.finalists = {
            name: {other: record[other] for other in record
                   if other not in not_best}
            for name, record in self.scores.items() if name not in not_best}

    def _read(self, schedule: Schedule, roster: Roster) -> None:
        opponents = {bot.name for bot in roster.opponents or roster.entrants}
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
        """Return one Series per opposing student, averaged over their bots.

        Only the first `matches` matches against each bot are used.
        """
        groups = defaultdict(list)
        for name, series in record.items():
            groups[self._authors.get(name, name)].append(series)
        return [Series(list(map(fmean, zip(*(each.scores[:matches]
                                             for each in group)))),
                       all(each.is_certain for each in group))
                for group in groups.values()]
