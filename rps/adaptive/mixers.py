"""Two ways to turn many clues into one forecast.

Both learn a complex weight for each clue. Its length is how far to trust the
clue, and its angle is how to second-guess it.
"""

from collections.abc import Sequence
from math import exp

from rps.adaptive.arrows import average, softmax

__all__: list[str] = []


class Leader:
    """Follows the clues that have been best lately, each judged alone."""

    def __init__(self, size: int, memory: float) -> None:
        self.memory = memory
        self.clues = [0j] * size
        self.agreement = [0j] * size
        self.exposure = [0.0] * size

    def update(self, move: complex, clues: list[complex]) -> complex:
        """Learn that `move` followed the last clues; forecast from these."""
        memory = self.memory
        self.agreement = [memory * old + move * clue.conjugate()
                          for old, clue in zip(self.agreement, self.clues)]
        self.exposure = [memory * old + abs(clue) ** 2
                         for old, clue in zip(self.exposure, self.clues)]
        self.clues = clues
        weights = [agreement / (exposure + 2) for agreement, exposure
                   in zip(self.agreement, self.exposure)]
        return average([w * c for w, c in zip(weights, clues)],
                       [abs(w * a) for w, a in zip(weights, self.agreement)])


class Blend:
    """Adds clues up, each weighted by what it knows that the rest do not."""

    def __init__(self, weights: Sequence[complex], firmness: float,
                 doubt: float) -> None:
        self.doubt = doubt
        self.weights = list(weights)
        self.agreement = [weight * firmness for weight in weights]
        self.exposure = [firmness] * len(weights)
        self.clues = [0j] * len(weights)
        self.forecast = 0j

    def update(self, move: complex, clues: list[complex]) -> complex:
        """Learn that `move` followed the last clues; forecast from these."""
        surprise = move - self.forecast
        news = 0.85 * (1 - 0.93 * abs(self.forecast) ** 2)
        total = 0j
        for i, clue in enumerate(self.clues):
            seen = news * abs(clue) ** 2
            exposure = self.exposure[i] = (
                0.9993 * self.exposure[i] + seen + .0007 * 6)
            agreement = self.agreement[i] = (
                0.9993 * self.agreement[i] + surprise * clue.conjugate()
                + seen * self.weights[i])
            weight = agreement / exposure
            belief = 1 / (1 + exp(self.doubt - abs(weight * agreement)))
            self.weights[i] = weight = weight * belief
            total += weight * clues[i]
        self.clues = clues
        self.forecast = softmax(total)
        return self.forecast
