"""The keyboard and the screen, while the friend may act at any time."""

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

CTRL_Z = "\x1a"  # the end of input, on Windows


class Interrupted(Quit):
    """The game has ended while a person was being asked for a line."""


class Terminal:
    """Any thread may call interject() and interrupt()."""

    def __init__(self) -> None:
        self._prompt = ""  # if one is showing
        self._is_over = False
        self._screen = Lock()
        self._keys = ""  # the start of a line, on Windows
        if sys.platform != "win32":
            signal.signal(signal.SIGUSR1, self._stop_asking)

    @property
    def is_asking(self) -> bool:
        return bool(self._prompt)

    @contextmanager
    def asking(self, prompt: str) -> Iterator[None]:
        try:
            self._prompt = prompt
            if self._is_over and sys.stdin.isatty():
                raise Interrupted
            yield
        finally:
            self._prompt = ""

    def interject(self, news: str) -> None:
        """Say something now, and put back any line that is being typed."""
        # A closed pipe must not end the thread that reads the connection.
        with self._screen, suppress(OSError):
            prompt = self._prompt
            if prompt:
                print(end="\r\x1b[K" if is_a_modern_terminal() else "\n")
            show(news)
            if prompt and sys.stdin.isatty():
                print(end=prompt + _line_so_far())
            sys.stdout.flush()

    def interrupt(self) -> None:
        """Stop asking a person, now and from now on."""
        self._is_over = True
        if sys.platform == "win32":  # nothing there can interrupt input()
            if self._prompt:
                self.interject("The game is over. Type quit.")
            return
        while self._prompt and (thread := main_thread().ident):
            signal.pthread_kill(thread, signal.SIGUSR1)
            sleep(0.1)

    def typed_lines(self) -> list[str]:
        """Take the lines that were typed with no prompt. This never waits.

        The end of input raises Quit. Piped lines are left for the prompt.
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
                self._keys = (self._keys[:-1] if key == "\b"
                              else self._keys + key)
            *lines, self._keys = self._keys.split("\r")
            return lines
        typed = b""
        while select([sys.stdin], [], [], 0)[0]:
            if not (line := os.read(sys.stdin.fileno(), 4096)):
                raise Quit
            typed += line
        return typed.decode(errors="replace").splitlines()

    def _stop_asking(self, *_: object) -> None:
        if self._prompt:
            self._prompt = ""
            raise Interrupted


def _line_so_far() -> str:
    readline = sys.modules.get("readline")
    typed: str = readline.get_line_buffer() if readline else ""
    # Until a key is pressed, libedit still has the previous line.
    return "" if typed.endswith("\n") else typed
