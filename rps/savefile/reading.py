"""From a file's name to its rounds, or to a refusal that names the cause."""

import os
from collections.abc import Sequence
from pathlib import Path

from rps.rules import Rulebook
from rps.savefile.layout import COLUMNS
from rps.savefile.table import BadLine, Table, read_table
from rps.support.errors import UserError
from rps.support.files import refuse_unless_a_file
from rps.support.text import one_line

LARGEST_FILE = 64 * 2**20  # bytes: over three million rounds


def read_saved_game(name: str, rulebook: Rulebook) -> Table:
    """Read a saved game without changing it, even while it is being played."""
    path = Path(os.path.expanduser(name))
    try:
        refuse_unless_a_file(path)
        check_size(path, path.stat().st_size)
        data = path.read_bytes()
    except OSError as error:
        raise UserError(
            f"cannot read {shown(path)}: {error.strerror}") from None
    return table_in(path, data, rulebook)


def table_in(path: Path, data: bytes, rulebook: Rulebook,
             columns: Sequence[str] = COLUMNS) -> Table:
    """Read the `data` that came from `path`."""
    try:
        return read_table(data, rulebook, columns)
    except BadLine as bad:
        raise UserError(f"{shown(path)}, {bad}") from None


def check_size(path: Path, size: int) -> None:
    if size > LARGEST_FILE:
        raise UserError(f"{shown(path)} does not fit the limit of a saved "
                        f"game, {LARGEST_FILE >> 20} MiB")


def shown(path: Path) -> str:
    return one_line(str(path))
