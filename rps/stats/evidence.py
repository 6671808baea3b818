"""Deciding which of a player's apparent habits are unlikely to be luck."""

from collections import Counter
from collections.abc import Sequence
from itertools import chain
from math import log
from typing import NamedTuple

from rps.rules import MOVES
from rps.stats.binomial import surprise
from rps.stats.known_habits import HABITS, MAX_PATTERN_ROUNDS, Habit, Situation

MAX_HABITS = 3
# A player who moves at random is wrongly told that they have a habit with at
# most this probability. The probability is divided equally among the habits
# that are tested (Bonferroni's correction).
FALSE_ALARM_RATE = 0.05
MIN_SURPRISE = log(len(HABITS) / FALSE_ALARM_RATE)
# When several habits score within this margin of the top score, the simplest
# of them is reported.
SIMPLER_MARGIN = 1.2

Played = Counter[tuple[Situation, int]]
# For each situation, the probabilities of playing rock, paper and scissors.
Expected = dict[Situation, list[float]]


class Finding(NamedTuple):
    """A habit, which the player followed `kept` times out of `chances`."""

    habit: Habit
    kept: int
    chances: int


def find_habits(mine: Sequence[str], theirs: Sequence[str]) -> list[Finding]:
    """Return the strongest habits of the player whose moves are `mine`.

    A habit is omitted if it is only a side effect of one already found. For
    example, someone who always plays rock also avoids paper.
    """
    played = _tally(mine, theirs)
    expected = {situation: [1 / 3] * 3 for situation, _ in played}
    found: list[Finding] = []

    def score_of(finding: Finding) -> float:
        chance = (_chance(finding, played, expected) if found
                  else finding.habit.move_count / 3)
        return surprise(finding.kept, finding.chances, chance)

    candidates = [_count(habit, played) for habit in HABITS]
    while len(found) < MAX_HABITS:
        scores = {finding: score for finding in candidates
                  if (score := score_of(finding)) >= MIN_SURPRISE}
        if not scores:
            break
        candidates = list(scores)
        best = next(finding for finding in candidates if scores[finding]
                    >= max(scores.values()) - SIMPLER_MARGIN)
        found.append(best)
        candidates.remove(best)
        # Adjust the move probabilities in `expected` to allow for this habit.
        # Otherwise the next pass could find the same habit in different words.
        _expect(best, _chance(best, played, expected), expected)
    return found


def likeliest_habit(mine: Sequence[str],
                    theirs: Sequence[str]) -> Finding | None:
    """Return the habit that is least likely to be luck, even if it is weak."""
    played = _tally(mine, theirs)
    findings = [_count(habit, played) for habit in HABITS]
    scores = {finding: score for finding in findings if (score := surprise(
        finding.kept, finding.chances, finding.habit.move_count / 3))}
    return max(scores, key=scores.__getitem__, default=None)


def _tally(mine: Sequence[str], theirs: Sequence[str]) -> Played:
    """Count how often each move was played in each situation."""
    my = list(map(MOVES.index, mine))
    their_last = chain([None], map(MOVES.index, theirs))
    earlier = [chain([None] * ago, my)
               for ago in range(MAX_PATTERN_ROUNDS, 0, -1)]
    # Count plain tuples, and then build a Situation for each distinct tuple.
    # In a long game, this is much faster than building one for every round.
    rows = Counter(zip(my, their_last, *earlier))
    return Counter({
        (Situation(tuple(each for each in past if each is not None), last),
         move): times for (move, last, *past), times in rows.items()})


def _count(habit: Habit, played: Played) -> Finding:
    kept = chances = 0
    for (situation, move), times in played.items():
        if allowed := habit.allows(situation):
            chances += times
            if move in allowed:
                kept += times
    return Finding(habit, kept, chances)


def _chance(finding: Finding, played: Played, expected: Expected) -> float:
    """Return the probability that a move fits `finding.habit` by chance.

    The move is assumed to be drawn from `expected`, which has the probability
    of each move in each situation.
    """
    kept = sum(times * expected[situation][move]
               for (situation, _), times in played.items()
               for move in finding.habit.allows(situation))
    return kept / max(finding.chances, 1)


def _expect(finding: Finding, chance: float, expected: Expected) -> None:
    """Adjust the probabilities in `expected` to account for a habit.

    `chance` is the probability of following the habit, according to `expected`
    before this call. The adjustment brings that probability close to the rate
    observed in `finding`.
    """
    habit, kept, chances = finding
    boost = (kept + 0.5) / (chances - kept + 0.5) * (1 - chance) / chance
    for situation, weights in expected.items():
        for move in habit.allows(situation):
            weights[move] *= boost
        total = sum(weights)
        weights[:] = [weight / total for weight in weights]
