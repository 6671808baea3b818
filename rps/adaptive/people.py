"""What people tend to do, for the rounds before we know this person.

people.json is fitted, by tests/benchmarks/fit_people.py, to games collected by
Erik Brockbank and Edward Vul, "Repeated rock, paper, scissors play reveals
limits in adaptive sequential behavior", Cognitive Psychology 151 (2024), CC0.
"""

import os
from functools import cache

from rps.adaptive.history import History
from rps.adaptive.network import Network, Weights
from rps.adaptive.predictors import FAST, FOREVER, Echo, Predictor, Tally

# Not pathlib, whose import would delay the first prompt.
WEIGHTS_FILE = os.path.join(os.path.dirname(__file__), "people.json")


class Habits:
    """The few clues that tell most about a person's next move."""

    def __init__(self) -> None:
        self.of_them: list[Predictor] = [
            Tally(FAST, "result", origin="own"),  # meet a result as before
            Tally(FAST, "shift", origin="own"),  # chain shifts as before
            Tally(FOREVER, "own", 2),  # repeat runs of three moves
            Tally(FOREVER, "both", 2),  # follow two rounds as before
            Echo("own", 20),  # repeat longer runs
        ]
        self.of_us = Tally(FAST, origin="own")  # answer our recent shifts

    def clues(self, theirs: History, ours: History) -> list[complex]:
        # The last clue is always 1, so its weight is a guess in itself.
        return [*(predictor.update(theirs) for predictor in self.of_them),
                self.of_us.update(ours), 1]


class People:
    """Weighs each habit as it would deserve for people in general.

    A network follows the game, and gives new weights after every round.
    """

    def __init__(self, weights: Weights) -> None:
        self.habits = Habits()
        self.network = Network(weights)

    def clues(self, theirs: History, ours: History) -> list[complex]:
        outputs = self.network.update(theirs["both"][-1])
        weights = map(complex, outputs[::2], outputs[1::2])
        return [weight * clue for weight, clue
                in zip(weights, self.habits.clues(theirs, ours))]


@cache
def fitted_weights() -> Weights:
    import json  # here, because the first prompt does not need it

    with open(WEIGHTS_FILE, "rb") as file:
        weights: Weights = json.load(file)
    return weights
