"""Positions, moves, and how to win. A position is the tallies in each row."""

from collections.abc import Iterable, Sequence
from functools import reduce
from operator import index, xor
from typing import Any, NamedTuple

from rps.support.text import brief

__all__ = ["Move", "legal_moves"]

Rows = tuple[int, ...]

OPENING = (3, 5, 7)


class Move(NamedTuple):
    """Take `count` tallies from rows[row]. The first row is 0."""

    row: int
    count: int  # type: ignore[assignment]  # hides tuple.count


def legal_moves(rows: Sequence[int]) -> list[Move]:
    """List every move that can be made.

    >>> legal_moves((0, 2))
    [Move(row=1, count=1), Move(row=1, count=2)]
    """
    return [Move(row, count) for row, size in enumerate(rows)
            for count in range(1, size + 1)]


def after(rows: Rows, move: Move) -> Rows:
    """Return the position that a legal move leaves."""
    row, count = move
    return (*rows[:row], rows[row] - count, *rows[row + 1:])


def check_move(rows: Rows, value: object) -> Move:
    """Return a program's answer as a Move, or say why it is illegal."""
    if not isinstance(value, (tuple, list)) or len(value) != 2:
        raise ValueError("a move is a pair, (row, count)")
    row, count = map(_whole, value)
    if not 0 <= row < len(rows):
        raise ValueError(f"the rows are numbered 0 to {len(rows) - 1}")
    if count < 1:
        raise ValueError("a move takes at least one tally")
    if count > rows[row]:
        raise ValueError(f"rows[{row}] has only {rows[row]}" if rows[row]
                         else f"rows[{row}] is empty")
    return Move(row, count)


def check_opening(rows: Iterable[int]) -> Rows:
    """Return `rows` as a position, or say why no game can start from it."""
    opening = tuple(map(_whole, rows))
    if any(size < 0 for size in opening):
        raise ValueError("a row cannot have a negative number of tallies")
    if not any(opening):
        raise ValueError("a game needs at least one tally")
    return opening


def _whole(value: Any) -> int:
    # index() accepts numpy's integers, and refuses 2.0.
    if isinstance(value, bool) or not hasattr(value, "__index__"):
        raise ValueError(f"{brief(value)} is not an int")
    return index(value)


def winning_moves(rows: Rows) -> list[Move]:
    """List the moves that leave the opponent lost: at most one a row.

    By Bouton's theorem (1901), those leave rows whose sizes XOR to zero. At
    the end, when no row has more than one tally, they leave an odd number.
    """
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
