"""What a bot prints: kept for its fault, or shown under --debug."""

import os
import re
from collections.abc import Callable
from contextlib import suppress
from tempfile import gettempdir
from threading import Event, Thread

from rps.bots.faults import SUBMIT_A_PACKAGE, SUBMIT_IT
from rps.bots.limits import SANDBOX_COPY
from rps.support.text import one_line

KEPT_BYTES, SHOWN_LINES = 8_000, 12
# Lines from Java and Node themselves, which tell a bot's author nothing.
NOISE = re.compile(r"Picked up JAVA_TOOL_OPTIONS|Node\.js v\d"
                   r"|\s+at (.*\(?node:|java\.base/|jdk\.)")
OUT_OF_MEMORY = re.compile("MemoryError|out of memory|allocation failed|"
                           "bad_alloc|cannot allocate", re.IGNORECASE)
ERROR = re.compile(r'(?:\.java:\d+: error: |^Exception in thread "main" '
                   r"|^(?=\w*[Ee]rror(?: \[\w+\])?: ))(.*)", re.MULTILINE)
SYNTAX = re.compile(r"\.java:\d+: error: |^SyntaxError", re.MULTILINE)
# A frame of a stack trace, or the heading that Node gives a syntax error.
FRAME = re.compile(r"^\s+at .*?([^/\\(\n]{1,200}\.(?:java|[cm]?js)):(\d+)",
                   re.MULTILINE)
HEADING = re.compile(r"([^/\\\n]{1,200}\.(?:java|[cm]?js)):(\d+)(?:$|: error)",
                     re.MULTILINE)
ADVICE = {
    re.compile("MODULE_NOT_FOUND"): SUBMIT_A_PACKAGE,
    re.compile("ENOENT|FileNotFoundException|NoSuchFileException"):
        SUBMIT_IT,
    re.compile("not defined in ES module|outside a module"):
        "Name the file .cjs to use require, or .mjs to use import.",
}

MARK = b"\0rps\0"  # sent down the bot's own pipe, to see when that is drained
LONGEST_LINE = 10_000  # bytes; a longer one is shown in parts


class Prints(Thread):
    """Drains a bot's standard error, so that printing never blocks it."""

    def __init__(self, stream: int) -> None:
        super().__init__(daemon=True)
        self._stream = stream
        self._tail = b""
        self.start()

    def run(self) -> None:
        with open(self._stream, "rb", buffering=0) as stream:
            while block := stream.read(2**16):
                self.take(block)

    def take(self, block: bytes) -> None:
        self._tail = (self._tail + block)[-KEPT_BYTES:]

    def forget(self) -> bool:
        """Drop what has been printed, and say whether there was anything."""
        text, self._tail = self._text(), b""
        return bool(text.strip())

    def flush(self) -> None:
        """Show what has been printed so far, if it is to be shown."""

    def catch_up(self) -> str:
        """Do the same, but return a last line that is not ended."""
        return ""

    def finish(self, seconds: float) -> None:
        """Wait a little for the bot to close its end."""
        self.join(seconds)

    def shown(self) -> str:
        """Return the last lines under a heading, or nothing."""
        lines = self._text().strip().splitlines()[-SHOWN_LINES:]
        listed = "".join(f"\n    {line[:200]}" for line in lines)
        return listed and f"Its last prints:{listed}"

    def ran_out_of_memory(self) -> bool:
        return bool(OUT_OF_MEMORY.search(self._text()))

    def error(self) -> tuple[str, str, str] | None:
        """Return the kind, cause and place of a program's dying message."""
        text = self._text()
        errors = list(ERROR.finditer(text))
        if not errors:
            return None
        error = errors[-1]  # earlier ones are its prints
        is_syntax = SYNTAX.search(text)
        place = (HEADING.search(text) if is_syntax
                 else FRAME.search(text, error.end()))
        if is_syntax:
            error = ERROR.search(text, is_syntax.start()) or error
        advice = [words for sign, words in ADVICE.items()
                  if sign.search(text, error.start())]
        return ("syntax error" if is_syntax else "exception",
                ". ".join([error[1][:300], *advice[:1]]),
                f"{place[1]}, line {place[2]}" if place else "")

    def _text(self) -> str:
        if not self._tail:
            return ""
        # The path of its copy is new each time, and means nothing to a reader.
        temporary = re.escape(os.path.realpath(gettempdir()))
        copy = rf"({temporary}.rps-\w{{8}}|{SANDBOX_COPY})[/\\]"
        text = re.sub(copy, "", self._tail.decode(errors="replace"))
        return "\n".join(line for line in text.splitlines()
                         if not NOISE.match(line))


class DebugOutput(Prints):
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
