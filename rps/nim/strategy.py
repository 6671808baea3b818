"""How to win at Nim, by Bouton's theorem (1901).

Leave rows whose sizes XOR to zero. The exception is the end of the game,
when no row has more than one tally: then leave an odd number of them.
"""

from functools import reduce
from operator import xor

from rps.nim.rules import Move, Rows, after


def winning_moves(rows: Rows) -> list[Move]:
    """List the moves that leave the opponent lost: at most one a row."""
    total = reduce(xor, rows, 0)
    long_rows = sum(size > 1 for size in rows)
    moves = []
    for row, size in enumerate(rows):
        keep = size ^ total  # makes the XOR zero
        if long_rows - (size > 1) == 0:  # all other rows are single or empty
            keep = 1 - keep
        if keep < size:
            moves.append(Move(row, size - keep))
    return moves


def best_move(rows: Rows) -> Move:
    """Win if possible, and otherwise give the most room for error."""
    winning = winning_moves(rows)
    if winning:
        return winning[0]
    # Taking one tally leaves the most moves to choose from. Take it where
    # the fewest of those win, and of equals from the longest row.
    stalls = [Move(row, 1) for row, size in enumerate(rows) if size]
    return min(stalls, key=lambda move: (
        len(winning_moves(after(rows, move))), -rows[move.row]))
