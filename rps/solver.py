"""Finding the mix of moves that no opponent can beat in the long run.

A *mix* is a mixed strategy, which plays each move with a fixed probability.
That probability is the move's *share*. A move's *shortfall* is how much an
opponent would lose per round, on average, by always playing that move.

The mix is unbeatable if no shortfall is negative. In that case, every move
that the mix uses has a shortfall of zero. The goal is therefore to make
share * shortfall zero for every move.

The search uses an interior-point method: Newton steps shrink all those
products together, while every share and shortfall stays above zero. If several
mixes are unbeatable, the result is a blend of them all, so it includes every
move that any of them uses.
"""

from operator import mul

from rps.rules import Rulebook

__all__ = ["best_mix"]

# The search stops when the mean of share * shortfall is below this value.
TOLERANCE = 1e-13
# Each step aims to multiply the mean of share * shortfall by this factor.
SHRINK_FACTOR = 0.05
MAX_STEPS = 100  # About fifteen steps are usually enough.


def best_mix(rulebook: Rulebook) -> dict[str, float]:
    """Return the probability of each move in an unbeatable strategy.

    >>> best_mix(Rulebook({("ace", "king"): "takes"}))
    {'ace': 1.0, 'king': 0.0}
    """
    table = payoffs(rulebook)
    size = len(table)
    shares = [1 / size] * size
    if not is_balanced(rulebook):
        shortfalls = [1 - sum(row) / size for row in table]
        for _ in range(MAX_STEPS):
            if sum(map(mul, shares, shortfalls)) / size < TOLERANCE:
                break
            shares, shortfalls = _step(table, shares, shortfalls)
        shares = [share if share > shortfall else 0.0
                  for share, shortfall in zip(shares, shortfalls)]
    return {move: round(share / sum(shares), 12)
            for move, share in zip(rulebook.moves, shares)}


def is_balanced(rulebook: Rulebook) -> bool:
    """Return True if playing every move equally often is unbeatable."""
    return not any(map(sum, payoffs(rulebook)))


def payoffs(rulebook: Rulebook) -> list[list[int]]:
    """Return the payoff matrix, with a row and a column for each move.

    An entry is 1 if the row's move beats the column's move, -1 if it loses,
    and 0 for a draw.
    """
    return [[_payoff(rulebook, one, two) for two in rulebook.moves]
            for one in rulebook.moves]


def _payoff(rulebook: Rulebook, one: str, two: str) -> int:
    if rulebook.beats(one, two):
        return 1
    return -1 if rulebook.beats(two, one) else 0


def _step(table: list[list[int]], shares: list[float],
          shortfalls: list[float]) -> tuple[list[float], list[float]]:
    """Take one Newton step, and return the new shares and shortfalls.

    `table` is the payoff matrix.
    `shares` holds the probability of playing each move.
    `shortfalls` holds each move's average loss against those probabilities,
    plus an amount that is the same for all moves and keeps them positive.

    The equations are solved for the change in each share, and for `offset`,
    which is the change in that common amount.
    """
    size = len(table)
    target = SHRINK_FACTOR * sum(map(mul, shares, shortfalls)) / size
    equations = [
        [-float(payoff) for payoff in row] + [1, target / share - shortfall]
        for row, share, shortfall in zip(table, shares, shortfalls)]
    for move in range(size):
        equations[move][move] = shortfalls[move] / shares[move]
    # The changes must add up to 0, so that the shares still add up to 1.
    equations.append([1.0] * size + [0, 0])
    *share_changes, offset = _solve(equations)
    shortfall_changes = [offset - sum(map(mul, row, share_changes))
                         for row in table]
    # Shorten the step if it would take any share or shortfall down to zero.
    length = min([1, *(-0.98 * value / change for value, change in zip(
        shares + shortfalls, share_changes + shortfall_changes)
        if change < 0)])
    return ([share + length * change
             for share, change in zip(shares, share_changes)],
            [shortfall + length * change
             for shortfall, change in zip(shortfalls, shortfall_changes)])


def _solve(equations: list[list[float]]) -> list[float]:
    """Solve linear equations by Gaussian elimination.

    Each equation is a list of coefficients, followed by its right-hand side.
    """
    if not equations:
        return []
    pivot = max(equations, key=lambda row: abs(row[0]))
    scaled = [value / pivot[0] for value in pivot[1:]]
    rest = _solve([[value - row[0] * part
                    for value, part in zip(row[1:], scaled)]
                   for row in equations if row is not pivot])
    return [scaled[-1] - sum(map(mul, scaled, rest)), *rest]
