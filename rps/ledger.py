"""A file that one program at a time adds to, a whole entry or nothing."""

import os
import sys
from contextlib import suppress
from pathlib import Path

from rps.errors import Refusal

if sys.platform == "win32":
    import msvcrt
else:
    import fcntl


class Ledger:
    """Opens or creates `path`, and locks it until close().

    The system lifts the lock when its holder dies, so none is ever stale.
    """

    def __init__(self, path: Path, holder: str) -> None:
        self.path, self._holder = path, holder
        self._open()

    def reopen(self) -> None:
        """Take up whatever file is at the path now."""
        self.close()
        self._open()

    def read(self) -> bytes:
        """Return all that the file holds."""
        self._file.seek(0)
        return self._file.readall()

    def append(self, entry: bytes) -> None:
        """Add `entry`, or refuse and leave the file as it was."""
        if self.has_changed():
            raise Refusal(f"another program has changed or moved {self.path}")
        try:
            written = 0
            while written < len(entry):
                written += self._file.write(entry[written:])
        except OSError as error:
            with suppress(OSError):
                self._file.truncate(self.size)
            raise Refusal(
                f"cannot write {self.path}: {error.strerror}") from None
        self.size += len(entry)

    def cut(self, size: int) -> None:
        """Drop all but the first `size` bytes."""
        self.size = self._file.truncate(size)

    def close(self) -> None:
        self._file.close()

    def has_changed(self) -> bool:
        """Say whether the file is no longer as this ledger left it."""
        try:
            named = self.path.stat()
        except OSError:
            return True
        return named.st_size != self.size or not os.path.samestat(
            named, os.fstat(self._file.fileno()))

    def stamp(self) -> tuple[int, ...]:
        """Return what differs after any write to the path, of any size."""
        try:
            named = self.path.stat()
        except OSError:
            return ()
        return named.st_ino, named.st_size, named.st_mtime_ns

    def _open(self) -> None:
        path = self.path
        try:
            if path.exists() and not path.is_file():
                kind = "a folder" if path.is_dir() else "a device or a pipe"
                raise Refusal(f"{path} is {kind}, not a file")
            self._file = path.open("a+b", buffering=0)
        except FileNotFoundError:
            raise Refusal(f"cannot write {path}: the folder {path.parent} "
                          "does not exist") from None
        except OSError as error:
            raise Refusal(f"cannot write {path}: {error.strerror}") from None
        if not self._lock():
            self.close()
            raise Refusal(f"{path} is in use by another {self._holder}")
        self.size = self._file.seek(0, os.SEEK_END)

    def _lock(self) -> bool:
        try:
            if sys.platform == "win32":
                # A byte far past the end, so that others can still read.
                self._file.seek(2**31 - 2)
                msvcrt.locking(self._file.fileno(), msvcrt.LK_NBLCK, 1)
            else:
                fcntl.flock(self._file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except OSError:
            return False
        return True
