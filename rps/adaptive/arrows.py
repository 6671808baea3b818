"""Representing moves and forecasts as complex numbers, called arrows.

Rock, paper and scissors are 0, 1 and 2, so each move is beaten by the next
number (mod 3). Each move also has an arrow: a complex number of length 1, at
120 degrees to the other two. A forecast is a weighted average of those arrows.

* To count moves, add up their arrows. The sum points towards the most common
  move, and is short if the moves are evenly mixed.
* Multiplying by a complex number rotates an arrow. For example, multiplying
  by ARROWS[1] turns rock into paper, and paper into scissors.

Each predictor guesses the opponent's next move, as an arrow. That guess is
multiplied by a complex weight. The weight's length says how much to trust the
predictor. The weight's angle corrects a regular error, such as guessing rock
whenever paper is coming.
"""

from cmath import rect
from collections.abc import Sequence
from math import exp, tau

ARROWS = tuple(rect(1, move * tau / 3) for move in range(3))


def payoff(move: int, other: int) -> int:
    """Return 1 if `move` beats `other`, -1 if it loses, and 0 for a draw."""
    return (move - other + 1) % 3 - 1


def leanings(arrow: complex) -> list[float]:
    """Return how far `arrow` points towards rock, paper and scissors.

    Each number is the projection of `arrow` onto that move's direction.
    """
    return [(arrow / move).real for move in ARROWS]


def chances(forecast: complex) -> list[float]:
    """Convert a forecast to the probabilities of rock, paper and scissors.

    >>> [round(chance, 2) for chance in chances(0.4 * ARROWS[1])]
    [0.2, 0.6, 0.2]
    """
    # A very confident forecast can give a negative probability, so clip it to
    # zero.
    parts = [max(1 + 2 * lean, 0) for lean in leanings(forecast)]
    whole = sum(parts)
    return [part / whole for part in parts]


def likeliest(forecast: complex) -> int:
    """Return the move that `forecast` considers most likely."""
    lean = leanings(forecast)
    return lean.index(max(lean))


def best_reply(forecast: complex) -> int:
    """Return the move with the best expected payoff against `forecast`.

    Against 60% rock and 40% scissors, the best move is rock (0), because paper
    would lose too often:

    >>> best_reply(0.6 * ARROWS[0] + 0.4 * ARROWS[2])
    0
    """
    chance = chances(forecast)
    gains = [chance[move - 1] - chance[move - 2] for move in range(3)]
    return gains.index(max(gains))


def softmax(scores: Sequence[float]) -> list[float]:
    """Turn scores into weights that add up to 1, proportional to e**score."""
    # Subtract the highest score, so that exp() cannot overflow.
    best = max(scores)
    weights = [exp(score - best) for score in scores]
    whole = sum(weights)
    return [weight / whole for weight in weights]


def average(arrows: Sequence[complex], weights: Sequence[float]) -> complex:
    return sum(arrow * weight for arrow, weight in zip(arrows, weights))
