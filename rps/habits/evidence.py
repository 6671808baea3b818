"""Telling a habit from luck."""

from collections import Counter
from collections.abc import Sequence
from math import lgamma, log
from typing import NamedTuple

from rps.habits.catalogue import HABITS, LONGEST_PATTERN, Habit, Situation
from rps.rules import MOVES

MOST_HABITS = 3
# The share of random players who may be told of a habit. Every habit in the
# catalogue is a chance to be wrong, so they divide it (Bonferroni).
FALSE_ALARMS = 0.05
ENOUGH_SURPRISE = log(len(HABITS) / FALSE_ALARMS)
# Of two habits that fit about equally well, the simpler is named.
SIMPLER_MARGIN = 1.2

Played = Counter[tuple[Situation, int]]
Expected = dict[Situation, list[float]]  # the probability of each move


class Finding(NamedTuple):
    """A habit, kept on `kept` of its `chances` occasions."""

    habit: Habit
    kept: int
    chances: int


def find_habits(mine: Sequence[str], theirs: Sequence[str]) -> list[Finding]:
    """Return the strongest habits in `mine`, no two saying the same."""
    played = _tally(mine, theirs)
    expected = {situation: [1 / 3] * 3 for situation, _ in played}
    found: list[Finding] = []

    def surprise(finding: Finding) -> float:
        chance = (_chance(finding, played, expected) if found
                  else finding.habit.in_three / 3)
        return _surprise(finding.kept, finding.chances, chance)

    candidates = [_count(habit, played) for habit in HABITS]
    while len(found) < MOST_HABITS:
        scores = {finding: score for finding in candidates
                  if (score := surprise(finding)) >= ENOUGH_SURPRISE}
        if not scores:
            break
        candidates = list(scores)
        best = next(finding for finding in candidates if scores[finding]
                    >= max(scores.values()) - SIMPLER_MARGIN)
        found.append(best)
        candidates.remove(best)
        # The next habit must surprise someone who knows this one.
        _expect(best, _chance(best, played, expected), expected)
    return found


def _tally(mine: Sequence[str], theirs: Sequence[str]) -> Played:
    """Count how often each move was played in each situation."""
    my = tuple(map(MOVES.index, mine))
    their_last = [None, *map(MOVES.index, theirs)]
    return Counter(
        (Situation(my[max(0, now - LONGEST_PATTERN):now], their_last[now]),
         move) for now, move in enumerate(my))


def _count(habit: Habit, played: Played) -> Finding:
    kept = chances = 0
    for (situation, move), times in played.items():
        if allowed := habit.allows(situation):
            chances += times
            kept += times * (move in allowed)
    return Finding(habit, kept, chances)


def _chance(finding: Finding, played: Played, expected: Expected) -> float:
    """Return how often a habit should be kept, going by `expected`."""
    kept = sum(times * expected[situation][move]
               for (situation, _), times in played.items()
               for move in finding.habit.allows(situation))
    return kept / max(finding.chances, 1)


def _expect(finding: Finding, chance: float, expected: Expected) -> None:
    """Raise the odds of a habit's moves from `chance` to what was seen."""
    habit, kept, chances = finding
    boost = (kept + 0.5) / (chances - kept + 0.5) * (1 - chance) / chance
    for situation, weights in expected.items():
        for move in habit.allows(situation):
            weights[move] *= boost
        total = sum(weights)
        weights[:] = [weight / total for weight in weights]


def _surprise(hits: int, tries: int, chance: float) -> float:
    """Return -log of the probability of `hits` or more by luck alone."""
    if hits <= tries * chance:
        return 0.0
    exactly = (lgamma(tries + 1) - lgamma(hits + 1) - lgamma(tries - hits + 1)
               + hits * log(chance) + (tries - hits) * log(1 - chance))
    term = or_more = 1.0  # relative to exactly `hits`, so nothing underflows
    for more in range(hits, tries):
        term *= (tries - more) / (more + 1) * chance / (1 - chance)
        or_more += term
        if term < 1e-12:
            break
    return -exactly - log(or_more)
