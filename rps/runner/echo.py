"""A bot's prints under --debug, shown as they come."""

import os
from collections.abc import Callable
from contextlib import suppress
from threading import Event

from rps.console.text import one_line
from rps.runner.prints import NOISE, Prints

MARK = b"\0rps\0"  # sent down the bot's own pipe, to see when that is drained
LONGEST_LINE = 10_000  # bytes; a longer one is shown in parts


class EchoedPrints(Prints):
    """Shows each line after a label. `its_end` is the pipe's other end."""

    def __init__(self, stream: int, its_end: int,
                 label: Callable[[], str]) -> None:
        self._its_end: int | None = os.dup(its_end)
        self._label = label
        self._unshown = b""
        self._drained = Event()
        super().__init__(stream)

    def catch_up(self) -> str:
        """Show all that has been printed, and return any unended line."""
        if self._its_end is not None:
            self._drained.clear()
            os.write(self._its_end, MARK)
            self._drained.wait()
        unended, self._unshown = self._unshown, b""
        return one_line(unended.decode(errors="replace"))

    def flush(self) -> None:
        if unended := self.catch_up():
            self._show(unended)

    def finish(self, seconds: float) -> None:
        if (its_end := self._its_end) is not None:
            self._its_end = None
            os.close(its_end)
        super().finish(seconds)
        self.flush()

    def shown(self) -> str:
        return ""  # they have been

    def take(self, block: bytes) -> None:
        super().take(block.replace(MARK, b""))
        before, mark, after = (self._unshown + block).partition(MARK)
        *lines, self._unshown = (before + after).split(b"\n")
        if len(self._unshown) > LONGEST_LINE:
            lines.append(self._unshown[:-len(MARK)])
            self._unshown = self._unshown[-len(MARK):]
        for line in lines:
            self._show(line.decode(errors="replace").rstrip("\r").expandtabs())
        if mark:
            self._drained.set()

    def _show(self, line: str) -> None:
        if not NOISE.match(line):
            with suppress(OSError):  # the game will find that out for itself
                print(one_line(f"  [{self._label()}] {line}"), flush=True)
