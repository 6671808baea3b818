"""Streams that survive any input."""

import errno
import io
import os
import sys
from typing import TYPE_CHECKING, cast

from rps.support.text import one_line

if TYPE_CHECKING:
    from _typeshed import ReadableBuffer

LONGEST_LINE = 4_000_000  # characters; a longer one is skipped unread


class PipedInput(io.TextIOWrapper):
    """Piped moves, in UTF-8 or UTF-16, read in bounded memory."""

    def readline(self, size: int = -1, /) -> str:  # type: ignore[override]
        # Not sooner than the first line is wanted, because peek() may wait.
        if self.errors != "replace":
            from json import detect_encoding  # slow to load

            start = cast(io.BufferedReader, self.buffer).peek()
            self.reconfigure(encoding=detect_encoding(start), errors="replace")
        line = part = super().readline(LONGEST_LINE)
        while len(part) == LONGEST_LINE and not part.endswith("\n"):
            line, part = "\n", super().readline(LONGEST_LINE)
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
