"""Draws a Nim position, names its rows, and parses typed moves."""

import re

from rps.nim.rules import Move, Rows

ROW_NAMES = {2: ("top", "bottom"), 3: ("top", "middle", "bottom")}
# Draw at most this many tallies in a row, so that the row fits in 80 columns.
MAX_TALLIES_DRAWN = 40
TYPED_MOVE = re.compile(r"(?:row )?([^ ,]+)(?: ?, ?| |(?<=[a-z])(?=\d))"
                        r"([^ ,]+)")


def row_words(rows: Rows) -> dict[str, int]:
    """Return {word: row index} for the words "top", "middle" and "bottom".

    The word "middle" is included only if the number of rows is odd.
    """
    words = {"top": 0, "bottom": len(rows) - 1}
    if len(rows) % 2:
        words["middle"] = len(rows) // 2
    return words


def row_name(rows: Rows, row: int) -> str:
    """Name a row for a sentence, such as "the top row" or "row 4".

    Words such as "top" are used only in a game with two or three rows.
    """
    names = ROW_NAMES.get(len(rows))
    return f"the {names[row]} row" if names else f"row {row + 1}"


def row_label(rows: Rows, row: int) -> str:
    """Return what a person types for a row, such as "top" or "4"."""
    names = ROW_NAMES.get(len(rows))
    return names[row] if names else str(row + 1)


def as_typed(rows: Rows, move: Move) -> str:
    """Return a move as a person would type it, such as "top 2"."""
    return f"{row_label(rows, move.row)} {move.count}"


def draw(rows: Rows) -> str:
    """Draw the rows, numbered from 1, with the tallies in groups of five."""
    names = ROW_NAMES.get(len(rows))
    digits = len(str(max(rows)))
    lines = []
    for row, size in enumerate(rows):
        label = f" {names[row]:<6}" if names else ""
        drawn = min(size, MAX_TALLIES_DRAWN)
        marks = "||||| " * (drawn // 5) + "|" * (drawn % 5)
        more = "..." if size > drawn else ""
        lines.append(f"{row + 1:>3}{label}  ({size:>{digits}})  {marks}{more}")
    return "\n".join(line.rstrip() for line in lines)


def parse_move(rows: Rows, text: str) -> Move:
    """Parse a typed move, such as "top 2", "1 2" or "1,2".

    Raise ValueError, with a message for the user, if the move is not legal.
    """
    typed = TYPED_MOVE.fullmatch(" ".join(text.split())[:200])
    if not typed:
        raise ValueError("That is not a move.")
    numbers = {str(row + 1): row for row in range(len(rows))}
    initials = {word[0]: row for word, row in row_words(rows).items()}
    row = (row_words(rows) | initials | numbers).get(typed[1])
    if row is None:
        raise ValueError("There is no such row.")
    if not re.fullmatch(r"[-+]?[0-9]{1,100}", typed[2]):
        raise ValueError("The count must be a whole number.")
    count, name = int(typed[2]), row_name(rows, row).capitalize()
    if not rows[row]:
        raise ValueError(f"{name} is empty.")
    if count < 1:
        raise ValueError("You must take at least one tally.")
    if count > rows[row]:
        raise ValueError(f"{name} has only {rows[row]}.")
    return Move(row, count)
