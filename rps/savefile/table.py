"""Reading a saved game as a spreadsheet or a person may have left it.

The file is never rewritten. New rows follow its own layout instead, so the
user's titles, columns and notes survive.
"""

import csv
import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import chain, islice, product
from typing import NamedTuple

from rps.console.text import brief, either
from rps.encoding import encoding_of
from rps.rules import Round, Rulebook
from rps.summary import result

COLUMNS = ("player_move", "opponent_move", "result")
HEADER = ",".join(COLUMNS)
MOST_TITLE_LINES = 100
RESULTS = {"win": "win", "w": "win", "loss": "loss", "l": "loss",
           "lose": "loss", "draw": "draw", "d": "draw", "tie": "draw"}
LINE = re.compile(r"[^\r\n]*(?:\r\n|\r|\n)|[^\r\n]+")
END = "\ud800"  # in no decoded file; a quote left open swallows it


class BadLine(ValueError):
    """Says which line cannot be read, and why."""


class Layout(NamedTuple):
    """How one file writes its rows."""

    columns: Sequence[str] = COLUMNS
    delimiter: str = ","
    newline: str = "\n"
    encoding: str = "utf-8"

    def row(self, round_: Round) -> str:
        """Return the line for a round."""
        cells = dict(zip(COLUMNS, (*round_[:2], result(round_, 1))))
        return self.delimiter.join(
            cells.get(column, "") for column in self.columns) + self.newline


class Table(NamedTuple):
    """A file's rounds, and what it needs before more can be added."""

    layout: Layout
    rounds: list[Round]
    size: int  # the bytes to keep
    torn: str  # the cut-off line that follows them, if any
    missing: bytes  # a header or a final newline to add


def read_table(data: bytes, rulebook: Rulebook) -> Table:
    """Read a saved game, or raise BadLine."""
    encoding = encoding_of(data)
    unit = len(" ".encode(encoding))  # the bytes in a plain character
    size = len(data) - len(data) % unit
    padded = data[:size].decode(encoding, "replace").lstrip("\ufeff")
    if padded.isspace() or HEADER.startswith(padded) and not padded.endswith(
            COLUMNS[1:]):
        torn = "" if padded.isspace() else padded
        return Table(Layout(encoding=encoding), [], size - unit * len(torn),
                     torn, f"{HEADER}\n".encode(encoding))
    text = padded.rstrip("\0")  # a power cut can leave a run of zeros
    size -= unit * (len(padded) - len(text))
    header_line, layout = _find_header(text, encoding)
    last_line = text[max(text.rfind("\n"), text.rfind("\r")) + 1:]
    torn = last_line if _is_torn(last_line, text, layout, rulebook) else ""
    missing = layout.newline if last_line and not torn else ""
    rounds = _read_rounds(text.removesuffix(torn) + missing, header_line,
                          layout, rulebook)
    return Table(layout, rounds, size - unit * len(torn), torn,
                 missing.encode(encoding))


def _lines(text: str) -> Iterator[str]:
    return (found[0] for found in LINE.finditer(text))


def _column_name(cell: str) -> str:
    return "_".join(cell.lower().split())


def _find_header(text: str, encoding: str) -> tuple[int, Layout]:
    nearest = 1  # the line that looks most like a header
    for number, line in enumerate(islice(_lines(text), MOST_TITLE_LINES), 1):
        for delimiter in ",;\t":
            try:
                cells = next(csv.reader([line], delimiter=delimiter,
                                        skipinitialspace=True))
            except csv.Error:
                continue
            columns = [_column_name(cell) for cell in cells]
            present = [name in columns for name in COLUMNS[:2]]
            nearest = number if any(present) else nearest
            if not all(present):
                continue
            for name in COLUMNS:
                if columns.count(name) > 1:
                    raise BadLine(f"line {number}: two columns are named "
                                  f"{name}")
            newline = line[len(line.rstrip("\r\n")):] or "\n"
            return number, Layout(columns, delimiter, newline, encoding)
    raise BadLine(f"line {nearest}: this is not a saved game, which has a "
                  "header with the columns player_move and opponent_move")


def _is_torn(last_line: str, text: str, layout: Layout,
             rulebook: Rulebook) -> bool:
    """Say whether an unended line is the start of a row that rps writes."""
    start = last_line.lower().replace('"', "")
    if not start.strip(layout.delimiter) or not last_line.isascii():
        return False
    rows = [layout.row(rulebook.judge(*moves)).rstrip(
        layout.delimiter + "\r\n")
        for moves in product(rulebook.moves, repeat=2)]
    if start in rows or not any(row.startswith(start) for row in rows):
        return False
    # Someone who types two moves a line and no result is not cut off.
    cells = dict(zip(layout.columns, start.split(layout.delimiter)))
    complete = all(cells.get(name) in rulebook.spellings
                   for name in COLUMNS[:2])
    previous = text[-1000:].removesuffix(last_line).strip().lower()
    return not complete or previous.endswith((*rows, *COLUMNS))


def _read_rounds(text: str, header_line: int, layout: Layout,
                 rulebook: Rulebook) -> list[Round]:
    places = [layout.columns.index(name) for name in COLUMNS
              if name in layout.columns]
    reader = csv.reader(chain(islice(_lines(text), header_line, None), [END]),
                        delimiter=layout.delimiter, skipinitialspace=True)
    rounds: list[Round] = []
    line = header_line + 1
    try:
        for cells in reader:
            if cells == [END]:
                return rounds
            spans_lines = header_line + reader.line_num > line
            if spans_lines and _swallows_a_row(cells, layout, rulebook):
                break
            round_ = _read_round(rulebook, *[
                cells[place] if place < len(cells) else ""
                for place in places])
            if round_:
                rounds.append(round_)
            line = header_line + reader.line_num + 1
    except (ValueError, csv.Error) as error:
        raise BadLine(f"line {line}: {error}") from None
    raise BadLine(f"line {line}: a quote is opened here, and not closed "
                  "before the next row")


def _swallows_a_row(cells: list[str], layout: Layout,
                    rulebook: Rulebook) -> bool:
    """Tell a note of several lines from a quote that was left open."""
    inner = (line.lower().split(layout.delimiter) for cell in cells
             for line in cell.splitlines()[1:])
    return cells[-1].endswith(END) or any(
        sum(word.strip() in rulebook.spellings for word in words) >= 2
        for words in inner)


@lru_cache(maxsize=1000)  # a long file says the same few things again
def _read_round(rulebook: Rulebook, mine: str, theirs: str,
                outcome: str = "") -> Round | None:
    """Return a row's round, or None for an empty row or a second header."""
    mine, theirs, outcome = mine.strip(), theirs.strip(), outcome.strip()
    if not (mine or theirs or outcome) or (
            _column_name(mine.lstrip("\ufeff")) == COLUMNS[0]):
        return None
    round_ = rulebook.judge(_read_move(mine, COLUMNS[0], rulebook),
                            _read_move(theirs, COLUMNS[1], rulebook))
    stated = outcome.lower()
    if stated and stated not in RESULTS:
        raise ValueError(f"the result is {brief(outcome)}, but must be win, "
                         "loss or draw")
    if stated and RESULTS[stated] != result(round_, 1):
        raise ValueError(f"the result says {stated}, but {round_.move1} "
                         f"against {round_.move2} is a {result(round_, 1)}")
    return round_


def _read_move(cell: str, column: str, rulebook: Rulebook) -> str:
    move = rulebook.spellings.get(cell.lower())
    if move is None:
        raise ValueError(f"{column} is {brief(cell) if cell else 'empty'}, "
                         f"but must be {either(rulebook.moves)}")
    return move
