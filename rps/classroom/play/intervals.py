"""A score's 95% interval, taken over matches, and the ranks that follow.

The rounds of a match are far from independent; its seed makes a match so.
"""

from bisect import bisect_right
from collections.abc import Sequence
from math import fsum, inf, sqrt
from statistics import fmean, variance

Interval = tuple[float, float]

# Student's t at 97.5%, for the few degrees of freedom where the series fails.
SMALL_T = {1: 12.706, 2: 4.303, 3: 3.182}
NORMAL = 1.959964


def interval(samples: Sequence[Sequence[float]]) -> Interval:
    """Bound the mean, over opponents, of each one's mean match score."""
    if min(map(len, samples)) == 1:
        # One match cannot show its own noise. The spread across opponents
        # includes that noise, so it errs on the wide side.
        if len(samples) == 1:
            return -inf, inf
        samples = [list(map(fmean, samples))]
    # Some pairings turn on their first move, and a few matches miss the rare
    # outcome's weight. Counting the extremes twice leans towards it, as in
    # Agresti and Coull's interval for a proportion.
    leaning = [[*scores, min(scores), max(scores)] for scores in samples]
    lows, highs = zip(_welch(samples), _welch(leaning))
    return min(lows), max(highs)


def ranks(intervals: Sequence[Interval]) -> list[int]:
    """Rank each entrant 1 plus the number whose intervals lie above its."""
    lows = sorted(low for low, _ in intervals)
    return [1 + len(lows) - bisect_right(lows, high + 1e-9)
            for _, high in intervals]


def _welch(samples: Sequence[Sequence[float]]) -> Interval:
    sizes = list(map(len, samples))  # which a playoff makes unequal
    variances = [variance(scores) / len(scores) for scores in samples]
    total, centre = fsum(variances), fmean(map(fmean, samples))
    if total < 1e-20:
        return centre, centre
    freedom = total**2 / fsum(each**2 / (size - 1)
                              for each, size in zip(variances, sizes))
    margin = _t(freedom) * sqrt(total) / len(samples)
    return centre - margin, centre + margin


def _t(freedom: float) -> float:
    whole = int(freedom + 1e-9)
    if whole in SMALL_T:
        return SMALL_T[whole]
    z = NORMAL  # the Cornish-Fisher series
    return (z + (z**3 + z) / (4 * freedom)
            + (5 * z**5 + 16 * z**3 + 3 * z) / (96 * freedom**2)
            + (3 * z**7 + 19 * z**5 + 17 * z**3 - 15 * z) / (384 * freedom**3))
