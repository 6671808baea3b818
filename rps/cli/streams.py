"""Makes the standard streams cope with bad encodings and closed pipes."""

import errno
import io
import os
import sys
from typing import TYPE_CHECKING, cast

from rps.support.text import one_line

if TYPE_CHECKING:
    from _typeshed import ReadableBuffer

# A line of piped input that is longer than this is read as a blank line.
MAX_LINE_CHARACTERS = 4_000_000


class PipedInput(io.TextIOWrapper):
    """Reads piped input in UTF-8 or UTF-16, detecting the encoding.

    Very long lines are discarded, to limit the memory used.
    """

    def readline(self, size: int = -1, /) -> str:  # type: ignore[override]
        # Detect the encoding on the first read, and not at start-up, because
        # peek() blocks until input arrives. `self.errors` shows whether this
        # has been done, because reconfigure() below sets it to "replace".
        if self.errors != "replace":
            # Import lazily, to keep start-up fast.
            from json import detect_encoding

            start = cast(io.BufferedReader, self.buffer).peek()
            self.reconfigure(encoding=detect_encoding(start), errors="replace")
        line = part = super().readline(MAX_LINE_CHARACTERS)
        while len(part) == MAX_LINE_CHARACTERS and not part.endswith("\n"):
            line, part = "\n", super().readline(MAX_LINE_CHARACTERS)
        return line


class WindowsPipe(io.FileIO):
    """An output file that raises BrokenPipeError when its pipe is closed.

    Windows reports a closed pipe as EINVAL, unlike other systems.
    """

    def write(self, data: "ReadableBuffer", /) -> int:
        try:
            return super().write(data)
        except OSError as error:
            if error.errno == errno.EINVAL:
                raise BrokenPipeError from None
            raise


def prepare_streams() -> None:
    """Prevent errors from closed standard streams and from bad encodings."""
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:  # The shell closed this stream.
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
    """Redirect standard output to the null device.

    Python flushes standard output at exit, which would fail on a closed pipe.
    """
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def print_error(message: str) -> None:
    """Print `message` on standard error, with the prefix "rps:"."""
    print("rps:", "\n".join(map(one_line, message.split("\n"))),
          file=sys.stderr)
