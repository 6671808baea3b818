"""Importing the side files that releases 2.0 and 3.0 left beside a CSV.

A side file holds rounds that are waiting to be added to a saved game's CSV.

Syncing or copying the CSV's folder can bring back a side file that was already
imported. To avoid duplicates, each import leaves a marker file in the user's
data folder. The marker records which rows were imported, and the hash that the
CSV had before the import. Those rows are imported again only if the CSV has
that same hash now, which shows that it does not contain them.
"""

import re
from collections import defaultdict
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from rps.savefile.side_files import (
    SideFile,
    comparable,
    digest,
    is_locked,
    side_folder,
)
from rps.support.files import remove, write_atomically

# Matches the ".TIME-PID.rounds" part of a name such as
# "game.csv.TIME-PID.rounds". A sync tool may have inserted text after the PID,
# such as "conflicted copy".
ENDING = re.compile(r"\.([0-9]+)-([0-9]{1,10})(?![0-9]).*"
                    r"\.(rounds|adding|draft|original|moved)", re.DOTALL)
# Each import leaves an empty ".taken" file, whose name says which rows were
# imported. If there were no rows, the name has this word instead.
NO_ROWS = "none"

# A function that reads a file, and raises UserError if it is too large.
Read = Callable[[Path], bytes]


class OldRows(NamedTuple):
    """Rounds in an earlier release's `file` that are not yet in the CSV.

    They are the rows from index `start` up to, but not including, `end`.
    """

    file: Path
    start: int
    end: int
    data: bytes  # a header, followed by the rows
    side: SideFile  # the new side file that will hold `data`


def old_side_files(csv: Path, csv_data: bytes, read: Read) -> list[OldRows]:
    """Return the rounds that earlier releases saved in files beside `csv`.

    Rounds that were already imported are omitted.
    """
    return [rows for side, files in _groups(csv).items()
            if (rows := _rows_to_add(side, files, csv_data, read))]


def import_old_side_files(csv: Path, csv_data: bytes, read: Read,
                          say: Callable[[str], object]) -> None:
    """Import the rounds that earlier releases left in files beside `csv`.

    The rounds are copied to the data folder, and the old files are deleted.
    """
    for side, files in _groups(csv).items():
        # Skip the files of a game that an older release is still playing.
        if any(map(is_locked, files)):
            continue
        state = NO_ROWS
        if rows := _rows_to_add(side, files, csv_data, read):
            write_atomically(rows.side.path, rows.data)
            state = f"{digest(csv_data)}-{rows.start}-{rows.end}"
            if rows.start:
                say(f"{rows.file.name} is back. Its rounds up to number "
                    f"{rows.start} were added to a file of that name before, "
                    "and are not added again.")
        (side_folder() / f"{side.time}-{side.pid}.{state}.taken").touch()
        # A file that cannot be deleted is harmless, because the ".taken" file
        # stops it from being imported twice.
        with suppress(OSError):
            for each in files:
                remove(each)


def _groups(csv: Path) -> dict[SideFile, list[Path]]:
    groups, start = defaultdict(list), comparable(csv.name)
    with suppress(OSError):
        for file in csv.parent.iterdir():
            name = comparable(file.name)
            if name.startswith(start) and file.is_file() and (
                    named := ENDING.fullmatch(name, len(start))):
                side = SideFile(int(named[1]), int(named[2]), csv)
                groups[side].append(file)
    return groups


def _rows_to_add(side: SideFile, files: list[Path], csv_data: bytes,
                 read: Read) -> OldRows | None:
    endings = {file.suffix for file in files}
    # There is nothing to import in two cases:
    # * A .moved file means that the rounds were copied to a newer side file.
    # * An .adding file with no .draft file means that they are in the CSV.
    if ".moved" in endings or ".adding" in endings and ".draft" not in endings:
        return None
    file = max((each for each in files
                if each.suffix in (".rounds", ".adding")),
               key=lambda each: each.stat().st_size, default=None)
    start = _rows_taken(side, csv_data)
    if file is None or start is None:
        return None
    # Drop the last line if it is unfinished. The user never saw that round,
    # because a round is saved before it is shown.
    lines = [line + b"\n" for line in read(file).split(b"\n")[:-1]]
    header, rows = lines[:1], lines[1:]
    # An earlier import may have put the rows before `start` in a side file
    # that still exists. To avoid overwriting it, give the new side file a
    # different name, by adding the row number `start` to its timestamp.
    return OldRows(file, start, len(rows), b"".join(header + rows[start:]),
                   side._replace(time=side.time + start))


def _rows_taken(side: SideFile, csv_data: bytes) -> int | None:
    """Return how many rows of an old side file to skip as already imported.

    Return None if the whole file must be skipped, because an earlier import
    found nothing in it to add.
    """
    states = [marker.suffixes[-2][1:] for marker in side_folder().glob(
        f"{side.time}-{side.pid}.*.taken")]
    taken = [state.split("-") for state in states if state != NO_ROWS]
    if starts := [int(start) for csv_digest, start, _ in taken
                  if csv_digest == digest(csv_data)]:
        return min(starts)
    if NO_ROWS in states:
        return None
    return max((int(end) for _, _, end in taken), default=0)
