"""Taking in the side files that releases 2.0 and 3.0 left beside a CSV.

A copy of the folder can bring such a file back, so each one that is taken in
leaves a marker in the data folder, with a digest of the CSV at that time. The
file is taken in again only for a CSV with that digest, which must lack it.
"""

import re
from collections import defaultdict
from contextlib import suppress
from pathlib import Path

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


def old_side_files(csv: Path, csv_data: bytes) -> dict[SideFile, Path]:
    """Return the old files whose rounds the CSV lacks, by their new names."""
    return {side: file for side, files in _groups(csv).items()
            if (file := _file_to_add(side, files, csv_data))}


def take_in(csv: Path, csv_data: bytes) -> None:
    """Move those files into the data folder, and remove the other old ones."""
    for side, files in _groups(csv).items():
        if any(map(is_locked, files)):  # an older rps is still playing
            continue
        state = "none"
        if file := _file_to_add(side, files, csv_data):
            write_whole(side.path, file.read_bytes())
            state = digest(csv_data)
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


def _file_to_add(side: SideFile, files: list[Path],
                 csv_data: bytes) -> Path | None:
    endings = {file.suffix for file in files}
    # An .adding file with no draft was added. A later file has the rounds of
    # one that is marked as .moved.
    if ".moved" in endings or ".adding" in endings and ".draft" not in endings:
        return None
    states = {marker.suffixes[-2][1:] for marker in side_folder().glob(
        f"{side.time}-{side.pid}.*.taken")}
    if states and digest(csv_data) not in states:
        return None
    return max((file for file in files
                if file.suffix in (".rounds", ".adding")),
               key=lambda file: file.stat().st_size, default=None)
