"""The keyboard and the screen, while the friend may act at any time."""

import signal
import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from select import select
from threading import Lock, main_thread
from time import sleep

from rps.console.prompt import ALIASES, Quit, RoundPrompt
from rps.console.screen import is_a_modern_terminal, show
from rps.game import Game


class Woken(Quit):
    """The game has ended while a person was being asked for a line."""


class Desk:
    """Other threads may `interject` and `wake`."""

    def __init__(self) -> None:
        self.typed_ahead: deque[str] = deque()
        self._prompt = ""  # if one is showing
        self._is_over = False
        self._screen = Lock()
        if sys.platform != "win32":
            signal.signal(signal.SIGUSR1, self._give_up_asking)

    @property
    def is_asking(self) -> bool:
        return bool(self._prompt)

    @contextmanager
    def asking(self, prompt: str) -> Iterator[None]:
        try:
            self._prompt = prompt
            if self._is_over and sys.stdin.isatty():
                raise Woken
            yield
        finally:
            self._prompt = ""

    def interject(self, news: str) -> None:
        """Say something now, and put back any line that is being typed."""
        # A closed pipe must not end the thread that keeps in touch.
        with self._screen, suppress(OSError):
            prompt, readline = self._prompt, sys.modules.get("readline")
            if prompt:
                print(end="\r\x1b[K" if is_a_modern_terminal() else "\n")
            show(news)
            if prompt and sys.stdin.isatty():
                typed = readline.get_line_buffer() if readline else ""
                print(end=prompt + typed)
            sys.stdout.flush()

    def wake(self) -> None:
        """Stop asking a person, now and from now on."""
        self._is_over = True
        if sys.platform == "win32":  # where nothing can interrupt input()
            if self._prompt:
                self.interject("The game is over. Type quit.")
            return
        while self._prompt and (thread := main_thread().ident):
            signal.pthread_kill(thread, signal.SIGUSR1)
            sleep(0.1)

    def look_for_quit(self) -> None:
        """Raise Quit if that has been typed. Keep any other line for later."""
        while sys.stdin.isatty() and _has_typed():
            line = sys.stdin.readline()
            typed = line.strip().lower()
            if not line or ALIASES.get(typed, typed) in ("quit", "/quit"):
                raise Quit
            self.typed_ahead.append(typed)

    def _give_up_asking(self, *_: object) -> None:
        if self._prompt:
            self._prompt = ""
            raise Woken


class FriendsPrompt(RoundPrompt):
    """The usual prompt, at a desk."""

    def __init__(self, game: Game, desk: Desk,
                 say_if_moved: Callable[[], None],
                 say_if_gone: Callable[[], None]) -> None:
        super().__init__(game, seat=1)
        self._desk = desk
        self._say_if_moved, self._say_if_gone = say_if_moved, say_if_gone

    def start_round(self) -> None:
        self._say_if_moved()

    def why(self) -> str:
        return "Your opponent is on another computer: ask them."

    def _read(self, words: Iterable[str]) -> str:
        if self._desk.typed_ahead:
            return self._desk.typed_ahead.popleft()
        try:
            with self._desk.asking(f"{self.label()}> "):
                return super()._read(words)
        finally:
            self._say_if_gone()


def _has_typed() -> bool:
    if sys.platform == "win32":
        import msvcrt

        return msvcrt.kbhit()
    return bool(select([sys.stdin], [], [], 0)[0])
