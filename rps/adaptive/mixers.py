"""The two mixers, which combine many guesses into one forecast.

A clue is a guess at the next move, as a complex number (see arrows.py). Both
mixers learn a complex weight for each clue. The weight's length is how much to
trust the clue. The weight's angle corrects a clue that is regularly wrong in
the same way, such as one that says rock whenever paper is coming.

Each clue contributes clue * weight to the forecast. A mixer keeps the latest
contributions, so that the forecast can be explained.

The two loops here take nearly all of the adaptive player's time, so they skip
weak clues as early as they can.
"""

from collections.abc import Sequence

from rps.adaptive.arrows import ARROWS, average, leanings, softmax


class Evidence:
    """How well one clue has predicted the opponent's moves.

    A clue is a guess at the next move, as a complex number. Two sums are kept
    over the rounds:

    * `agreement` sums the rotation from the clue to the actual move, as a
      complex number. For a useful clue, the rotations are alike, so the sum
      grows. For a useless clue, they cancel out.
    * `exposure` sums the squared length of the clue.

    The best weight for the clue is roughly agreement / exposure. A clue is
    rated by its "merit", which is abs(agreement)**2 / exposure. A useless clue
    has a merit of about 1, and a useful clue has more.
    """

    def __init__(self, agreement: complex = 0j) -> None:
        self.agreement = agreement
        self.exposure = 0.0
        self.clue = self.weight = 0j


class Leader:
    """Forecasts by following the guesses (clues) that did best recently.

    It judges each clue separately, so it finds one good clue quickly, but
    cannot combine two partly useful clues. A higher `sharpness` gives more of
    the weight to the very best clue.
    """

    # This is added to the denominator of each clue's merit (see Evidence), so
    # that one lucky guess cannot make a clue look like the best.
    PRIOR_STRENGTH = 1.5

    def __init__(self, size: int, memory: float, sharpness: float) -> None:
        self.memory, self.sharpness = memory, sharpness
        self.records = [Evidence() for _ in range(size)]
        self.contributions: dict[int, complex] = {}

    def update(self, move: complex, clues: list[complex]) -> complex:
        """Learn from the opponent's last `move`, and forecast their next.

        `clues` has each predictor's guess at that next move.
        """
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
        # Add a score of 0 that belongs to no clue. Its share of the weight is
        # discarded, so the forecast is weaker when all real scores are low.
        shares = softmax([*scores, 0.0])
        self.contributions = {index: guesses[index] * share
                              for index, share in zip(guesses, shares)}
        return sum(self.contributions.values())


class Blend:
    """Combines guesses (clues) into a forecast by online logistic regression.

    * `weights` has the starting weight of each clue.
    * A higher `prior_strength` makes the weights change more slowly.
    * A clue is used only if its merit (see Evidence) exceeds `min_merit`.
      Otherwise the many useless clues would add too much noise.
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
        """Learn from the opponent's last `move`, and forecast their next.

        `clues` has each predictor's guess at that next move.
        """
        memory, min_merit = self.MEMORY, self.min_merit
        prior_strength = self.prior_strength
        error = move - self.forecast
        uncertainty = 0.8 * (1 - abs(self.forecast) ** 2)
        self.contributions = {}
        for index, record in enumerate(self.records):
            strength = abs(record.clue)
            exposed = uncertainty * strength * strength
            rotation = error * record.clue.conjugate()
            # If this clue was used in the last forecast, its contribution was
            # subtracted when `error` was computed. Add it back, so that the
            # clue gets credit for what it has already predicted.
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
