"""Parsing a saved game, which a spreadsheet or a person may have edited.

New rows are written in the file's existing layout, so that the user's titles,
columns and notes are kept.
"""

import codecs
import csv
import io
import json
import re
import sys
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import chain, islice, product
from typing import NamedTuple

from rps.console.spellings import moves_by_spelling, spelling
from rps.rules import Round, Rulebook
from rps.summary import result
from rps.support.errors import UserError
from rps.support.text import (
    REPLACEMENT_CHAR,
    brief,
    either,
    escape_formula,
    unescape_formula,
)

COLUMNS = ("player_move", "opponent_move", "result")
OPPONENT, DATE = "opponent", "date"  # optional extra columns
DELIMITERS = ",;\t"
MAX_HEADER_LINE = 100
RESULTS = {word: words[0] for words in (
    ("win", "w", "won"), ("loss", "l", "lose", "lost"),
    ("draw", "d", "drew", "drawn", "tie", "tied")) for word in words}
LINE = re.compile(r"[^\r\n]*(?:\r\n|\r|\n)|[^\r\n]+")
# To detect an unclosed quote, this character is added as an extra last line.
# If a quote is still open, the character ends up inside the quoted cell, not
# in a row of its own. No decoded file can contain it. The csv module's strict
# mode is not used, because it rejects harmless cells such as `"good" game`.
END_MARKER = "\ud800"


class BadLine(UserError):
    """A line of a saved game cannot be read. The message gives its number."""

    def in_file(self, name: object) -> "BadLine":
        return type(self)(f"{name}, {self}")


class OtherRules(BadLine):
    """A row is invalid in this game, but might be valid under other rules."""


class Layout(NamedTuple):
    """The columns, delimiter, line ending and encoding of a CSV file."""

    columns: Sequence[str] = COLUMNS
    delimiter: str = ","
    newline: str = "\n"
    encoding: str = "utf-8"

    def encode(self, rows: Iterable[dict[str, str]]) -> bytes:
        """Return the rows as CSV bytes, dropping cells not in `columns`."""
        text = io.StringIO()
        plain, quoted = (csv.DictWriter(
            text, self.columns, extrasaction="ignore", quoting=quoting,
            delimiter=self.delimiter, lineterminator=self.newline)
            for quoting in (csv.QUOTE_MINIMAL, csv.QUOTE_ALL))
        for row in rows:
            # Quote the whole row if a cell has a comma, semicolon or tab. A
            # spreadsheet might split the cell at any of these, because its
            # choice of delimiter depends on the user's locale.
            needs_quotes = any(mark in cell for mark in DELIMITERS
                               for cell in row.values())
            (quoted if needs_quotes else plain).writerow(row)
        return text.getvalue().encode(self.encoding)


def row_of(round_: Round, opponent: str = "",
           date: str = "") -> dict[str, str]:
    """Return a round's cells, keyed by column name."""
    cells = dict(zip(COLUMNS, (escape_formula(round_.move1),
                               escape_formula(round_.move2),
                               result(round_, 1))))
    return cells | {OPPONENT: escape_formula(opponent.strip()), DATE: date}


class Table(NamedTuple):
    """A saved game's contents, and any repairs needed before adding rows."""

    layout: Layout
    rounds: list[Round]
    opponents: list[str]  # a name for each round, or "" if there is none
    size: int  # the number of bytes of the file to keep
    torn: str  # a last line that a crash cut short, if any
    missing: bytes  # a header or a final newline to add


def read_table(data: bytes, rulebook: Rulebook,
               columns: Sequence[str] = COLUMNS) -> Table:
    """Parse a saved game, or raise BadLine.

    `columns` is used only if `data` has no header yet, as in a new file.
    """
    # Detect the file's encoding, but use a codec that writes no byte-order
    # mark, such as utf-8 instead of utf-8-sig. Otherwise, appending rows would
    # put a byte-order mark in the middle of the file.
    order = "-be" if data.startswith(codecs.BOM_UTF16_BE) else "-le"
    found = json.detect_encoding(data)
    encoding = {"utf-8-sig": "utf-8", "utf-16": found + order}.get(found,
                                                                   found)
    unit = len(" ".encode(encoding))  # bytes per ASCII character
    size = len(data) - len(data) % unit
    padded = data[:size].decode(encoding, "replace").lstrip("\ufeff")
    if padded.isspace() or _is_a_partial_header(padded):
        torn = "" if padded.isspace() else padded
        return Table(Layout(columns, encoding=encoding), [], [],
                     size - unit * len(torn), torn,
                     f"{','.join(columns)}\n".encode(encoding))
    # A power cut can leave zero bytes at the end of a file.
    text = padded.rstrip("\0")
    size -= unit * (len(padded) - len(text))
    header_line, layout = _find_header(text, encoding)
    last_line = text[max(text.rfind("\n"), text.rfind("\r")) + 1:]
    torn = last_line if _is_cut_short(last_line, layout, rulebook) else ""
    missing = layout.newline if last_line and not torn else ""
    rounds, opponents = _read_rows(text.removesuffix(torn) + missing,
                                   header_line, layout, rulebook)
    return Table(layout, rounds, opponents, size - unit * len(torn), torn,
                 missing.encode(encoding))


