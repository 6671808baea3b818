"""The progress file, which records results in the campaign and puzzles."""

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext, suppress
from itertools import count, takewhile
from pathlib import Path
from threading import RLock

from rps.support.files import folder_lock, refuse_unless_a_file

FORMAT = 1
MAX_FILE_BYTES = 2**26  # enough for two puzzles a day for fifty years


class Progress:
    """A dictionary of facts, saved in a file beside the saved game at `path`.

    A fact is a key, such as "beat rock" or "puzzle 12", with a text value.
    Once a fact is set, its value never changes. If `path` is None, nothing is
    saved.

    Errors with the file are described in `trouble` instead of being raised. If
    a write fails, it is retried when the next fact is added.
    """

    def __init__(self, path: str | None, make_folder: bool = False) -> None:
        self._path = Path(os.path.expanduser(f"{path}.progress"))
        self.is_kept, self._make_folder = bool(path), make_folder
        self.facts: dict[str, str] = {}
        self.trouble = ""
        self._unwritten: dict[str, str] = {}
        # The file's size and modification time, when it was last read.
        self._stamp: object = None
        self._lock = RLock()
        self._read()

    @contextmanager
    def up_to_date(self) -> Iterator[None]:
        """Lock the file, and load anything that other processes added."""
        with self._lock, (folder_lock(self._path) if self.is_kept
                          else nullcontext()):
            self._read()
            yield

    def refresh(self) -> None:
        """Load anything that other rps processes have added to the file."""
        with self._lock:
            self._read()

    def add(self, fact: str, value: str = "") -> None:
        with self._lock:
            if fact not in self.facts:
                self.facts[fact] = self._unwritten[fact] = value
                self._write()

    def is_all_saved(self) -> bool:
        """Retry any failed writes, and return True if everything is saved."""
        with self._lock:
            if self._unwritten:
                self._write()
            return self.is_kept and not self._unwritten

    def series(self, name: str) -> list[str]:
        """Return the values for the keys "NAME 1", "NAME 2" and so on."""
        values = (self.facts.get(f"{name} {number}") for number in count(1))
        return list(map(str, takewhile(bool, values)))

    def earned(self, name: str) -> str:
        """Return how the user beat opponent `name`, or "" if they have not.

        An example is "cracked in 12 rounds". Wins from before the campaign's
        last restart don't count.
        """
        return self.facts.get(self._victory_over(name), "")

    def add_victory(self, name: str, how: str) -> None:
        self.add(self._victory_over(name), how)

    def restart(self, rounds_so_far: int) -> None:
        """Record that the campaign restarts after `rounds_so_far` rounds."""
        with self.up_to_date():
            self.add(f"restart {len(self.series('restart')) + 1}",
                     str(rounds_so_far))

    def rounds_before_restart(self) -> int:
        last = ["0", *self.series("restart")][-1]
        return int(last) if last.isdecimal() else 0

    def _victory_over(self, name: str) -> str:
        restarts = len(self.series("restart"))
        return f"beat {name} again {restarts}" if restarts else f"beat {name}"

    def _stamp_now(self) -> object:
        with suppress(OSError):
            status = self._path.stat()
            return status.st_size, status.st_mtime_ns
        return None

    def _read(self) -> None:
        if not self.is_kept or (stamp := self._stamp_now()) == self._stamp:
            return
        try:
            refuse_unless_a_file(self._path)
            with self._path.open("rb") as file:
                lines = file.readlines(MAX_FILE_BYTES)
        except (OSError, ValueError) as error:
            why = getattr(error, "strerror", "it is not a file")
            self.trouble = f"Cannot read {self._path}: {why}."
            return
        stored: dict[str, str] = {}
        for line in lines:
            # Skip any line that a crash has cut short.
            with suppress(ValueError, LookupError, TypeError, RecursionError):
                entry = json.loads(line)
                stored.setdefault(str(entry["fact"]), str(entry["value"]))
        self.facts, self._stamp = self.facts | stored, stamp

    def _write(self) -> None:
        if not self.is_kept:
            return
        # Put the newline before each JSON object. The object then starts on a
        # fresh line, even if a crash left the file's last line unfinished.
        text = "".join("\n" + json.dumps({
            "format": FORMAT, "fact": fact, "value": value})
            for fact, value in self._unwritten.items())
        was_current = self._stamp_now() == self._stamp
        try:
            refuse_unless_a_file(self._path)
            if self._make_folder:
                self._path.parent.mkdir(parents=True, exist_ok=True)
            with self._path.open("a", encoding="utf-8") as file:
                file.write(text)
        except (OSError, ValueError) as error:
            why = getattr(error, "strerror", "it is not a file")
            self.trouble = f"Cannot save {self._path}: {why}."
            return
        self._unwritten.clear()
        self.trouble = ""
        if was_current:
            self._stamp = self._stamp_now()
