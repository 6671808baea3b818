"""The mix of moves that nobody can beat in the long run.

Against that mix, each move's *shortfall* is what it loses a round. None may be
negative, and a move is in the mix only if it has none. So we want shares and
shortfalls whose products are all zero.

Newton's method shrinks those products together, while keeping each one above
zero. Where several mixes are unbeatable, it ends in their midst. So a move
that it leaves out is in none of them.
"""

from operator import mul

from rps.rules import Rulebook

__all__ = ["best_mix"]

NEAR_ENOUGH = 1e-13  # for the mean of the products
SHRINK = 0.05  # the part of the products that a step aims to leave
MOST_STEPS = 100  # about fifteen are needed


def best_mix(rulebook: Rulebook) -> dict[str, float]:
    """Return the share of the rounds in which to play each move.

    >>> best_mix(Rulebook({("ace", "king"): "takes"}))
    {'ace': 1.0, 'king': 0.0}
    """
    table = payoffs(rulebook)
    size = len(table)
    shares = [1 / size] * size
    if not is_balanced(rulebook):
        shortfalls = [1 - sum(row) / size for row in table]
        for _ in range(MOST_STEPS):
            if sum(map(mul, shares, shortfalls)) / size < NEAR_ENOUGH:
                break
            shares, shortfalls = _step(table, shares, shortfalls)
        shares = [share if share > shortfall else 0.0
                  for share, shortfall in zip(shares, shortfalls)]
    return {move: round(share / sum(shares), 12)
            for move, share in zip(rulebook.moves, shares)}


def is_balanced(rulebook: Rulebook) -> bool:
    """Say whether even chances are unbeatable."""
    return not any(map(sum, payoffs(rulebook)))


def payoffs(rulebook: Rulebook) -> list[list[int]]:
    """Return each move's row: 1, 0 or -1 against each move."""
    return [[rulebook.beats(one, two) - rulebook.beats(two, one)
             for two in rulebook.moves] for one in rulebook.moves]


def _step(table: list[list[int]], shares: list[float],
          shortfalls: list[float]) -> tuple[list[float], list[float]]:
    """Take one step. The last unknown is a bonus that every move is given."""
    size = len(table)
    aim = SHRINK * sum(map(mul, shares, shortfalls)) / size
    equations = [[-float(payoff) for payoff in row] + [1, aim / share - short]
                 for row, share, short in zip(table, shares, shortfalls)]
    for move in range(size):
        equations[move][move] = shortfalls[move] / shares[move]
    *changes, bonus = _solve([*equations, [1.0] * size + [0, 0]])
    falls = [bonus - sum(map(mul, row, changes)) for row in table]
    # Stop short of where any of them would reach zero.
    length = min([1, *(-0.98 * value / change for value, change in zip(
        shares + shortfalls, changes + falls) if change < 0)])
    return ([each + length * change for each, change in zip(shares, changes)],
            [each + length * fall for each, fall in zip(shortfalls, falls)])


def _solve(equations: list[list[float]]) -> list[float]:
    """Solve linear equations by elimination. Each ends with its total."""
    if not equations:
        return []
    pivot = max(equations, key=lambda row: abs(row[0]))
    scaled = [value / pivot[0] for value in pivot[1:]]
    rest = _solve([[value - row[0] * part
                    for value, part in zip(row[1:], scaled)]
                   for row in equations if row is not pivot])
    return [scaled[-1] - sum(map(mul, scaled, rest)), *rest]
