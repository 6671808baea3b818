"""Writing and locking files without losing their contents."""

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
    from rps.support.windows import NamedEvent
else:
    import fcntl

MAX_RETRIES = 40
RETRY_DELAY_SECONDS = 0.025


class AppendOnlyFile:
    """A file that is opened for appending, and locked until `stack` closes.

    The file is created if necessary. If it cannot be locked, as on some
    network drives, the `warning` attribute holds a message for the user.
    """

    def __init__(self, path: Path, stack: ExitStack) -> None:
        try:
            refuse_unless_a_file(path)
            self._file = stack.enter_context(FileIO(path, "a+"))
            lock_problem = lock(self._file, path, stack)
        except BlockingIOError:
            raise UserError(
                f"{path} is in use by another tournament") from None
        except OSError as error:
            raise unwritable(path, error) from None
        self.warning = ""
        if lock_problem:
            self.warning = (f"{path} cannot be locked ({lock_problem}), so "
                            "use it in one tournament at a time.")
        self.path, self.size = path, path.stat().st_size

    def append_json(self, entry: object) -> None:
        self._append(json.dumps(entry).encode() + b"\n")

    def end_line(self) -> None:
        """Add a newline if a crash has left the last line unfinished."""
        self._file.seek(-1, os.SEEK_END)
        if self._file.read() != b"\n":
            self._append(b"\n")

    def _append(self, entry: bytes) -> None:
        """Append `entry`. If the write fails, undo it and raise UserError."""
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
        # Check again, in case another program replaced the file just before
        # the write. The new file at this path would then be missing `entry`.
        self._check_unchanged()

    def cut(self, size: int) -> None:
        """Truncate the file to `size` bytes."""
        self.size = self._file.truncate(size)

    def _check_unchanged(self) -> None:
        if file_size(self.path) != self.size:
            raise UserError(
                f"another program has changed or moved {self.path}")


def lock(file: FileIO, path: Path, stack: ExitStack) -> str:
    """Lock `file` until it is closed by `stack`.

    Return "" on success. If locking is not available, return the reason why.
    Raise BlockingIOError if the file is already locked. A crash cannot leave
    the file locked, because the operating system then releases the lock.
    """
    try:
        if sys.platform == "win32":
            # Use a named event as the lock, because a real Windows file lock
            # would stop other programs from reading the file.
            _lock_with_event(path, stack)
        else:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        raise
    except OSError as error:
        return str(error.strerror)
    return ""


@contextmanager
def folder_lock(path: Path) -> Iterator[None]:
    """Stop other rps processes from working on `path` during a `with` block.

    Wait if another process holds the lock. If locking is not available, run
    the block without a lock.
    """
    with ExitStack() as stack:
        with suppress(OSError):
            if sys.platform == "win32":
                while True:
                    with suppress(BlockingIOError):
                        _lock_with_event(path, stack)
                        break
                    sleep(0.01)
            else:
                # Lock the folder, because the file itself may be replaced
                # while the lock is held.
                folder = os.open(path.parent, os.O_RDONLY | os.O_DIRECTORY)
                stack.callback(os.close, folder)
                fcntl.flock(folder, fcntl.LOCK_EX)
        yield


if sys.platform == "win32":
    def _lock_with_event(path: Path, stack: ExitStack) -> None:
        """Lock `path` by creating a Windows event that is named after it.

        Raise BlockingIOError if the event already exists.
        """
        event = NamedEvent(os.path.normcase(os.path.realpath(path)))
        if not event.is_new:
            event.close()
            raise BlockingIOError
        stack.callback(event.close)


def create(path: Path, data: bytes) -> None:
    """Write a new file. Raise UserError if it exists or cannot be written."""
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
        # Delete the partly written file, so that it cannot be mistaken for a
        # complete one.
        path.unlink()
        raise unwritable(path, error) from None


def retry_if_locked(operation: Callable[..., object],
                    *arguments: object) -> None:
    """Call `operation(*arguments)`, retrying if it raises PermissionError.

    Use this to rename or remove a file, because a virus scanner may have the
    file locked for a moment.
    """
    for _ in range(MAX_RETRIES):
        with suppress(PermissionError):
            operation(*arguments)
            return
        sleep(RETRY_DELAY_SECONDS)
    operation(*arguments)


def remove(path: Path) -> None:
    with suppress(FileNotFoundError):
        retry_if_locked(path.unlink)


def write_atomically(path: Path, content: bytes) -> None:
    """Write a file atomically: if writing fails, the old file is kept."""
    draft = path.with_name(f".{path.name}.part")
    try:
        draft.write_bytes(content)
        retry_if_locked(os.replace, draft, path)
    finally:
        remove(draft)


def file_size(path: Path) -> int | None:
    """Return the size of the file at `path`, or None if that cannot be read.

    Callers compare sizes to check that a file they are writing has not been
    replaced. Comparing inode numbers would not work, because some network
    drives report a different number each time.
    """
    try:
        return path.stat().st_size
    except OSError:
        return None


def unused_name(path: Path, word: str) -> Path:
    """Add `word` and a number to a file's name, to make an unused path.

    For example, game.csv and "old" give game-old-1.csv.
    """
    names = (path.with_stem(f"{path.stem}-{word}-{number}")
             for number in count(1))
    return next(name for name in names if not os.path.lexists(name))


def refuse_unless_a_file(path: Path) -> None:
    """Raise UserError if `path` exists but is not a regular file.

    Opening a folder would fail, and opening a pipe could block for ever.
    """
    if path.exists() and not path.is_file():
        kind = "a folder" if path.is_dir() else "a device or a pipe"
        raise UserError(f"{path} is {kind}, not a file")
