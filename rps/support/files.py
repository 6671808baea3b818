"""A file that one program at a time adds to, a whole entry or nothing."""

import os
import sys
from contextlib import ExitStack, suppress
from io import FileIO
from itertools import count
from pathlib import Path

from rps.support.errors import UserError, unwritable

if sys.platform == "win32":
    from rps.support.windows import Flag
else:
    import fcntl


class AppendOnlyFile:
    """Opens or creates `path`, and locks it until close().

    The system lifts the lock when its holder dies, so none is ever stale.
    Where there are no locks, as on some network drives, `warning` says so.
    """

    def __init__(self, path: Path, holder: str) -> None:
        self.path, self._holder = path, holder
        self.warning = ""
        self._held = ExitStack()
        self._take_up()

    def reopen(self) -> None:
        """Take up whatever file is at the path now."""
        self.close()
        self._take_up()

    def read(self) -> bytes:
        """Return all that the file holds."""
        file = self._opened()
        file.seek(0)
        return file.readall()

    def append(self, entry: bytes) -> None:
        """Add `entry`, or refuse and leave the file as it was."""
        if self.has_changed():
            raise UserError(
                f"another program has changed or moved {self.path}")
        file = self._opened()
        try:
            written = 0
            while written < len(entry):
                written += file.write(entry[written:])
        except OSError as error:
            with suppress(OSError):
                file.truncate(self.size)
            raise unwritable(self.path, error) from None
        self.size += len(entry)

    def cut(self, size: int) -> None:
        """Drop all but the first `size` bytes."""
        self.size = self._opened().truncate(size)

    def rest(self) -> None:
        """Let a spreadsheet save over the file, until it is next used."""
        if sys.platform == "win32":  # where an open file cannot be replaced
            self._file.close()

    def close(self) -> None:
        self._file.close()
        self._held.close()

    def has_changed(self) -> bool:
        """Say whether the file is no longer as it was left here."""
        try:
            named = self.path.stat()
        except OSError:
            return True
        return named.st_size != self.size or not os.path.samestat(
            named, self._identity)

    def stamp(self) -> tuple[int, ...]:
        """Return what differs after any write to the path, of any size."""
        try:
            named = self.path.stat()
        except OSError:
            return ()
        return named.st_ino, named.st_size, named.st_mtime_ns

    def _take_up(self) -> None:
        self._file = self._open()
        try:
            self._lock()
        except BlockingIOError:
            self.close()
            raise UserError(f"{self.path} is in use by another "
                            f"{self._holder}") from None
        except OSError as error:  # append() will still notice a rival
            self.warning = (f"{self.path} cannot be locked ({error.strerror}"
                            f"), so use it in one {self._holder} at a time.")
        self._identity = os.fstat(self._file.fileno())
        self.size = self._identity.st_size

    def _opened(self) -> FileIO:
        if self._file.closed:
            self._file = self._open()
        return self._file

    def _open(self) -> FileIO:
        try:
            refuse_unless_a_file(self.path)
            return FileIO(self.path, "a+")
        except OSError as error:
            raise unwritable(self.path, error) from None

    def _lock(self) -> None:
        """Raise BlockingIOError if another has the lock."""
        if sys.platform == "win32":  # whose own locks need an open file
            flag = Flag(os.path.normcase(os.path.realpath(self.path)))
            self._held.callback(flag.close)
            if not flag.is_new:
                raise BlockingIOError
        else:
            fcntl.flock(self._file, fcntl.LOCK_EX | fcntl.LOCK_NB)


def create(path: Path, data: bytes) -> None:
    """Write a new file whole, or refuse. One that exists is left as it is."""
    try:
        file = path.open("xb")
    except FileExistsError:
        raise UserError(f"{path} already exists, and is left as it is. Choose "
                        "another name.") from None
    except OSError as error:
        raise unwritable(path, error) from None
    try:
        with file:
            file.write(data)
    except OSError as error:
        path.unlink()  # a part would pass for the whole
        raise unwritable(path, error) from None


def unused_name(path: Path, word: str) -> Path:
    """Return such a name as game-WORD-1.csv, which no file has yet."""
    names = (path.with_stem(f"{path.stem}-{word}-{number}")
             for number in count(1))
    return next(name for name in names if not os.path.lexists(name))


def refuse_unless_a_file(path: Path) -> None:
    """Refuse what is there, but could not be opened, or never would."""
    if path.exists() and not path.is_file():
        kind = "a folder" if path.is_dir() else "a device or a pipe"
        raise UserError(f"{path} is {kind}, not a file")
