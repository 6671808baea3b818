"""Asking a person for a move: retries, commands and quitting."""

import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from types import MappingProxyType
from typing import NamedTuple, TypeVar

from rps.seats import YOU, Contestant

MoveT = TypeVar("MoveT")

ALIASES = {"q": "quit", "exit": "quit", "?": "help"}


class Quit(EOFError):
    """A person has ended the game, by `quit` or by the end of input."""

    def __init__(self, person: "Person") -> None:
        super().__init__("the player has quit; play_game() expects that, and "
                         "a loop of your own can catch EOFError")
        self.person = person


class Command(NamedTuple):
    """A word that costs no move: what `help` says of it, and what it does."""

    purpose: str
    run: Callable[[], object]


class Person(Contestant):
    """What the human players of both games share."""

    name = YOU
    _label = "Your move"
    _secret = False
    _commands: Mapping[str, Command] = MappingProxyType({})

    def _ask(self, parse: Callable[[str], MoveT], how: str,
             words: Sequence[str]) -> MoveT:
        """Ask until `parse` accepts a line, or raise Quit.

        `parse` explains a refusal with a ValueError, `how` says what a move
        looks like, and `words` are offered for Tab and for typing slips.
        """
        words = [*words, *self._commands, "help", "quit"]
        while (text := _read(self._label, self._secret, words)) != "quit":
            if text == "help":
                print(_help(how, self._commands))
            elif text in self._commands:
                self._commands[text].run()
            else:
                try:
                    return parse(text)
                except ValueError as refusal:
                    # A guess at a hidden move would give it away.
                    guess = None if self._secret else _guess(text, words)
                    print(refusal, guess or how)
        raise Quit(self)


def seat_person(person: Person, name: str, secret: bool = False) -> None:
    """Give a person a fresh prompt for a new game, hidden if `secret`."""
    person._label = "Your move" if name == YOU else f"{name}, your move"
    person._secret = secret
    person._commands = {}


def offer(person: Person, word: str, purpose: str,
          run: Callable[[], object]) -> None:
    """Let a person type `word` at the prompt to call `run`."""
    person._commands = {**person._commands, word: Command(purpose, run)}


def _help(how: str, commands: Mapping[str, Command]) -> str:
    purposes = {word: command.purpose for word, command in commands.items()}
    purposes["help"] = "show this list"
    purposes["quit"] = "end the game (also q, exit or Ctrl-D)"
    lines = [f"  {word:<9}{purpose}" for word, purpose in purposes.items()]
    return "\n".join([how, "These cost no move:", *lines])


def _guess(text: str, words: Sequence[str]) -> str | None:
    from difflib import get_close_matches  # slow to load, and seldom needed

    if text in words or " " in text:
        return None
    close = get_close_matches(text[:20], words, n=1, cutoff=0.7)
    return f"Did you mean {close[0]}?" if close else None


def _read(label: str, secret: bool, words: Sequence[str]) -> str:
    """Read a line, and tidy it. The end of input reads as "quit"."""
    try:
        if not sys.stdin.isatty():
            line = input(f"{label}> ")
            print()  # nobody pressed Enter to end the prompt's line
        elif secret:
            from getpass import getpass
            line = getpass(f"{label} (hidden)> ")
        else:
            with _completing(words):
                line = input(f"{label}> ")
    except UnicodeDecodeError:
        return ""
    except EOFError:
        print()
        return "quit"
    text = line.lstrip("\N{BYTE ORDER MARK}").strip().lower()
    return ALIASES.get(text, text)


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
    previous = readline.get_completer()
    readline.set_completer(complete)
    try:
        yield
    finally:
        readline.set_completer(previous)
