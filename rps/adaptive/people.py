"""A model of typical people, which helps in the first rounds of a game.

tests/benchmarks/fit_people.py trains the weights in people.json. The games
were collected by Erik Brockbank and Edward Vul, "Repeated rock, paper,
scissors play reveals limits in adaptive sequential behavior", Cognitive
Psychology 151 (2024), CC0.
"""

import os
from functools import cache
from math import dist, hypot, tanh
from typing import TypedDict

from rps.adaptive.history import History
from rps.adaptive.predictors import FAST, FOREVER, Echo, Predictor, Tally

Matrix = list[list[float]]  # each row is some weights, then a bias term

# This uses os.path, because importing pathlib would slow down start-up.
WEIGHTS_FILE = os.path.join(os.path.dirname(__file__), "people.json")


class Weights(TypedDict):
    """The trained weights of the network."""

    # The input embedding: one row for each of the nine pairs of moves.
    symbols: Matrix
    # The GRU's recurrent weights. The rows are in three equal blocks: the
    # reset gate, the update gate and the candidate state.
    gates: Matrix
    outputs: Matrix


class Layer:
    """A linear layer, which multiplies its inputs by a matrix of weights."""

    def __init__(self, matrix: Matrix) -> None:
        self.rows = [(tuple(row), hypot(*row) ** 2) for row in matrix]

    def sums(self, values: list[float]) -> list[float]:
        point = (*values, 1.0)
        square = hypot(*point) ** 2
        # This computes each row's dot product with `point`, using the law of
        # cosines. It is several times faster than sum(), because dist() loops
        # in C.
        return [(row_square + square - dist(row, point) ** 2) / 2
                for row, row_square in self.rows]


class Network:
    """A small recurrent neural network: a gated recurrent unit, or GRU.

    Each round, the input is one number that encodes both players' moves.
    `units` is the hidden state.
    """

    def __init__(self, weights: Weights) -> None:
        self.symbols = weights["symbols"]
        self.gates = Layer(weights["gates"])
        self.outputs = Layer(weights["outputs"])
        self.units = [0.0] * (len(weights["gates"]) // 3)

    def update(self, symbol: int) -> list[float]:
        from_input = self.symbols[symbol]
        from_state = self.gates.sums(self.units)
        size = len(self.units)
        for unit, old in enumerate(self.units):
            second, third = unit + size, unit + 2 * size
            reset = sigmoid(from_input[unit] + from_state[unit])
            update = sigmoid(from_input[second] + from_state[second])
            proposal = tanh(from_input[third] + reset * from_state[third])
            self.units[unit] = update * old + (1 - update) * proposal
        return self.outputs.sums(self.units)


def sigmoid(number: float) -> float:
    """Map any number to a value between 0 and 1."""
    return 0.5 + 0.5 * tanh(0.5 * number)


class Habits:
    """The few predictors that work best on people."""

    def __init__(self) -> None:
        self.of_them: list[Predictor] = [
            # How they change their move after a win, a loss or a draw.
            Tally(FAST, "result", origin="own"),
            # How they change their move, given how they last changed it.
            Tally(FAST, "shift", origin="own"),
            # What they usually play after their last two moves.
            Tally(FOREVER, "own", 2),
            # What they usually play after both players' last two moves.
            Tally(FOREVER, "both", 2),
            # Whether they are repeating an earlier run of up to 20 moves.
            Echo("own", 20),
        ]
        # The person may be reacting to how our own moves have been changing.
        self.of_us = Tally(FAST, origin="own")

    def clues(self, theirs: History, ours: History) -> list[complex]:
        # The final 1 is a bias term. It lets the neural network favour a move
        # regardless of what the predictors say.
        return [*(predictor.update(theirs) for predictor in self.of_them),
                self.of_us.update(ours), 1]


class People:
    """Guesses the opponent's next move, assuming that they are typical.

    Each predictor in Habits makes a guess. Every round, a network trained on
    real people's games chooses a new weight for each guess.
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
    # Import lazily, to keep start-up fast.
    import json

    with open(WEIGHTS_FILE, "rb") as file:
        weights: Weights = json.load(file)
    return weights
