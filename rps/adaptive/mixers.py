"""Two ways to combine many clues into one forecast.

A clue is a guess at the next move, as a complex number (see arrows.py). Both
mixers learn a complex weight for each clue. The weight's length is how much to
trust the clue, and its angle rotates the guess to the move that usually comes.

A clue times its weight is its contribution to the forecast. Each mixer keeps
the latest contributions, so that the forecast can be explained.

The two loops here take nearly all of the adaptive player's time, so they skip
weak clues as early as they can.
"""

from collections.abc import Sequence

from rps.adaptive.arrows import ARROWS, average, leanings, softmax


class Evidence:
    """How well one clue has predicted the opponent's moves.

    `agreement` is the sum of the rotations from the clue to the actual move.
    They add up if the clue is useful, and cancel out if it is not. `exposure`
    is the sum of the clue's squared lengths.

    The clue's best weight is roughly agreement / exposure. Its merit is
    |agreement|**2 / exposure, which is about 1 for a useless clue.
    """

    def __init__(self, agreement: complex = 0j) -> None:
        self.agreement = agreement
        self.exposure = 0.0
        self.clue = self.weight = 0j


class Leader:
    """A mixer that follows the clues that have done best recently.

    It judges each clue separately, so it finds one good clue quickly, but
    cannot combine two partly useful clues. A higher `sharpness` gives more of
    the weight to the very best clue.
    """

    # This is added to each exposure, so that one lucky guess cannot put a clue
    # in the lead.
    PRIOR_STRENGTH = 1.5

    def __init__(self, size: int, memory: float, sharpness: float) -> None:
        self.memory, self.sharpness = memory, sharpness
        self.records = [Evidence() for _ in range(size)]
        self.contributions: dict[int, complex] = {}

    def update(self, move: complex, clues: list[complex]) -> complex:
        """Learn from the opponent's `move`, and forecast from new `clues`."""
        memory, prior_strength = self.memory, self.PRIOR_STRENGTH
        guesses, scores = {}, []
        for index, record in enumerate(self.records):
            rotation = move * record.clue.conjugate()
            strength = abs(rotation)
            record.agreement = record.agreement * memory + rotation
            record.exposure = record.exposure * memory + strength * strength
            record.clue = clue = clues[index]

            exposure = record.exposure + prior_strength
            size = abs(record.agreement)
            merit = size * size / exposure
            if merit > 1.0:
                guesses[index] = clue * record.agreement / exposure
                scores.append(merit * self.sharpness)
        # The extra score of 0 gives some weight to making no guess at all.
        shares = softmax([*scores, 0.0])
        self.contributions = {index: guesses[index] * share
                              for index, share in zip(guesses, shares)}
        return sum(self.contributions.values())


class Blend:
    """A mixer that adds the clues up, using online logistic regression.

    It starts from `weights`, and a higher `prior_strength` makes them change
    more slowly. A clue is ignored until its merit is above `min_merit`,
    because otherwise the many useless clues would add too much noise.
    """

    MEMORY = 0.9994

    def __init__(self, weights: Sequence[complex], prior_strength: float,
                 min_merit: float) -> None:
        self.prior_strength, self.min_merit = prior_strength, min_merit
        self.records = [Evidence(weight * prior_strength)
                        for weight in weights]
        self.forecast = 0j
        self.contributions: dict[int, complex] = {}

    def update(self, move: complex, clues: list[complex]) -> complex:
        """Learn from the opponent's `move`, and forecast from new `clues`."""
        memory, min_merit = self.MEMORY, self.min_merit
        prior_strength = self.prior_strength
        error = move - self.forecast
        uncertainty = 0.8 * (1 - abs(self.forecast) ** 2)
        self.contributions = {}
        for index, record in enumerate(self.records):
            strength = abs(record.clue)
            exposed = uncertainty * strength * strength
            rotation = error * record.clue.conjugate()
            # The error excludes what this clue already predicted, so add that
            # part back.
            if record.weight:
                rotation += record.weight * exposed
            record.agreement = record.agreement * memory + rotation
            record.exposure = record.exposure * memory + exposed
            record.clue, record.weight = clues[index], 0j

            exposure = record.exposure + prior_strength
            size = abs(record.agreement)
            merit = size * size / exposure
            if merit > min_merit:
                belief = 1.0 - min_merit / merit
                record.weight = record.agreement * (belief / exposure)
                self.contributions[index] = record.weight * record.clue
        total = sum(self.contributions.values())
        self.forecast = average(ARROWS, softmax(leanings(total)))
        return self.forecast
