"""Writing some rounds to a new file, all at once."""

from collections.abc import Iterable
from pathlib import Path

from rps.rules import Round
from rps.savefile.layout import COLUMNS, Layout
from rps.savefile.reading import check_size
from rps.support.files import create


def write_saved_game(path: Path, rounds: Iterable[Round]) -> None:
    """Write a whole saved game, or refuse and leave nothing."""
    layout = Layout()
    header = layout.delimiter.join(COLUMNS) + layout.newline
    data = layout.encode(header + "".join(map(layout.row, rounds)))
    check_size(path, len(data))
    create(path, data)
