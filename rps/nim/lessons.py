"""Teaching Nim: a hint, and where a lost game was lost."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from rps.nim.board import as_typed, row_label
from rps.nim.rules import Move, Rows, after, winning_moves
from rps.support.text import counted

RULE = ("Split each row into groups of 1, 2, 4, 8 and so on, each size once "
        "at most: that is binary. Leave an even number of groups of every "
        "size. Any reply makes some size odd, and you can always even it up "
        "again.")
EXCEPTION = ("At the very end, when no row will have more than one tally, "
             "leave an odd number of them instead.")


class Turn(NamedTuple):
    """A move, with its number from 1, who made it, and what they faced."""

    number: int
    seat: int
    rows: Rows
    move: Move


def turns(opening: Rows, moves: Sequence[Move]) -> Iterator[Turn]:
    """Replay a game's moves."""
    rows = opening
    for played, move in enumerate(moves):
        yield Turn(played + 1, played % 2 + 1, rows, move)
        rows = after(rows, move)


def hint(rows: Rows) -> str:
    """Name a winning move as it is typed, and teach the rule behind it."""
    winning = winning_moves(rows)
    if not winning:
        why = ("Only single tallies are left, an odd number, so the last is "
               "yours." if max(rows) == 1 else
               f"{RULE}\n{_in_binary(rows)}\nEvery size is even already, so "
               "whatever you take makes one odd.")
        return ("There is no winning move: take little, and hope for a slip."
                f"\n{why}")
    left = after(rows, winning[0])
    advice = f"Play {as_typed(rows, winning[0])}: it leaves"
    if max(left) == 1:
        singles = counted(sum(left), "single tally", "single tallies")
        return f"{advice} {singles}, an odd number, so the last is theirs."
    return "\n".join([f"{advice} the rows balanced.", RULE,
                      _in_binary(rows, left), EXCEPTION])


def post_mortem(opening: Rows, moves: Sequence[Move], loser: int) -> str:
    """Name the last move with which `loser` gave up a won position."""
    chances = [turn for turn in turns(opening, moves)
               if turn.seat == loser and winning_moves(turn.rows)]
    if not chances:
        return "There was never a winning move to find, from that seat."
    number, _, rows, move = chances[-1]  # after it, there was no other
    return (f"Move {number} threw away a win: at {position(rows)}, "
            f"{as_typed(rows, move)} was played, but "
            f"{as_typed(rows, winning_moves(rows)[0])} would have won.")


def position(rows: Rows) -> str:
    """Return such text as "3-5-7"."""
    return "-".join(map(str, rows))


def _in_binary(rows: Rows, left: Rows | None = None) -> str:
    """Tabulate the groups in each row, and in what a move would leave."""
    sizes = [1 << bit for bit in reversed(range(max(rows).bit_length()))]
    digits = len(str(max(rows)))

    def line(label: str, cells: Sequence[object]) -> str:
        return f"  {label:<{digits + 9}}" + " ".join(
            f"{cell:>{len(str(size))}}" for cell, size in zip(cells, sizes))

    def groups(*tallies: int) -> list[int]:
        return [sum(bool(each & size) for each in tallies) for size in sizes]

    lines = [line("groups of", sizes)]
    for row, tallies in enumerate(rows):
        lines.append(line(f"{row_label(rows, row):<8}{tallies:>{digits}}",
                          groups(tallies)))
        if left and left[row] != tallies:
            lines[-1] += f"  <- make it {left[row]}"
    lines.append(line("in all", groups(*rows)))
    if left:
        lines.append(line("after", groups(*left)) + "  all even")
    return "\n".join(lines)
