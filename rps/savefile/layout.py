"""The columns of a saved game, and how one file writes its rows."""

from collections.abc import Sequence
from typing import NamedTuple

from rps.rules import Round
from rps.summary import result
from rps.support.text import escape_formula, is_a_formula

COLUMNS = ("player_move", "opponent_move", "result")
OPPONENT, DATE = "opponent", "date"  # a file may have these too


class Layout(NamedTuple):
    """How one file writes its rows."""

    columns: Sequence[str] = COLUMNS
    delimiter: str = ","
    newline: str = "\n"
    encoding: str = "utf-8"

    def row(self, round_: Round, opponent: str = "", date: str = "") -> str:
        """Return the line for a round."""
        cells = dict(zip(COLUMNS, (*round_[:2], result(round_, 1))))
        cells |= {OPPONENT: _as_cell(opponent), DATE: date}
        return self.delimiter.join(
            cells.get(column, "") for column in self.columns) + self.newline

    def encode(self, text: str) -> bytes:
        """Return `text` as bytes, spelling out what the encoding lacks."""
        return text.encode(self.encoding, "backslashreplace")


def column_name(cell: str) -> str:
    """Return "player_move" for "Player Move", "player-move", "PlayerMove"."""
    bare = _letters_of(cell)
    return next((name for name in COLUMNS if _letters_of(name) == bare), bare)


def name_in(cell: str) -> str:
    """Return the name that a cell of the opponent column holds."""
    name = cell.strip()
    unguarded = name.removeprefix("'")
    return unguarded if is_a_formula(unguarded) else name


def _letters_of(cell: str) -> str:
    return "".join(cell.lower().split()).replace("_", "").replace("-", "")


def _as_cell(name: str) -> str:
    name = escape_formula(name.strip())
    # Any delimiter, since a spreadsheet goes by its locale and not the file.
    if any(mark in name for mark in ',;\t"'):
        return '"' + name.replace('"', '""') + '"'
    return name
