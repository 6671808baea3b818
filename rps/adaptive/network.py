"""A small recurrent neural network, run in plain Python.

It is a gated recurrent unit, or GRU. Its whole memory is a short list of
numbers, which each round partly overwrites.
"""

from math import dist, hypot, tanh
from typing import TypedDict

Matrix = list[list[float]]  # each row ends with a constant to add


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
    """Hears one symbol a round, and answers with a list of numbers."""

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
