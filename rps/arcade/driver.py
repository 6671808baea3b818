"""A Textual driver for Linux and macOS that copes with a closed terminal."""

import io
import os
import signal
from codecs import getincrementaldecoder
from contextlib import suppress
from select import select
from typing import Any

from textual._xterm_parser import XTermParser
from textual.drivers.linux_driver import LinuxDriver


class ErrorIgnoringWriter(io.TextIOWrapper):
    """A text stream that ignores write errors.

    An error would kill Textual's writer thread, and the app would then hang.
    """

    def write(self, text: str) -> int:
        with suppress(OSError):
            super().write(text)
        return len(text)

    def flush(self) -> None:
        with suppress(OSError):
            super().flush()


class ArcadeDriver(LinuxDriver):
    """Accepts input that is not UTF-8, and exits when the terminal closes."""

    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self._file = ErrorIgnoringWriter(
            io.BufferedWriter(io.FileIO(2, "w", False)), "utf-8", "replace")

    def run_input_thread(self) -> None:
        parser = XTermParser()
        decode = getincrementaldecoder("utf-8")("replace").decode
        with suppress(EOFError, OSError):
            while not self.exit_event.is_set():
                if select([self.fileno], [], [], 0.1)[0]:
                    if not (data := os.read(self.fileno, 4096)):
                        raise EOFError
                    # The text is empty if only part of a character arrived.
                    text = decode(data)
                    for event in parser.feed(text) if text else ():
                        self.process_message(event)
                for event in parser.tick():
                    self.process_message(event)
            return
        # The terminal has closed. Discard any further output, and exit.
        for stream in (1, 2):
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream)
        self._app.call_later(self._app.exit, None, 128 + signal.SIGHUP)
