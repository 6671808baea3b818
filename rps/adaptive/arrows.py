"""Moves as numbers, and as arrows.

Rock, paper and scissors are 0, 1 and 2, so move + 1 (mod 3) beats move. Each
is also an arrow: a complex number of length 1, a third of a turn from the
other two. Arrows do two jobs that would otherwise take tables:

* Adding them counts. A sum points at the commonest move, and is short when
  the moves are evenly mixed.
* Multiplying turns them. ARROWS[1] * guess means "whatever beats the guess",
  so one complex weight says both how far to trust a guess and how to
  second-guess it. Multiplying by a conjugate turns the other way.
"""

from cmath import rect
from collections.abc import Sequence
from math import exp, tau

ARROWS = tuple(rect(1, move * tau / 3) for move in range(3))


def payoff(move: int, other: int) -> int:
    """Return 1 if `move` beats `other`, -1 if it loses, and 0 for a draw."""
    return (move - other + 1) % 3 - 1


def leanings(arrow: complex) -> list[float]:
    """Return how far `arrow` reaches toward rock, paper and scissors."""
    return [(arrow / move).real for move in ARROWS]


def chances(forecast: complex) -> list[float]:
    """Return the mix of rock, paper and scissors that averages `forecast`.

    >>> [round(chance, 2) for chance in chances(0.4 * ARROWS[1])]
    [0.2, 0.6, 0.2]
    """
    # A bold forecast can reach beyond any mix, to a share below zero.
    parts = [max(1 + 2 * lean, 0) for lean in leanings(forecast)]
    whole = sum(parts)
    return [part / whole for part in parts]


def likeliest(forecast: complex) -> int:
    """Return the move that `forecast` points nearest to."""
    lean = leanings(forecast)
    return lean.index(max(lean))


def best_reply(forecast: complex) -> int:
    """Return the move with the best expected payoff against `forecast`.

    >>> best_reply(0.6 * ARROWS[0] + 0.4 * ARROWS[2])  # paper is too risky
    0
    """
    chance = chances(forecast)
    gains = [chance[move - 1] - chance[move - 2] for move in range(3)]
    return gains.index(max(gains))


def softmax(scores: Sequence[float]) -> list[float]:
    """Share out a say of 1, giving e times as much for each point of score."""
    best = max(scores)  # subtracted so that exp() cannot overflow
    says = [exp(score - best) for score in scores]
    whole = sum(says)
    return [say / whole for say in says]


def average(arrows: Sequence[complex], says: Sequence[float]) -> complex:
    return sum(arrow * say for arrow, say in zip(arrows, says))
