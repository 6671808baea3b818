"""Streams that survive any input."""

import errno
import io
import os
import sys
from typing import TYPE_CHECKING

from rps.encoding import encoding_of
from rps.support.text import one_line

if TYPE_CHECKING:
    from _typeshed import ReadableBuffer

LONGEST_LINE = 4_000_000  # characters; a longer one is skipped unread


class PipedInput(io.TextIOWrapper):
    """Piped moves, in UTF-8 or UTF-16, read in bounded memory."""

    _started = False

    def readline(self, size: int = -1, /) -> str:  # type: ignore[override]
        if not self._started and isinstance(self.buffer, io.BufferedReader):
            self.reconfigure(encoding=encoding_of(self.buffer.peek(2)),
                             errors="replace")
        self._started = True
        line = super().readline(LONGEST_LINE)
        while len(line) == LONGEST_LINE and not line.endswith("\n"):
            rest = super().readline(LONGEST_LINE)
            if len(rest) < LONGEST_LINE or rest.endswith("\n"):
                return "\n"
        return line


class WindowsPipe(io.FileIO):
    """Reports a closed pipe as every other system does."""

    def write(self, data: "ReadableBuffer", /) -> int:
        try:
            return super().write(data)
        except OSError as error:
            if error.errno == errno.EINVAL:
                raise BrokenPipeError from None
            raise


def prepare_streams() -> None:
    """Make sure that no byte in or out can raise an error."""
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:  # closed by the shell
            setattr(sys, name, os.fdopen(os.open(os.devnull, os.O_RDWR), mode))
    stdout = sys.__stdout__
    if sys.platform == "win32" and stdout and stdout is sys.stdout and (
            not stdout.isatty()):
        stdout.flush()
        pipe = WindowsPipe(stdout.fileno(), "w", closefd=False)
        sys.stdout = io.TextIOWrapper(io.BufferedWriter(pipe), stdout.encoding,
                                      line_buffering=stdout.write_through)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    stdin = sys.__stdin__
    if stdin is not None and stdin is sys.stdin and not stdin.isatty():
        sys.stdin = PipedInput(stdin.buffer)


def discard_output() -> None:
    """Keep Python's last flush from failing on a closed pipe."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def complain(message: str) -> None:
    """Tell the user of a problem, on standard error."""
    print("rps:", "\n".join(map(one_line, message.split("\n"))),
          file=sys.stderr)
