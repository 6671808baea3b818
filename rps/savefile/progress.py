"""What has been earned in the arcade and the puzzles, kept beside a CSV."""

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext, suppress
from itertools import count, takewhile
from pathlib import Path
from threading import RLock

from rps.support.files import refuse_unless_a_file, taking_turns

FORMAT = 1
LARGEST_FILE = 2**26  # bytes: two puzzles a day for fifty years


class Progress:
    """Facts that are kept beside the saved game at `path`, if there is one.

    A fact is about an opponent, such as "met rock" or "beat rock", or about a
    puzzle. Only its first value counts. Any `trouble` with the file is noted,
    and what could not be written is tried again with the next fact.
    """

    def __init__(self, path: str | None, make_folder: bool = False) -> None:
        self._path = Path(os.path.expanduser(f"{path}.progress"))
        self.is_kept, self._make_folder = bool(path), make_folder
        self.facts: dict[str, str] = {}
        self.trouble = ""
        self._unwritten: dict[str, str] = {}
        self._stamp: object = None  # of the file, when it was last seen
        self._one_thread = RLock()
        self._read()

    @contextmanager
    def up_to_date(self) -> Iterator[None]:
        """Read what other windows have added, and keep them out meanwhile."""
        with self._one_thread, (taking_turns(self._path) if self.is_kept
                                else nullcontext()):
            self._read()
            yield

    def refresh(self) -> None:
        """Read what other windows have added."""
        with self._one_thread:
            self._read()

    def add(self, fact: str, value: str = "") -> None:
        with self._one_thread:
            if fact not in self.facts:
                self.facts[fact] = self._unwritten[fact] = value
                self._write()

    def is_all_saved(self) -> bool:
        """Try once more to write what is unwritten, and say if all is kept."""
        with self._one_thread:
            if self._unwritten:
                self._write()
            return self.is_kept and not self._unwritten

    def series(self, name: str) -> list[str]:
        """Return the values of the facts "NAME 1", "NAME 2" and so on."""
        values = (self.facts.get(f"{name} {number}") for number in count(1))
        return list(map(str, takewhile(bool, values)))

    def earned(self, name: str) -> str:
        """Say how an opponent was beaten since the last restart, if it was."""
        return self.facts.get(self._victory_over(name), "")

    def add_victory(self, name: str, how: str) -> None:
        self.add(self._victory_over(name), how)

    def restart(self, rounds_so_far: int) -> None:
        """Begin the campaign again. No fact is removed."""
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
                lines = file.readlines(LARGEST_FILE)
        except (OSError, ValueError) as error:
            why = getattr(error, "strerror", "it is not a file")
            self.trouble = f"Cannot read {self._path}: {why}."
            return
        stored: dict[str, str] = {}
        for line in lines:
            # A line may be torn.
            with suppress(ValueError, LookupError, TypeError, RecursionError):
                entry = json.loads(line)
                stored.setdefault(str(entry["fact"]), str(entry["value"]))
        self.facts, self._stamp = self.facts | stored, stamp

    def _write(self) -> None:
        if not self.is_kept:
            return
        # Each begins a line, so as to get past any torn one.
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
