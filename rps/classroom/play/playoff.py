"""The playoff, which gives extra matches to the bots that could be first.

The playoff uses wider confidence intervals than the standings do, for two
reasons:

- It checks for a winner after each set of extra matches, and every check is
  another chance to pick a bot that was only lucky.
- When one bot beats its rival by luck, its own score rises and the rival's
  score falls, so the same luck widens the gap between them twice.

tests/benchmarks/playoff.py measures how often the playoff is wrong.
"""

from collections.abc import Collection
from typing import NamedTuple

from rps.classroom.play.schedule import Stage
from rps.classroom.play.scores import Scores, interval, mean_score, ranks

# Each pair plays at least this many matches before a tie is accepted.
MIN_MATCHES = 10
# A pair plays at most this many times its original number of matches, or this
# many times MIN_MATCHES if that is more.
MAX_GROWTH = 8
# A playoff multiplies each score's margin for sampling error by this factor.
MARGIN_FACTOR = 1.4


class Verdict(NamedTuple):
    """The playoff's winner, or all the bots that tie for first."""

    leaders: list[str]
    # The fewest matches that any leader has played against any one opponent,
    # not counting pairs in which neither bot uses randomness.
    matches: int
    # True if the leaders have the same mean score, and no leader's score
    # against an opponent has changed from one match to the next.
    is_exact_tie: bool


class Playoff:
    """Chooses the playoff's matches, and names its winner.

    `matches` is how many matches each pair of bots played before the playoff.
    `bounds` gives the lowest and highest possible scores.
    """

    def __init__(self, matches: int, bounds: tuple[float, float]) -> None:
        self.cap = MAX_GROWTH * max(matches, MIN_MATCHES)
        self._matches, self._bounds = matches, bounds

    def next_stage(self, scores: Scores, out: Collection[str] = ()) -> Stage:
        """Choose the pairs of bots that must play more matches.

        Return {pair: the total number of matches that it must reach}, or {} if
        the playoff is over. Each call considers every bot, so a bot that had
        fallen behind can become a contender again.

        `out` names the bots that have failed. They keep their scores, but play
        no more matches.
        """
        contenders, matches, is_exact_tie = self.verdict(scores, out)
        if len(contenders) < 2 or is_exact_tie and matches >= MIN_MATCHES:
            return {}
        matches = (MIN_MATCHES if matches < MIN_MATCHES
                   else min(2 * matches, self.cap))
        # A score is a mean over all opponents, so a contender must play more
        # matches against every opponent.
        return {(name, opponent): matches for name in contenders
                for opponent, series in scores[name].items()
                if opponent not in out and not series.is_certain
                and len(series.scores) < matches}

    def verdict(self, scores: Scores, out: Collection[str] = ()) -> Verdict:
        """Return the bots that could still be first, except those in `out`."""
        records = {name: list(each.values()) for name, each in scores.items()
                   if name not in out}
        places = ranks([interval(record, self._bounds, MARGIN_FACTOR)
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
