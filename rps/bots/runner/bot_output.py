"""Collecting what a bot prints.

The output is shown when the bot fails. With --debug, it is always shown.
"""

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
# Matches messages from Java and Node that are of no use to a bot's author.
NOISE = re.compile(r"Picked up JAVA_TOOL_OPTIONS|Node\.js v\d"
                   r"|\s+at (.*\(?node:|java\.base/|jdk\.)")
OUT_OF_MEMORY = re.compile("MemoryError|out of memory|allocation failed|"
                           "bad_alloc|cannot allocate", re.IGNORECASE)
ERROR = re.compile(r'(?:\.java:\d+: error: |^Exception in thread "main" '
                   r"|^(?=\w*[Ee]rror(?: \[\w+\])?: ))(.*)", re.MULTILINE)
SYNTAX = re.compile(r"\.java:\d+: error: |^SyntaxError", re.MULTILINE)
# Matches the file and line of a frame in a stack trace.
FRAME = re.compile(r"^\s+at .*?([^/\\(\n]{1,200}\.(?:java|[cm]?js)):(\d+)",
                   re.MULTILINE)
# Matches the file and line of a syntax error.
HEADING = re.compile(r"([^/\\\n]{1,200}\.(?:java|[cm]?js)):(\d+)(?:$|: error)",
                     re.MULTILINE)
ADVICE = {
    re.compile("MODULE_NOT_FOUND"): SUBMIT_A_PACKAGE,
    re.compile("ENOENT|FileNotFoundException|NoSuchFileException"):
        SUBMIT_IT,
    re.compile("not defined in ES module|outside a module"):
        "Name the file .cjs to use require, or .mjs to use import.",
}

# rps writes this marker into the bot's standard error pipe. When the marker
# comes out of the pipe, rps knows that it has read all the earlier output.
MARKER = b"\0rps\0"
MAX_LINE_BYTES = 10_000  # A longer line is shown in parts.


class BotOutput(Thread):
    """A thread that reads a bot's standard error, and keeps the last part.

    Without a reader, a bot that printed a lot would block on a full pipe.
    """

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
        """Discard the output so far, and return True if there was any."""
        text, self._tail = self._text(), b""
        return bool(text.strip())

    def flush(self) -> None:
        """Do nothing. DebugOutput overrides this to show the output so far."""

    def catch_up(self) -> str:
        """Do nothing, and return "". See DebugOutput.catch_up()."""
        return ""

    def finish(self, seconds: float) -> None:
        """Wait up to `seconds` for the bot to close its standard error."""
        self.join(seconds)

    def shown(self) -> str:
        """Return a heading and the last lines that the bot printed.

        Return "" if the bot printed nothing.
        """
        lines = self._text().strip().splitlines()[-SHOWN_LINES:]
        listed = "".join(f"\n    {line[:200]}" for line in lines)
        return listed and f"Its last prints:{listed}"

    def ran_out_of_memory(self) -> bool:
        return bool(OUT_OF_MEMORY.search(self._text()))

    def error(self) -> tuple[str, str, str] | None:
        """Parse the error that Java or Node printed before it exited.

        Return (kind, cause, place), or None if there is no such error.
        """
        text = self._text()
        errors = list(ERROR.finditer(text))
        if not errors:
            return None
        # Use the last error message, which is the one that ended the program.
        # Earlier ones may be messages that the bot chose to print.
        error = errors[-1]
        is_syntax = SYNTAX.search(text)
        place = (HEADING.search(text) if is_syntax
                 else FRAME.search(text, error.end()))
        if is_syntax:
            error = ERROR.search(text, is_syntax.start()) or error
        advice = [words for pattern, words in ADVICE.items()
                  if pattern.search(text, error.start())]
        return ("syntax error" if is_syntax else "exception",
                ". ".join([error[1][:300], *advice[:1]]),
                f"{place[1]}, line {place[2]}" if place else "")

    def _text(self) -> str:
        if not self._tail:
            return ""
        # Remove the path of the bot's temporary folder, which is different
        # every time.
        temporary = re.escape(os.path.realpath(gettempdir()))
        copy = rf"({temporary}.rps-\w{{8}}|{SANDBOX_COPY})[/\\]"
        text = re.sub(copy, "", self._tail.decode(errors="replace"))
        return "\n".join(line for line in text.splitlines()
                         if not NOISE.match(line))


class DebugOutput(BotOutput):
    """Prints each line of a bot's output as it arrives, after a label.

    `write_end` is the end of the pipe to which the bot writes.
    """

    def __init__(self, stream: int, write_end: int,
                 label: Callable[[], str]) -> None:
        self._write_end: int | None = os.dup(write_end)
        self._label = label
        self._unshown = b""
        self._drained = Event()
        super().__init__(stream)

    def catch_up(self) -> str:
        """Show every complete line so far, and return any unfinished line."""
        if self._write_end is not None:
            self._drained.clear()
            os.write(self._write_end, MARKER)
            self._drained.wait()
        unended, self._unshown = self._unshown, b""
        return one_line(unended.decode(errors="replace"))

    def flush(self) -> None:
        if unended := self.catch_up():
            self._show(unended)

    def finish(self, seconds: float) -> None:
        if (write_end := self._write_end) is not None:
            self._write_end = None
            os.close(write_end)
        super().finish(seconds)
        self.flush()

    def shown(self) -> str:
        return ""  # The lines have already been printed.

    def take(self, block: bytes) -> None:
        super().take(block.replace(MARKER, b""))
        before, marker, after = (self._unshown + block).partition(MARKER)
        *lines, self._unshown = (before + after).split(b"\n")
        if len(self._unshown) > MAX_LINE_BYTES:
            lines.append(self._unshown[:-len(MARKER)])
            self._unshown = self._unshown[-len(MARKER):]
        for line in lines:
            self._show(line.decode(errors="replace").rstrip("\r").expandtabs())
        if marker:
            self._drained.set()

    def _show(self, line: str) -> None:
        if not NOISE.match(line):
            # If standard output has been closed, ignore the error here. The
            # game will report it the next time that the game prints.
            with suppress(OSError):
                print(one_line(f"  [{self._label()}] {line}"), flush=True)
