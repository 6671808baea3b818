"""Taking in the side files that releases 2.0 and 3.0 left beside a CSV.

A copy of the folder can bring such a file back, so each one that is taken in
leaves a marker in the data folder: a digest of the CSV at that time, and which
rows were taken. Those rows are taken again only for a CSV with that digest,
which must lack them.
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
from rps.support.files import remove, write_whole

# What follows the CSV's name. A sync tool may have added to the middle.
ENDING = re.compile(r"\.([0-9]+)-([0-9]{1,10})(?![0-9]).*"
                    r"\.(rounds|adding|draft|original|moved)", re.DOTALL)
SETTLED = "none"  # in the marker of a file that the older rps had added

Read = Callable[[Path], bytes]  # refuses a file that is unreadable or too big


class OldRows(NamedTuple):
    """Rows `start` to `end` of an old `file`, which the CSV lacks."""

    file: Path
    start: int
    end: int
    data: bytes  # the header, and those rows
    side: SideFile  # their new name


def old_side_files(csv: Path, csv_data: bytes, read: Read) -> list[OldRows]:
    """List the rows of old side files that the CSV lacks."""
    return [rows for side, files in _groups(csv).items()
            if (rows := _rows_to_add(side, files, csv_data, read))]


def take_in(csv: Path, csv_data: bytes, read: Read,
            say: Callable[[str], object]) -> None:
    """Move those rows into the data folder, and remove the old files."""
    for side, files in _groups(csv).items():
        if any(map(is_locked, files)):  # an older rps is still playing
            continue
        state = SETTLED
        if rows := _rows_to_add(side, files, csv_data, read):
            write_whole(rows.side.path, rows.data)
            state = f"{digest(csv_data)}-{rows.start}-{rows.end}"
            if rows.start:
                say(f"{rows.file.name} is back. Its rounds up to number "
                    f"{rows.start} were added to a file of that name before, "
                    "and are not added again.")
        (side_folder() / f"{side.time}-{side.pid}.{state}.taken").touch()
        with suppress(OSError):  # the marker makes any that stay harmless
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
    # An .adding file with no draft was added. A later file has the rounds of
    # one that is marked as .moved.
    if ".moved" in endings or ".adding" in endings and ".draft" not in endings:
        return None
    file = max((each for each in files
                if each.suffix in (".rounds", ".adding")),
               key=lambda each: each.stat().st_size, default=None)
    start = _rows_taken(side, csv_data)
    if file is None or start is None:
        return None
    # A line with no end was never shown.
    lines = [line + b"\n" for line in read(file).split(b"\n")[:-1]]
    header, rows = lines[:1], lines[1:]
    # The earlier rows may still be waiting, under the side file's own name.
    return OldRows(file, start, len(rows), b"".join(header + rows[start:]),
                   side._replace(time=side.time + start))


def _rows_taken(side: SideFile, csv_data: bytes) -> int | None:
    """Count the rows not to be taken again, or return None if that is all."""
    states = [marker.suffixes[-2][1:] for marker in side_folder().glob(
        f"{side.time}-{side.pid}.*.taken")]
    taken = [state.split("-") for state in states if state != SETTLED]
    if starts := [int(start) for csv_digest, start, _ in taken
                  if csv_digest == digest(csv_data)]:
        return min(starts)
    if SETTLED in states:
        return None
    return max((int(end) for _, _, end in taken), default=0)
