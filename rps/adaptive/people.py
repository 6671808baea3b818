"""What people tend to do, for the rounds before we know this person.

people.json is fitted, by tests/benchmarks/fit_people.py, to games collected by
Erik Brockbank and Edward Vul, "Repeated rock, paper, scissors play reveals
limits in adaptive sequential behavior", Cognitive Psychology 151 (2024), CC0.
"""

import os
from functools import cache
from math import dist, hypot, tanh
from typing import TypedDict

from rps.adaptive.history import History
from rps.adaptive.predictors import FAST, FOREVER, Echo, Predictor, Tally

Matrix = list[list[float]]  # each row ends with a constant to add

# Not pathlib, whose import would delay the first prompt.
WEIGHTS_FILE = os.path.join(os.path.dirname(__file__), "people.json")


class Weights(TypedDict):
    """What the network was taught. Each gate has a row for each unit."""

    # For each symbol that can be heard: what it adds to the gates' rows.
    symbols: Matrix
    gates: Matrix  # the rows that recall, then that keep, then that propose
    outputs: Matrix


class Layer:
    """Adds up some values several times, with a row of weights each time."""

    def __init__(self, matrix: Matrix) -> None:
        self.rows = [(tuple(row), hypot(*row) ** 2) for row in matrix]

    def sums(self, values: list[float]) -> list[float]:
        point = (*values, 1.0)
        square = hypot(*point) ** 2
        # This is sum(a * b for a, b in zip(row, point)), by the law of
        # cosines, which is several times faster because dist() loops in C.
        return [(row_square + square - dist(row, point) ** 2) / 2
                for row, row_square in self.rows]


class Network:
    """Hears one symbol a round, and answers with a list of numbers.

    It is a small recurrent neural network: a gated recurrent unit, or GRU. Its
    whole memory is a short list of numbers, partly overwritten each round.
    """

    def __init__(self, weights: Weights) -> None:
        self.symbols = weights["symbols"]
        self.gates = Layer(weights["gates"])
        self.outputs = Layer(weights["outputs"])
        self.units = [0.0] * (len(weights["gates"]) // 3)

    def update(self, symbol: int) -> list[float]:
        heard, known = self.symbols[symbol], self.gates.sums(self.units)
        size = len(self.units)
        for unit, old in enumerate(self.units):
            second, third = unit + size, unit + 2 * size
            recall = sigmoid(heard[unit] + known[unit])
            keep = sigmoid(heard[second] + known[second])
            proposal = tanh(heard[third] + recall * known[third])
            self.units[unit] = keep * old + (1 - keep) * proposal
        return self.outputs.sums(self.units)


def sigmoid(number: float) -> float:
    """Squash any number into a share, between 0 and 1."""
    return 0.5 + 0.5 * tanh(0.5 * number)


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
