"""The side files of a saved game: their names, and whose turn it is.

A synced folder copies files, but not locks. So a side file is named for its
computer and its process, and only that computer adds it to the CSV.
"""

import os
import re
import socket
import sys
from contextlib import ExitStack, suppress
from pathlib import Path
from time import gmtime, strftime, time_ns
from typing import NamedTuple
from unicodedata import normalize
from zlib import crc32

from rps.support.files import lock, patiently, remove

# The endings of a side file, and of the files that adding it takes.
WAITING, ADDING, DRAFT, ORIGINAL = ".rounds", ".adding", ".draft", ".original"
# An empty file, which says that its side file's rounds are all in a later one.
MOVED = ".moved"
MACHINE_ID = Path("/etc/machine-id")
STEM = re.compile(r"(?P<csv>.+)\.(?P<time>[0-9]+)-(?P<pid>[0-9]{1,10})"
                  r"(@(?P<computer>[\w-]+))?", re.DOTALL)


class SideFile(NamedTuple):
    """One game's rounds. These sort as they were begun."""

    time: int
    pid: int
    computer: str  # if it is empty, any computer may add it
    path: Path  # while it waits

    @property
    def is_elsewhere(self) -> bool:
        return self.computer not in ("", this_computer())

    @property
    def is_waiting(self) -> bool:
        return not self.path.with_suffix(MOVED).exists() and (
            self.path.exists() or self.path.with_suffix(DRAFT).exists())

    @property
    def has_ended(self) -> bool:
        """Whether its game is known to be over."""
        # If the file has been replaced by a copy, its lock has gone.
        if self.is_elsewhere or self.computer and is_running(self.pid):
            return False
        with ExitStack() as held:
            try:
                lock(held.enter_context(self.path.open("rb+", 0)), self.path,
                     held)
            except OSError as error:  # perhaps it is another user's
                return isinstance(error, FileNotFoundError)
        return True

    def settle(self) -> None:
        """Clear up after adding it, however far that went."""
        adding = self.path.with_suffix(ADDING)
        if adding.exists() and self.is_waiting:
            patiently(adding.rename, self.path)
        if self.path.with_suffix(MOVED).exists():
            remove(self.path)
        for ending in (ORIGINAL, DRAFT, ADDING, MOVED):
            remove(self.path.with_suffix(ending))


def side_files(csv: Path) -> list[SideFile]:
    """List a CSV's side files, oldest first."""
    sides = set()
    with suppress(OSError):
        for file in csv.parent.iterdir():
            named = file.suffix in (WAITING, ADDING) and STEM.fullmatch(
                file.stem)
            if named and _plain(named["csv"]) == _plain(csv.name):
                sides.add(SideFile(int(named["time"]), int(named["pid"]),
                                   named["computer"] or "",
                                   file.with_suffix(WAITING)))
    return sorted(sides)


def new_side_file(csv: Path) -> Path:
    """Name one that comes after all the others, whatever the clocks did."""
    seconds, microseconds = divmod(time_ns() // 1000, 10**6)
    now = int(f"{strftime('%Y%m%d%H%M%S', gmtime(seconds))}{microseconds:06}")
    time = max([now, *(side.time + 1 for side in side_files(csv))])
    return csv.with_name(
        f"{csv.name}.{time}-{os.getpid()}@{this_computer()}{WAITING}")


def this_computer() -> str:
    """Name it without its domain, which changes with a laptop's network."""
    name = socket.gethostname().partition(".")[0].lower()
    with suppress(OSError):  # many a Linux is called only fedora or localhost
        name += f"-{crc32(MACHINE_ID.read_bytes()):08x}"
    return re.sub("[^a-z0-9-]", "_", name) or "_"


def is_running(pid: int) -> bool:
    """Say whether another process has this id. Windows locks by name."""
    if sys.platform == "win32" or pid == os.getpid():
        return False
    try:
        os.kill(pid, 0)
    except (OSError, OverflowError) as error:
        return isinstance(error, PermissionError)
    return True


def _plain(name: str) -> str:
    return os.path.normcase(normalize("NFC", name))
