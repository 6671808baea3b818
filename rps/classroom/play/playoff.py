"""Finding the winner: more matches for those who could still be first.

Looking again and again gives luck many chances to crown somebody, and one
bot's good luck is often its rival's bad luck. So the intervals here are wider
than those of the standings. tests/benchmarks/playoff.py measures the effect.
"""

from collections.abc import Collection
from typing import NamedTuple

from rps.classroom.play.schedule import Stage
from rps.classroom.play.scores import Scores, interval, mean_score, ranks

FEWEST_MATCHES = 10  # in a pairing, before a tie is accepted
MOST_GROWTH = 8  # three doublings
CAUTION = 1.4


class Verdict(NamedTuple):
    """The winner, or all who tie."""

    leaders: list[str]
    matches: int  # the fewest in any pairing of theirs that chance could sway
    is_dead_heat: bool  # whether their scores are equal, and have never varied


class Playoff:
    """Follows `matches` a pairing, whose scores lie within `bounds`."""

    def __init__(self, matches: int, bounds: tuple[float, float]) -> None:
        self.cap = MOST_GROWTH * max(matches, FEWEST_MATCHES)
        self._matches, self._bounds = matches, bounds

    def next_stage(self, scores: Scores, out: Collection[str] = ()) -> Stage:
        """Return what must be played next: nothing, once there is a verdict.

        Everybody is considered afresh, so a contender can come back. Those who
        are `out` keep their scores, but play no more.
        """
        contenders, matches, is_dead_heat = self.verdict(scores, out)
        if len(contenders) < 2 or is_dead_heat and matches >= FEWEST_MATCHES:
            return {}
        matches = (FEWEST_MATCHES if matches < FEWEST_MATCHES
                   else min(2 * matches, self.cap))
        # A score is a mean over all opponents, so every one is played again.
        return {(name, opponent): matches for name in contenders
                for opponent, series in scores[name].items()
                if opponent not in out and not series.is_certain
                and len(series.scores) < matches}

    def verdict(self, scores: Scores, out: Collection[str] = ()) -> Verdict:
        """Name those who could still be first."""
        records = {name: list(each.values()) for name, each in scores.items()
                   if name not in out}
        places = ranks([interval(record, self._bounds, CAUTION)
                        for record in records.values()])
        leaders = [name for name, place in zip(records, places) if place == 1]
        theirs = [series for name in leaders
                  for other, series in scores[name].items()
                  if other not in out]
        means = {round(mean_score(records[name]), 9) for name in leaders}
        return Verdict(
            leaders, min((len(series.scores) for series in theirs
                          if not series.is_certain), default=self._matches),
            len(means) == 1 and all(len(set(series.scores)) == 1
                                    for series in theirs))
