"""Asking a person for a line: commands, Tab, hidden moves and quitting."""

import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from typing import Any, NamedTuple

from rps.console.screen import show
from rps.rules import Rulebook
from rps.support.text import YOU, either

ALIASES = {"q": "quit", "exit": "quit", "?": "help"}
END_OF_INPUT = "Ctrl-Z, Enter" if sys.platform == "win32" else "Ctrl-D"


class Quit(EOFError):
    """The person in `seat` has typed quit, or their input has ended."""

    def __init__(self, seat: int) -> None:
        super().__init__("the player has quit; play_game() expects that, and "
                         "a loop of your own can catch EOFError")
        self.seat = seat


class Command(NamedTuple):
    """A word that costs no move: what `help` says of it, and what it does."""

    purpose: str
    run: Callable[[], object]


class Prompt:
    """Where the person in one seat of one game types; unseen, if `secret`."""

    def __init__(self, seat: int = 1, name: str = YOU,
                 secret: bool = False) -> None:
        self.commands: dict[str, Command] = {}
        # Called, in order, before either player is asked for a move.
        self.preparations: list[Callable[[], object]] = []
        self._seat, self._secret = seat, secret
        self._label = "Your move" if name == YOU else f"{name}, your move"

    def input(self, words: Iterable[str], how: str) -> str:
        """Return the first line that is not a command, or raise Quit.

        Tab completes `words`, and `how` tells `help` what a move looks like.
        """
        words = self._with_commands(words)
        while (typed := self._read(words)) != "quit":
            if typed == "help":
                show(self._help(how))
            elif typed in self.commands:
                self.commands[typed].run()
            else:
                return typed
        raise Quit(self._seat)

    def refuse(self, why: str, typed: str, words: Iterable[str],
               how: str) -> None:
        """Say why a line is no move, and what to type instead."""
        show(f"{why} {self._did_you_mean(typed, words) or how}")

    def _did_you_mean(self, typed: str, words: Iterable[str]) -> str | None:
        """Suggest one of `words`, or a command, for a slip of the finger."""
        from difflib import get_close_matches  # slow to load, seldom needed

        words = self._with_commands(words)
        # A guess at a hidden move would give it away.
        if self._secret or typed in words or " " in typed:
            return None
        close = get_close_matches(typed[:20], words, n=1, cutoff=0.7)
        return f"Did you mean {close[0]}?" if close else None

    def _with_commands(self, words: Iterable[str]) -> list[str]:
        return [*words, *self.commands, "help", "quit"]

    def _help(self, how: str) -> str:
        purposes = {word: each.purpose for word, each in self.commands.items()}
        purposes["help"] = "show this list"
        purposes["quit"] = f"end the game (also q, exit or {END_OF_INPUT})"
        lines = [f"  {word:<9}{purpose}" for word, purpose in purposes.items()]
        return "\n".join([how, "These cost no move:", *lines])

    def _read(self, words: Sequence[str]) -> str:
        """Read a line, and tidy it. The end of input reads as "quit"."""
        try:
            if not sys.stdin.isatty():
                line = input(f"{self._label}> ")
                print()  # nobody pressed Enter to end the prompt's line
            elif self._secret:
                from getpass import getpass  # slow to load
                line = getpass(f"{self._label} (hidden)> ")
            else:
                with _completing(words):
                    line = input(f"{self._label}> ")
        except UnicodeDecodeError:
            return ""
        except EOFError:
            print()
            return "quit"
        typed = line.lstrip("\N{BYTE ORDER MARK}").strip().lower()
        return ALIASES.get(typed, typed)


class Person:
    """What the human players of every game share."""

    name = YOU

    @cached_property
    def move_prompt(self) -> Prompt:
        """A bare prompt, until a game hands over its own."""
        return Prompt()


def hand_out(prompts: dict[int, Prompt], p1: object, p2: object) -> None:
    """Give each person the prompt of their seat, ready for a move."""
    for seat, player in ((1, p1), (2, p2)):
        if seat in prompts and isinstance(player, Person):
            player.move_prompt = prompts[seat]
            for prepare in prompts[seat].preparations:
                prepare()


def how_to_move(rulebook: Rulebook) -> str:
    """Tell a person what to type."""
    return (f"Type {either(rulebook.moves)} "
            f"(or {', '.join(rulebook.letters)}).")


@contextmanager
def _completing(words: Sequence[str]) -> Iterator[None]:
    """Let Tab complete `words`, then give the REPL its completer back."""
    try:
        import readline
    except ImportError:  # Windows has none
        yield
        return

    def complete(start: str, index: int) -> str | None:
        matches = [word for word in words if word.startswith(start.lower())]
        return matches[index] if index < len(matches) else None

    libedit = "libedit" in (readline.__doc__ or "")  # as on macOS
    readline.parse_and_bind(
        "bind ^I rl_complete" if libedit else "tab: complete")
    # From Python 3.13 the REPL replaces input() with a method of its own line
    # editor, which has its own completer.
    editor = getattr(input, "__self__", None)
    completer: Any = editor if hasattr(editor, "set_completer") else readline
    previous = completer.get_completer()
    completer.set_completer(complete)
    try:
        yield
    finally:
        completer.set_completer(previous)
