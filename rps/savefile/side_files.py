"""Side files: temporary files of rounds that are waiting to go into a CSV.

Side files are kept in the user's data folder, not beside the CSV. Copying or
syncing the CSV's folder therefore cannot bring back a side file whose rounds
were already added.

A side file's name starts with a hash of its CSV's real path.
"""

import os
import re
from contextlib import ExitStack, suppress
from hashlib import sha256
from pathlib import Path
from time import gmtime, strftime, time_ns
from typing import NamedTuple
from unicodedata import normalize

from rps.savefile.data_folder import data_folder
from rps.support.files import lock, remove

WAITING, ADDING, LABEL = ".rounds", ".adding", ".path"
# Matches two kinds of file name, in which KEY is a hash of the CSV's path:
# * KEY.TIME-PID.rounds holds rounds that are waiting to be added to the CSV.
# * KEY.TIME-PID.BEFORE-SIZE-AFTER.adding means that rps has begun to add them.
#   BEFORE and AFTER are the CSV's old and new hashes. SIZE is its new size.
NAME = re.compile(r"(?P<key>\w+)\.(?P<time>[0-9]+)-(?P<pid>[0-9]+)"
                  r"(\.rounds|\.\w+-[0-9]+-\w+\.adding)")


def side_folder() -> Path:
    return data_folder() / "waiting"


def make_side_folder() -> None:
    side_folder().mkdir(mode=0o700, parents=True, exist_ok=True)


def digest(data: bytes) -> str:
    return sha256(data).hexdigest()[:16]


def comparable(name: str | Path) -> str:
    """Normalise a path's Unicode form and case, for comparing paths."""
    return os.path.normcase(normalize("NFC", os.fspath(name)))


def key_of(csv: Path) -> str:
    return digest(ascii(comparable(csv)).encode())


def is_locked(file: Path) -> bool:
    """Return True if a running game has locked this file."""
    with ExitStack() as held:
        try:
            lock(held.enter_context(file.open("rb+", 0)), file, held)
        except OSError as error:
            return isinstance(error, BlockingIOError)
    return False


class SideFile(NamedTuple):
    """A temporary file that holds one game's rounds, on their way to `csv`.

    The rounds are added to the CSV in three steps:

    1. Write the CSV's new contents to the file `draft`.
    2. Create a marker file, with mark_as_adding().
    3. Rename the draft, so that it replaces the CSV.

    If rps is killed part of the way through, is_added() uses the marker to
    find out whether step 3 happened.

    Side files sort in the order in which their games began.
    """

    time: int
    pid: int
    csv: Path

    @property
    def path(self) -> Path:
        return side_folder() / f"{self._stem}{WAITING}"

    @property
    def draft(self) -> Path:
        return self._beside_the_csv("part")

    @property
    def original(self) -> Path:
        """The path of a hard link to the old CSV, kept during a rewrite."""
        return self._beside_the_csv("original")

    def create(self) -> None:
        """Create the empty side file, and a file that holds the CSV's path."""
        self.path.touch()
        # Rounds can be saved without this second file, so ignore any error.
        with suppress(OSError):
            self.path.with_suffix(LABEL).write_bytes(bytes(self.csv))

    def mark_as_adding(self, before: bytes, after: bytes) -> None:
        """Record that the CSV is about to change from `before` to `after`.

        The record is an empty file, with hashes of both versions in its name.
        An empty file can often be created even when the disk is full.
        """
        state = f"{digest(before)}-{len(after)}-{digest(after)}"
        (side_folder() / f"{self._stem}.{state}{ADDING}").touch()

    def is_added(self, csv_data: bytes) -> bool:
        """Return True if this file's rounds were already added to the CSV.

        `csv_data` is the CSV's current contents.
        """
        for marker in self._markers():
            before, size, after = marker.suffixes[-2][1:].split("-")
            if digest(csv_data[:int(size)]) == after:
                return True
            if csv_data and digest(csv_data) != before:
                # Neither hash matches, so someone has edited the CSV. Check
                # the draft instead. Adding the rounds renames the draft to the
                # CSV's name, so a missing draft means that they were added.
                return not self.draft.exists()
        return not self.path.exists()

    def clean_up(self, is_added: bool) -> None:
        """Remove the files that were made while rewriting the CSV.

        If `is_added` is true, also remove the file that holds the rounds.
        """
        if is_added:
            remove(self.path.with_suffix(LABEL))
            remove(self.path)
        for marker in self._markers():
            remove(marker)
        for file in (self.original, self.draft):
            remove(file)

    @property
    def _stem(self) -> str:
        return f"{key_of(self.csv)}.{self.time}-{self.pid}"

    def _markers(self) -> list[Path]:
        return [file for file in side_folder().glob(f"{self._stem}.*{ADDING}")
                if NAME.fullmatch(file.name)]

    def _beside_the_csv(self, ending: str) -> Path:
        return self.csv.with_name(f".rps-{self.time}-{self.pid}.{ending}")


def side_files(csv: Path) -> list[SideFile]:
    """List the files of rounds that are waiting for `csv`, oldest first."""
    sides, key = set(), key_of(csv)
    with suppress(OSError):
        for file in side_folder().iterdir():
            if (named := NAME.fullmatch(file.name)) and named["key"] == key:
                sides.add(SideFile(int(named["time"]), int(named["pid"]), csv))
    return sorted(sides)


def labelled_side_files() -> list[SideFile]:
    """Return the side files of all CSVs.

    The CSVs are found by reading the ".path" label beside each side file.
    """
    csvs = set()
    for label in side_folder().glob(f"*{LABEL}"):
        with suppress(OSError):
            csvs.add(Path(os.fsdecode(label.read_bytes())))
    return [side for csv in sorted(csvs) for side in side_files(csv)]


def new_side_file(csv: Path) -> SideFile:
    """Return a SideFile, to hold a new game's rounds until they go into `csv`.

    It sorts after the CSV's other SideFiles, even if the computer's clock has
    been put back.
    """
    seconds, microseconds = divmod(time_ns() // 1000, 10**6)
    now = int(f"{strftime('%Y%m%d%H%M%S', gmtime(seconds))}{microseconds:06}")
    time = max([now, *(side.time + 1 for side in side_files(csv))])
    return SideFile(time, os.getpid(), csv)
