"""Two ways to turn many clues into one forecast.

Both learn a complex weight for each clue. Its length is how far to trust the
clue, and its angle is how to second-guess it. Nearly all of the player's time
goes on the two loops here, so they leave out clues without merit early.

A clue times its weight is its pull on the forecast. Each mixer keeps the
latest pulls, by the clue's place in the list, so that they can be explained.
"""

from collections.abc import Sequence

from rps.adaptive.arrows import ARROWS, average, leanings, softmax


class Evidence:
    """One clue's record. Its weight is about agreement / exposure.

    `agreement` sums the turns from the clue to the move that came: they pile
    up if the clue is any use, and cancel if not. `exposure` sums how boldly
    the clue spoke. |agreement|**2 / exposure is the clue's merit, which is
    about 1 by luck alone.
    """

    def __init__(self, agreement: complex = 0j) -> None:
        self.agreement = agreement
        self.exposure = 0.0
        self.clue = self.weight = 0j


class Leader:
    """Follows the clues with the most merit lately, each judged alone.

    It is quick to spot one good clue, but cannot combine two. The more
    `keenness`, the more it favours the very best over the runners-up.
    """

    CAUTION = 1.5  # extra exposure, so that one lucky guess does not lead

    def __init__(self, size: int, memory: float, keenness: float) -> None:
        self.memory, self.keenness = memory, keenness
        self.records = [Evidence() for _ in range(size)]
        self.pulls: dict[int, complex] = {}

    def update(self, move: complex, clues: list[complex]) -> complex:
        """Learn that `move` followed the last clues; forecast from these."""
        memory, caution = self.memory, self.CAUTION
        guesses, scores = {}, []
        for place, record in enumerate(self.records):
            turn = move * record.clue.conjugate()
            boldness = abs(turn)
            record.agreement = record.agreement * memory + turn
            record.exposure = record.exposure * memory + boldness * boldness
            record.clue = clue = clues[place]

            exposure, size = record.exposure + caution, abs(record.agreement)
            merit = size * size / exposure
            if merit > 1.0:
                guesses[place] = clue * record.agreement / exposure
                scores.append(merit * self.keenness)
        says = softmax([*scores, 0.0])  # the last is for making no guess
        self.pulls = {place: guesses[place] * say
                      for place, say in zip(guesses, says)}
        return sum(self.pulls.values())


class Blend:
    """Adds clues up, each weighted by what it knows that the rest do not.

    This is online logistic regression. It starts from `weights`, and the more
    `caution`, the more slowly it leaves them. A clue is muted until its merit
    passes `doubt`, or the noise of many useless clues would drown the rest.
    """

    MEMORY = 0.9994

    def __init__(self, weights: Sequence[complex], caution: float,
                 doubt: float) -> None:
        self.caution, self.doubt = caution, doubt
        self.records = [Evidence(weight * caution) for weight in weights]
        self.forecast = 0j
        self.pulls: dict[int, complex] = {}

    def update(self, move: complex, clues: list[complex]) -> complex:
        """Learn that `move` followed the last clues; forecast from these."""
        memory, caution, doubt = self.MEMORY, self.caution, self.doubt
        surprise = move - self.forecast
        uncertainty = 0.8 * (1 - abs(self.forecast) ** 2)
        self.pulls = {}
        for place, record in enumerate(self.records):
            boldness = abs(record.clue)
            exposed = uncertainty * boldness * boldness
            turn = surprise * record.clue.conjugate()
            if record.weight:  # it also earns its own part of the forecast
                turn += record.weight * exposed
            record.agreement = record.agreement * memory + turn
            record.exposure = record.exposure * memory + exposed
            record.clue, record.weight = clues[place], 0j

            exposure, size = record.exposure + caution, abs(record.agreement)
            merit = size * size / exposure
            if merit > doubt:
                belief = 1.0 - doubt / merit
                record.weight = record.agreement * (belief / exposure)
                self.pulls[place] = record.weight * record.clue
        total = sum(self.pulls.values())
        self.forecast = average(ARROWS, softmax(leanings(total)))
        return self.forecast
