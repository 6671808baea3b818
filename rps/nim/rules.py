"""Nim's positions, legal moves and winning strategy.

A position is a tuple that gives the number of tallies in each row.
"""

from collections.abc import Iterable, Sequence
from functools import reduce
from operator import index, xor
from typing import Any, NamedTuple

from rps.support.text import brief

__all__ = ["Move", "legal_moves"]

Rows = tuple[int, ...]

OPENING = (3, 5, 7)


class Move(NamedTuple):
    """A move that takes `count` tallies from rows[row]. Rows count from 0."""

    row: int
    # mypy complains because this field has the same name as tuple.count().
    count: int  # type: ignore[assignment]


def legal_moves(rows: Sequence[int]) -> list[Move]:
    """List every move that can be made.

    >>> legal_moves((0, 2))
    [Move(row=1, count=1), Move(row=1, count=2)]
    """
    return [Move(row, count) for row, size in enumerate(rows)
            for count in range(1, size + 1)]


def after(rows: Rows, move: Move) -> Rows:
    """Return the position after a legal `move` is played."""
    row, count = move
    return (*rows[:row], rows[row] - count, *rows[row + 1:])


def check_move(rows: Rows, value: object) -> Move:
    """Return a bot's answer as a Move, or raise ValueError if illegal."""
    if not isinstance(value, (tuple, list)) or len(value) != 2:
        raise ValueError("a move is a pair, (row, count)")
    row, count = map(_to_int, value)
    if not 0 <= row < len(rows):
        raise ValueError(f"the rows are numbered 0 to {len(rows) - 1}")
    if count < 1:
        raise ValueError("a move takes at least one tally")
    if count > rows[row]:
        raise ValueError(f"rows[{row}] has only {rows[row]}" if rows[row]
                         else f"rows[{row}] is empty")
    return Move(row, count)


def check_opening(rows: Iterable[int]) -> Rows:
    """Validate a starting position, and return it as a tuple."""
    opening = tuple(map(_to_int, rows))
    if any(size < 0 for size in opening):
        raise ValueError("a row cannot have a negative number of tallies")
    if not any(opening):
        raise ValueError("a game needs at least one tally")
    return opening


def _to_int(value: Any) -> int:
    # NumPy integers have __index__, and so are accepted. The float 2.0 is not.
    if isinstance(value, bool) or not hasattr(value, "__index__"):
        raise ValueError(f"{brief(value)} is not an int")
    return index(value)


def winning_moves(rows: Rows) -> list[Move]:
    """List the moves that force a win. Each row has at most one.

    By Bouton's theorem (1901), a winning move leaves row sizes that XOR to
    zero. The endgame is an exception. If every row will have at most one
    tally, a winning move leaves an odd number of tallies.
    """
    total = reduce(xor, rows, 0)
    long_rows = sum(size > 1 for size in rows)
    moves = []
    for row, size in enumerate(rows):
        keep = size ^ total  # Keeping this many makes the rows XOR to zero.
        other_long_rows = long_rows - 1 if size > 1 else long_rows
        if other_long_rows == 0:
            # No other row has more than one tally, so this is the endgame.
            # Keep 0 or 1 in this row, whichever makes the total odd.
            keep = 1 - keep
        if keep < size:
            moves.append(Move(row, size - keep))
    return moves


def best_move(rows: Rows) -> Move:
    """Return a winning move if there is one.

    Otherwise, return the move that gives the opponent the most ways to go
    wrong.
    """
    winning = winning_moves(rows)
    if winning:
        return winning[0]
    # Take just one tally, so that the opponent has as many moves as possible
    # to choose from. Pick the row so that as few as possible of those moves
    # win. If several rows are equally good, pick the longest.
    stalls = [Move(row, 1) for row, size in enumerate(rows) if size]
    return min(stalls, key=lambda move: (
        len(winning_moves(after(rows, move))), -rows[move.row]))
