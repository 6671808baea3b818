"""Reading a saved game as a spreadsheet or a person may have left it.

New rows follow its own layout, so the user's titles, columns and notes stay.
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

from rps.console.spellings import names_of, spelling
from rps.rules import Round, Rulebook
from rps.summary import result
from rps.support.errors import UserError
from rps.support.text import (
    UNREADABLE,
    brief,
    either,
    escape_formula,
    unescape_formula,
)

COLUMNS = ("player_move", "opponent_move", "result")
OPPONENT, DATE = "opponent", "date"  # a file may have these too
DELIMITERS = ",;\t"
MOST_TITLE_LINES = 100
RESULTS = {word: words[0] for words in (
    ("win", "w", "won"), ("loss", "l", "lose", "lost"),
    ("draw", "d", "drew", "drawn", "tie", "tied")) for word in words}
LINE = re.compile(r"[^\r\n]*(?:\r\n|\r|\n)|[^\r\n]+")
# csv's strict mode would notice an open quote too, but would also refuse such
# cells as "good" game, which saved games may hold.
END = "\ud800"  # in no decoded file; a quote left open swallows it


class BadLine(UserError):
    """Says which line cannot be read, and why."""

    def in_file(self, name: object) -> "BadLine":
        return type(self)(f"{name}, {self}")


class OtherRules(BadLine):
    """A row that another game might have."""


class Layout(NamedTuple):
    """How one file writes its rows."""

    columns: Sequence[str] = COLUMNS
    delimiter: str = ","
    newline: str = "\n"
    encoding: str = "utf-8"

    def encode(self, rows: Iterable[dict[str, str]]) -> bytes:
        """Return these rows, with whichever of their cells the file has."""
        text = io.StringIO()
        plain, quoted = (csv.DictWriter(
            text, self.columns, extrasaction="ignore", quoting=quoting,
            delimiter=self.delimiter, lineterminator=self.newline)
            for quoting in (csv.QUOTE_MINIMAL, csv.QUOTE_ALL))
        for row in rows:
            # Any delimiter, as a spreadsheet goes by its locale, not the file.
            needs_quotes = any(mark in cell for mark in DELIMITERS
                               for cell in row.values())
            (quoted if needs_quotes else plain).writerow(row)
        return text.getvalue().encode(self.encoding)


def row_of(round_: Round, opponent: str = "", date: str = "") -> dict[str,
                                                                      str]:
    """Return a round's cells, by their columns."""
    cells = dict(zip(COLUMNS, (escape_formula(round_.move1),
                               escape_formula(round_.move2),
                               result(round_, 1))))
    return cells | {OPPONENT: escape_formula(opponent.strip()), DATE: date}


class Table(NamedTuple):
    """A file's rounds, and what it needs before more can be added."""

    layout: Layout
    rounds: list[Round]
    opponents: list[str]  # one a round; "" where the file does not say
    size: int  # the bytes to keep
    torn: str  # the cut-off line that follows them, if any
    missing: bytes  # a header or a final newline to add


def read_table(data: bytes, rulebook: Rulebook,
               columns: Sequence[str] = COLUMNS) -> Table:
    """Read a saved game, or raise BadLine. An empty one gets `columns`."""
    # New rows need an encoding that does not write the file's mark again.
    order = "-be" if data.startswith(codecs.BOM_UTF16_BE) else "-le"
    found = json.detect_encoding(data)
    encoding = {"utf-8-sig": "utf-8", "utf-16": found + order}.get(found,
                                                                   found)
    unit = len(" ".encode(encoding))  # the bytes in a plain character
    size = len(data) - len(data) % unit
    padded = data[:size].decode(encoding, "replace").lstrip("\ufeff")
    if padded.isspace() or _is_a_torn_header(padded):
        torn = "" if padded.isspace() else padded
        return Table(Layout(columns, encoding=encoding), [], [],
                     size - unit * len(torn), torn,
                     f"{','.join(columns)}\n".encode(encoding))
    text = padded.rstrip("\0")  # a power cut can leave a run of zeros
    size -= unit * (len(padded) - len(text))
    header_line, layout = _find_header(text, encoding)
    last_line = text[max(text.rfind("\n"), text.rfind("\r")) + 1:]
    torn = last_line if _is_torn(last_line, layout, rulebook) else ""
    missing = layout.newline if last_line and not torn else ""
    rounds, opponents = _read_rows(text.removesuffix(torn) + missing,
                                   header_line, layout, rulebook)
    return Table(layout, rounds, opponents, size - unit * len(torn), torn,
                 missing.encode(encoding))


def _is_a_torn_header(text: str) -> bool:
    """Say whether `text` starts a header, and stops before it can be one."""
    return ",".join(COLUMNS).startswith(text) and not text.endswith(
        COLUMNS[1:])


def _lines(text: str) -> Iterator[str]:
    return (found[0] for found in LINE.finditer(text))


def _find_header(text: str, encoding: str) -> tuple[int, Layout]:
    nearest = 1  # the line that looks most like a header
    for number, line in enumerate(islice(_lines(text), MOST_TITLE_LINES), 1):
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


def _is_torn(last_line: str, layout: Layout, rulebook: Rulebook) -> bool:
    """Say whether an unended line is no round, but the start of a row."""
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
    """Return the rounds below the header, and the opponent in each."""
    places = [layout.columns.index(name) for name in COLUMNS
              if name in layout.columns]
    reader = csv.reader(chain(islice(_lines(text), header_line, None), [END]),
                        delimiter=layout.delimiter, skipinitialspace=True)
    named = (layout.columns.index(OPPONENT) if OPPONENT in layout.columns
             else sys.maxsize)
    rounds: list[Round] = []
    opponents: list[str] = []
    line = header_line + 1
    try:
        for cells in reader:
            if cells == [END]:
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
    """Tell a note of several lines from a quote that was left open."""
    inner = (line.lower().split(layout.delimiter) for cell in cells
             for line in cell.splitlines()[1:])
    return cells[-1].endswith(END) or any(
        sum(spelling(word) in names_of(rulebook) for word in words) >= 2
        for words in inner)


@lru_cache(maxsize=1000)  # a long file says the same few things again
def _read_round(rulebook: Rulebook, mine: str, theirs: str,
                outcome: str = "") -> Round | None:
    """Return a row's round, or None for an empty row or a second header."""
    for cell in (mine, theirs):
        _check_encoding(cell, rulebook)
    # In Windows-1252, a no-break space is a byte that cannot be read.
    mine, theirs, outcome = (cell.replace(UNREADABLE, " ").strip()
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
    """Refuse a move whose accents were saved in an older encoding."""
    has_accents = not "".join(rulebook.moves).isascii()
    if UNREADABLE in (cell if has_accents else cell.strip(f" {UNREADABLE}")):
        raise ValueError(
            f"the accents in {brief(cell)} cannot be read, as the file is not "
            'in UTF-8. Save it again as UTF-8, which Excel calls "CSV UTF-8"')


def _read_move(cell: str, column: str, rulebook: Rulebook) -> str:
    move = names_of(rulebook).get(spelling(unescape_formula(cell)))
    if move is None:
        raise OtherRules(f"{column} is {brief(cell) if cell else 'empty'}, "
                         f"but must be {either(rulebook.moves)}")
    return move


def _column_name(cell: str) -> str:
    """Return "player_move" for "Player Move", "player-move", "PlayerMove"."""
    bare = _letters_of(cell)
    return next((name for name in COLUMNS if _letters_of(name) == bare), bare)


def _letters_of(cell: str) -> str:
    return "".join(cell.lower().split()).replace("_", "").replace("-", "")
