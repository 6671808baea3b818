"""Writing and locking files, so that nothing in them is lost."""

import json
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from io import FileIO
from itertools import count
from pathlib import Path
from time import sleep

from rps.support.errors import UserError, unwritable

if sys.platform == "win32":
    from rps.support.windows import Flag
else:
    import fcntl

HELD_TRIES, HELD_PAUSE = 40, 0.025  # seconds


class AppendOnlyFile:
    """Opens or creates `path`, and locks it until `held` closes.

    Where there are no locks, as on some network drives, `warning` says so.
    """

    def __init__(self, path: Path, held: ExitStack) -> None:
        try:
            refuse_unless_a_file(path)
            self._file = held.enter_context(FileIO(path, "a+"))
            why = lock(self._file, path, held)
        except BlockingIOError:
            raise UserError(
                f"{path} is in use by another tournament") from None
        except OSError as error:
            raise unwritable(path, error) from None
        self.warning = why and (f"{path} cannot be locked ({why}), so use it "
                                "in one tournament at a time.")
        self.path, self.size = path, path.stat().st_size

    def append_json(self, entry: object) -> None:
        self._append(json.dumps(entry).encode() + b"\n")

    def end_line(self) -> None:
        """End a last line that a crash has cut off."""
        self._file.seek(-1, os.SEEK_END)
        if self._file.read() != b"\n":
            self._append(b"\n")

    def _append(self, entry: bytes) -> None:
        """Add `entry`, or refuse and leave the file as it was."""
        self._check_unchanged()
        try:
            written = 0
            while written < len(entry):
                written += self._file.write(entry[written:])
        except OSError as error:
            with suppress(OSError):
                self._file.truncate(self.size)
            raise unwritable(self.path, error) from None
        self.size += len(entry)
        self._check_unchanged()  # a copy put in its place has not grown

    def cut(self, size: int) -> None:
        """Drop all but the first `size` bytes."""
        self.size = self._file.truncate(size)

    def _check_unchanged(self) -> None:
        if size_at(self.path) != self.size:
            raise UserError(
                f"another program has changed or moved {self.path}")


def lock(file: FileIO, path: Path, held: ExitStack) -> str:
    """Lock a file until `held` closes it, or return why there are no locks.

    If it is locked already, raise BlockingIOError. The system lifts a lock
    when its holder dies, so none is ever stale.
    """
    try:
        if sys.platform == "win32":  # whose own locks would shut out readers
            _raise_flag(path, held)
        else:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        raise
    except OSError as error:
        return str(error.strerror)
    return ""


@contextmanager
def taking_turns(path: Path) -> Iterator[None]:
    """Wait until no other rps is at work on `path`, if that can be known."""
    with ExitStack() as held:
        with suppress(OSError):
            if sys.platform == "win32":
                while True:
                    with suppress(BlockingIOError):
                        _raise_flag(path, held)
                        break
                    sleep(0.01)
            else:  # its folder, since the file may be replaced meanwhile
                folder = os.open(path.parent, os.O_RDONLY | os.O_DIRECTORY)
                held.callback(os.close, folder)
                fcntl.flock(folder, fcntl.LOCK_EX)
        yield


if sys.platform == "win32":
    def _raise_flag(path: Path, held: ExitStack) -> None:
        flag = Flag(os.path.normcase(os.path.realpath(path)))
        if not flag.is_new:
            flag.close()
            raise BlockingIOError
        held.callback(flag.close)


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


def patiently(change: Callable[..., object], *arguments: object) -> None:
    """Rename or remove a file, which a virus scanner may hold for a moment."""
    for _ in range(HELD_TRIES):
        with suppress(PermissionError):
            change(*arguments)
            return
        sleep(HELD_PAUSE)
    change(*arguments)


def remove(path: Path) -> None:
    with suppress(FileNotFoundError):
        patiently(path.unlink)


def write_whole(path: Path, content: bytes) -> None:
    """Write a file whole, or leave the old one."""
    draft = path.with_name(f".{path.name}.part")
    try:
        draft.write_bytes(content)
        patiently(os.replace, draft, path)
    finally:
        remove(draft)


def size_at(path: Path) -> int | None:
    """Say how long the file with this name is, if there is one.

    That shows whether it is still the one being written. Its inode would not:
    some shares give another each time.
    """
    try:
        return path.stat().st_size
    except OSError:
        return None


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