def _is_a_partial_header(text: str) -> bool:
    """Return True if `text` is the start of a header that was cut short."""
    return ",".join(COLUMNS).startswith(text) and not text.endswith(
        COLUMNS[1:])


def _lines(text: str) -> Iterator[str]:
    return (found[0] for found in LINE.finditer(text))


def _find_header(text: str, encoding: str) -> tuple[int, Layout]:
    nearest = 1  # the line number to report if no header is found
    for number, line in enumerate(islice(_lines(text), MAX_HEADER_LINE), 1):
        for delimiter in DELIMITERS:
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


def _is_cut_short(last_line: str, layout: Layout, rulebook: Rulebook) -> bool:
    """Return True if `last_line` is a row cut short, such as "rock,pa"."""
    start = last_line.lower().replace('"', "")
    if not start.strip(layout.delimiter) or not last_line.isascii():
        return False
    try:
        _read_rows(last_line + layout.newline, 0, layout, rulebook)
    except BadLine:
        rows = (layout.encode([row_of(rulebook.judge(*moves))])
                for moves in product(rulebook.moves, repeat=2))
        return any(row.lower().startswith(start.encode(layout.encoding))
                   for row in rows)
    return False


def _read_rows(text: str, header_line: int, layout: Layout,
               rulebook: Rulebook) -> tuple[list[Round], list[str]]:
    """Parse the rows below the header. Return (rounds, opponents' names)."""
    places = [layout.columns.index(name) for name in COLUMNS
              if name in layout.columns]
    lines = chain(islice(_lines(text), header_line, None), [END_MARKER])
    reader = csv.reader(lines, delimiter=layout.delimiter,
                        skipinitialspace=True)
    named = (layout.columns.index(OPPONENT) if OPPONENT in layout.columns
             else sys.maxsize)
    rounds: list[Round] = []
    opponents: list[str] = []
    line = header_line + 1
    try:
        for cells in reader:
            if cells == [END_MARKER]:
                return rounds, opponents
            spans_lines = header_line + reader.line_num > line
            if spans_lines and _swallows_a_row(cells, layout, rulebook):
                break
            round_ = _read_round(rulebook, *[
                cells[place] if place < len(cells) else ""
                for place in places])
            if round_:
                rounds.append(round_)
                opponents.append(
                    sys.intern(unescape_formula(cells[named].strip()))
                    if named < len(cells) else "")
            line = header_line + reader.line_num + 1
    except (ValueError, csv.Error) as error:
        kind = OtherRules if isinstance(error, OtherRules) else BadLine
        raise kind(f"line {line}: {error}") from None
    raise BadLine(f"line {line}: a quote is opened here, and not closed "
                  "before the next row")


def _swallows_a_row(cells: list[str], layout: Layout,
                    rulebook: Rulebook) -> bool:
    """Return True if an unclosed quote has pulled later rows into a cell.

    A cell with several lines is fine if it is just a long note.
    """
    inner = (line.lower().split(layout.delimiter) for cell in cells
             for line in cell.splitlines()[1:])
    moves = moves_by_spelling(rulebook)
    return cells[-1].endswith(END_MARKER) or any(
        sum(spelling(word) in moves for word in words) >= 2 for words in inner)


# Even a long file has only a few distinct rows, so cache the results.
@lru_cache(maxsize=1000)
def _read_round(rulebook: Rulebook, mine: str, theirs: str,
                outcome: str = "") -> Round | None:
    """Parse a row as a Round. Return None for a blank row or a header."""
    for cell in (mine, theirs):
        _check_encoding(cell, rulebook)
    # Replace each undecodable byte with a space. The byte may be a no-break
    # space, if the file was saved as Windows-1252 rather than UTF-8.
    mine, theirs, outcome = (cell.replace(REPLACEMENT_CHAR, " ").strip()
                             for cell in (mine, theirs, outcome))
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
        raise OtherRules(f"the result says {stated}, but {round_.move1} "
                         f"against {round_.move2} is a {result(round_, 1)}")
    return round_


def _check_encoding(cell: str, rulebook: Rulebook) -> None:
    """Raise ValueError if `cell` has accents that were not saved as UTF-8."""
    has_accents = not "".join(rulebook.moves).isascii()
    text = cell if has_accents else cell.strip(f" {REPLACEMENT_CHAR}")
    if REPLACEMENT_CHAR in text:
        raise ValueError(
            f"the accents in {brief(cell)} cannot be read, as the file is not "
            'in UTF-8. Save it again as UTF-8, which Excel calls "CSV UTF-8"')


def _read_move(cell: str, column: str, rulebook: Rulebook) -> str:
    move = moves_by_spelling(rulebook).get(spelling(unescape_formula(cell)))
    if move is None:
        raise OtherRules(f"{column} is {brief(cell) if cell else 'empty'}, "
                         f"but must be {either(rulebook.moves)}")
    return move


def _column_name(cell: str) -> str:
    """Normalise a column heading: "Player Move" becomes "player_move"."""
    bare = _letters_of(cell)
    return next((name for name in COLUMNS if _letters_of(name) == bare), bare)


def _letters_of(cell: str) -> str:
    return "".join(cell.lower().split()).replace("_", "").replace("-", "")
