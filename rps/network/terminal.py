"""Terminal input and output for a game with a friend on another computer.

While the user is typing, other threads can print a message or cancel the
prompt.
"""

import os
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from select import select
from threading import Lock, main_thread
from time import sleep

from rps.console.prompt import Quit
from rps.console.screen import is_a_modern_terminal, show

CTRL_Z = "\x1a"  # The key that ends input on Windows.


class Interrupted(Quit):
    """The game ended while the user was being prompted for input."""


class Terminal:
    """Lets other threads print messages or cancel a prompt for input.

    Any thread may call interject() and interrupt().
    """

    def __init__(self) -> None:
        self._prompt = ""  # The prompt on the screen, or empty if none.
        self._is_over = False
        self._print_lock = Lock()
        self._partial_line = ""  # Used only on Windows.
        if sys.platform != "win32":
            signal.signal(signal.SIGUSR1, self._stop_asking)

    @property
    def is_asking(self) -> bool:
        return bool(self._prompt)

    @contextmanager
    def asking(self, prompt: str) -> Iterator[None]:
        """Record that `prompt` is on the screen during the `with` block."""
        try:
            self._prompt = prompt
            if self._is_over and sys.stdin.isatty():
                raise Interrupted
            yield
        finally:
            self._prompt = ""

    def interject(self, news: str) -> None:
        """Print `news` at once, then redraw any prompt and half-typed line."""
        # Ignore output errors, such as a closed pipe, which would otherwise
        # kill the thread that reads from the network.
        with self._print_lock, suppress(OSError):
            prompt = self._prompt
            if prompt:
                print(end="\r\x1b[K" if is_a_modern_terminal() else "\n")
            show(news)
            if prompt and sys.stdin.isatty():
                print(end=prompt + _line_so_far())
            sys.stdout.flush()

    def interrupt(self) -> None:
        """Cancel the current prompt.

        On Windows, ask the user to type quit instead. If stdin is a terminal,
        every later prompt is cancelled too, on any system.
        """
        self._is_over = True
        if sys.platform == "win32":
            # On Windows, input() cannot be interrupted from another thread.
            if self._prompt:
                self.interject("The game is over. Type quit.")
            return
        while self._prompt and (thread := main_thread().ident):
            signal.pthread_kill(thread, signal.SIGUSR1)
            sleep(0.1)

    def typed_lines(self) -> list[str]:
        """Return any lines typed while no prompt was showing. Never block.

        Raise Quit at the end of input. Piped input is left unread, for the
        next prompt to use.
        """
        if not sys.stdin.isatty():
            return []
        if sys.platform == "win32":
            import msvcrt

            while msvcrt.kbhit():
                key = msvcrt.getwche()
                if key == CTRL_Z:
                    raise Quit
                if key == "\r":
                    print()
                self._partial_line = (self._partial_line[:-1] if key == "\b"
                                      else self._partial_line + key)
            *lines, self._partial_line = self._partial_line.split("\r")
            return lines
        typed = b""
        while select([sys.stdin], [], [], 0)[0]:
            if not (line := os.read(sys.stdin.fileno(), 4096)):
                raise Quit
            typed += line
        return typed.decode(errors="replace").splitlines()

    def _stop_asking(self, *_: object) -> None:
        """Handle SIGUSR1 by breaking out of the current prompt, if any."""
        if self._prompt:
            self._prompt = ""
            raise Interrupted


def _line_so_far() -> str:
    readline = sys.modules.get("readline")
    typed: str = readline.get_line_buffer() if readline else ""
    # Text that ends in a newline is left over from the previous prompt. The
    # libedit version of readline keeps that text until a key is pressed.
    return "" if typed.endswith("\n") else typed
