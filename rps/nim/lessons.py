"""Teaches Nim by giving hints and by explaining which move lost a game."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from rps.nim.board import as_typed, row_label
from rps.nim.rules import Move, Rows, after, winning_moves
from rps.support.text import counted

BINARY_RULE = (
    "Split each row into groups of 1, 2, 4, 8 and so on, each size once at "
    "most: that is binary. Leave an even number of groups of every size. Any "
    "reply makes some size odd, and you can always even it up again.")
ENDGAME_RULE = (
    "At the very end, when no row will have more than one tally, leave an odd "
    "number of them instead.")


class Turn(NamedTuple):
    """One turn of a game, in which player `seat` (1 or 2) made `move`.

    `number` counts the turns from 1. `rows` is the position before the move.
    """

    number: int
    seat: int
    rows: Rows
    move: Move


def turns(opening: Rows, moves: Sequence[Move]) -> Iterator[Turn]:
    """Replay `moves` from the `opening` position, and yield each Turn."""
    rows = opening
    for played, move in enumerate(moves):
        yield Turn(played + 1, played % 2 + 1, rows, move)
        rows = after(rows, move)


def hint(rows: Rows) -> str:
    """Return text that suggests a winning move and explains the strategy."""
    winning = winning_moves(rows)
    if not winning:
        why = ("Only single tallies are left, an odd number, so the last is "
               "yours." if max(rows) == 1 else
               f"{BINARY_RULE}\n{_binary_table(rows)}\nEvery size is even "
               "already, so whatever you take makes one odd.")
        return ("There is no winning move: take little, and hope for a slip."
                f"\n{why}")
    remaining = after(rows, winning[0])
    advice = f"Play {as_typed(rows, winning[0])}: it leaves"
    if max(remaining) == 1:
        singles = counted(sum(remaining), "single tally", "single tallies")
        return f"{advice} {singles}, an odd number, so the last is theirs."
    return "\n".join([f"{advice} the rows balanced.", BINARY_RULE,
                      _binary_table(rows, remaining), ENDGAME_RULE])


def post_mortem(opening: Rows, moves: Sequence[Move], loser: int) -> str:
    """Describe the mistake that lost the game for player `loser` (1 or 2)."""
    chances = [turn for turn in turns(opening, moves)
               if turn.seat == loser and winning_moves(turn.rows)]
    if not chances:
        return "There was never a winning move to find, from that seat."
    # The mistake was on the last turn when the loser had a winning move.
    number, _, rows, move = chances[-1]
    return (f"Move {number} threw away a win: at {format_position(rows)}, "
            f"{as_typed(rows, move)} was played, but "
            f"{as_typed(rows, winning_moves(rows)[0])} would have won.")


def format_position(rows: Rows) -> str:
    """Format the rows as text, such as "3-5-7"."""
    return "-".join(map(str, rows))


def _binary_table(rows: Rows, remaining: Rows | None = None) -> str:
    """Return a table that shows the size of each row in binary.

    `remaining` is the position after a suggested move. If it is given, the
    table also marks the row to change, and shows the new column totals.
    """
    sizes = [1 << bit for bit in reversed(range(max(rows).bit_length()))]
    digits = len(str(max(rows)))

    def line(label: str, cells: Sequence[object]) -> str:
        return f"  {label:<{digits + 9}}" + " ".join(
            f"{cell:>{len(str(size))}}" for cell, size in zip(cells, sizes))

    def groups(*tallies: int) -> list[int]:
        return [sum(1 for each in tallies if each & size) for size in sizes]

    lines = [line("groups of", sizes)]
    for row, tallies in enumerate(rows):
        lines.append(line(f"{row_label(rows, row):<8}{tallies:>{digits}}",
                          groups(tallies)))
        if remaining and remaining[row] != tallies:
            lines[-1] += f"  <- make it {remaining[row]}"
    lines.append(line("in all", groups(*rows)))
    if remaining:
        lines.append(line("after", groups(*remaining)) + "  all even")
    return "\n".join(lines)
