"""Finding the winner: more matches for those who could still be first.

Looking again and again gives luck many chances to crown somebody, and one
bot's good luck is often its rival's bad luck. So the intervals here are wider
than those of the standings. tests/benchmarks/playoff.py measures the effect.
"""

from collections.abc import Collection, Sequence
from math import fsum, sqrt
from statistics import fmean
from typing import NamedTuple

from rps.classroom.play.intervals import NORMAL, Interval, interval, ranks

FEWEST_MATCHES = 10  # in a pairing; fewer may all end alike, and look certain
MOST_GROWTH = 8  # three doublings
WIDENING = 1.6

Scores = dict[str, dict[str, list[float]]]  # by entrant, opponent and match
Stage = dict[tuple[str, str], int]  # the matches that pairings must reach


class Verdict(NamedTuple):
    """The winner, or all who tie."""

    leaders: list[str]
    matches: int  # the fewest in any pairing of theirs


class Playoff:
    """Follows `matches` a pairing, whose scores lie within `bounds`."""

    def __init__(self, matches: int, bounds: Interval) -> None:
        self.cap = MOST_GROWTH * max(matches, FEWEST_MATCHES)
        self._bounds = bounds

    def next_stage(self, scores: Scores) -> Stage:
        """Return what must be played next: nothing, once there is a verdict.

        Everybody is considered afresh, so a contender can come back.
        """
        if not scores:
            return {}
        leader = max(scores, key=lambda name: (_mean(scores[name].values()),
                                               name))
        if _fewest(scores, [leader]) < FEWEST_MATCHES:
            # Until the mark to beat is known, hardly anyone can be let off.
            return _stage(scores, [leader], FEWEST_MATCHES)
        contenders, matches = self.verdict(scores)
        is_certain = all(len(set(each)) == 1 for name in contenders
                         for each in scores[name].values())
        if matches < FEWEST_MATCHES:
            return _stage(scores, contenders, FEWEST_MATCHES)
        if len(contenders) == 1 or is_certain or matches >= self.cap:
            return {}
        return _stage(scores, contenders, min(2 * matches, self.cap))

    def verdict(self, scores: Scores) -> Verdict:
        """Name those who could still be first."""
        places = ranks([self._cautious_interval(list(record.values()))
                        for record in scores.values()])
        leaders = [name for name, place in zip(scores, places) if place == 1]
        return Verdict(leaders, _fewest(scores, leaders))

    def _cautious_interval(self, samples: list[list[float]]) -> Interval:
        (low, high), mean = interval(samples), _mean(samples)
        # A short pairing is taken to be as noisy as any could be.
        worst, best = self._bounds
        doubt = NORMAL * (best - worst) / 2 / len(samples) * sqrt(fsum(
            1 / len(each) for each in samples if len(each) < FEWEST_MATCHES))
        return (mean - max(doubt, WIDENING * (mean - low)),
                mean + max(doubt, WIDENING * (high - mean)))


def _mean(samples: Collection[Sequence[float]]) -> float:
    return fmean(map(fmean, samples))


def _fewest(scores: Scores, names: list[str]) -> int:
    return min((len(each) for name in names for each in scores[name].values()),
               default=0)


def _stage(scores: Scores, names: list[str], matches: int) -> Stage:
    """A score is a mean over all opponents, so every one is played again."""
    return {(name, opponent): matches for name in names
            for opponent, played in scores[name].items()
            if len(played) < matches}
