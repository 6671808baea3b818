"""Asking a person for a move, and answering their commands."""

import re
import sys
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from rps.console.keyboard import read_line
from rps.console.screen import Output, show, tell
from rps.console.spellings import (
    as_a_command,
    how_to_move,
    moves_beginning,
    spelling,
)
from rps.rules import Rulebook
from rps.seats import AnyGame
from rps.support.advice import rps_command
from rps.support.text import YOU, either, folded

ALIASES = {"q": "quit", "exit": "quit", "?": "help",
           "score": "summary", "stats": "summary", "opponents": "opponent"}
END = "\n"  # which is no line, and so no move
END_OF_INPUT = "Ctrl-Z, Enter" if sys.platform == "win32" else "Ctrl-D"
LEAVING = ("quit", END_OF_INPUT)  # the requests that start no other game
FAREWELLS = ("stop", "bye", "goodbye", "end", "leave")
BEST_OF = "best of N"


class Quit(EOFError):
    """A person has left the game, or their input has ended."""


class ConsoleOptions(NamedTuple):
    """What a command adds to a game's console. The REPL has none of these."""

    is_coloured: bool = False
    requests: Mapping[str, str] = {}  # commands that leave for another game
    can_repeat: bool = False  # whether there is a match for `again` to repeat
    opponents: Mapping[str, str] = {}  # whom `opponent` offers, described
    run_needed: int = 0  # wins in a row; if set, shown in place of the score
    is_quiet: bool = False  # no rounds are shown, and no summary for player 1
    is_resumed: bool = False  # whether the first rounds are a saved game's
    has_other_opponents: bool = False  # in those rounds

    @property
    def heading(self) -> str:
        """The line that goes above any totals."""
        if self.is_resumed:
            return "In the whole file, with its earlier games:\n"
        return ""


PLAIN = ConsoleOptions()


class Prompt:
    """Where one person types."""

    commands: Mapping[str, str] = {}  # each command's purpose, for help
    footnote = ""  # what help says last
    request = ""  # the command with which the person has left the game

    def __init__(self, output: Output = print,
                 options: ConsoleOptions = PLAIN) -> None:
        self._output, self._options = output, options

    def name(self) -> str:
        """Return what the game calls this person."""
        return YOU

    def label(self) -> str:
        name = self.name()
        return "Your move" if name == YOU else f"{name}, your move"

    def is_secret(self) -> bool:
        """Say whether to hide what is typed."""
        return False

    def rules(self) -> str:
        """Return what help says first."""
        return ""

    def input(self, words: Iterable[str], how: str) -> str:
        """Return the first line that is not a command, or raise Quit.

        Tab completes `words`, and `how` tells `help` what a move looks like.
        """
        while True:
            typed = self._read(words)
            if spelling(typed) in map(spelling, words):
                return typed
            # With a slash, a command is never taken for a move of its name.
            typed = ALIASES.get(typed, typed.removeprefix("/"))
            if typed in ("quit", END):
                self.request = "quit" if typed == "quit" else END_OF_INPUT
                raise Quit("the player has quit; play_game() expects that, "
                           "and a loop of your own can catch EOFError")
            command, _, name = typed.partition(" ")
            if command == "opponent" and self._options.opponents:
                self._change_opponent(name.strip())
            elif BEST_OF in self._options.requests and (
                    best_of := re.fullmatch(r"best[ -]?of *(.*)", typed)):
                self._ask_for_best_of(best_of[1])
            elif typed in self._options.requests:
                self._ask_for(typed)
            elif typed == "help":
                show(self._help(how, words))
            elif typed in self.commands:  # each is a method, as in RoundPrompt
                tell(self._output, getattr(self, typed.replace(" ", "_"))())
            else:
                return typed

    def refuse(self, why: str, typed: str, words: Iterable[str],
               how: str) -> None:
        """Say why a line is no move, and what to type instead."""
        from difflib import get_close_matches  # slow to load, seldom needed

        moves, words = words, self._with_commands(words)
        close = get_close_matches(typed[:20], words, n=1, cutoff=0.7)
        first = typed.partition(" ")[0]
        name = typed.replace("=", " ").rpartition(" ")[2]
        fitting = moves_beginning(typed, moves)
        if fitting and not self.is_secret():
            how = f"Did you mean {either(fitting)}?"
        elif typed in FAREWELLS:
            how = f"To end the game, type {as_a_command('quit', moves)}."
        elif first in ("puzzle", "campaign") and first in words:
            how = (f"Here, type {first} alone. For its options, quit, and "
                   f"run: {rps_command(first, '--help')}")
        elif name in self._options.opponents:  # such as "--opponent cycle"
            how = f"To play against {name}, type: opponent {name}"
        # A guess at a hidden move would give it away.
        elif close and not (self.is_secret() or typed in words
                            or " " in typed):
            how = f"Did you mean {close[0]}?"
        else:
            how = f"{how.removesuffix('.')}, or {as_a_command('help', moves)}."
        show(f"{why} {how}")

    def _ask_for(self, request: str) -> None:
        if request == "again" and not self._options.can_repeat:
            show("There is no match to repeat yet. Try: best of 3")
            return
        self.request = request
        raise Quit

    def _ask_for_best_of(self, number: str) -> None:
        if re.fullmatch("[0-9]{0,8}[13579]", number):
            self._ask_for(f"best of {number}")
        show("A best-of needs an odd number, as in: best of 3")

    def _change_opponent(self, name: str) -> None:
        opponents = self._options.opponents
        if name in opponents:
            self.request = f"opponent {name}"
            raise Quit
        if name == "human":
            show("For two people, quit, and start with --opponent human.")
            return
        show("\n".join([
            "There is no such opponent. " * bool(name) + "From easy to hard:",
            *(f"  {each:<11}{does}" for each, does in opponents.items()),
            "To end this game and start another, type: opponent NAME"]))

    def _offered_commands(self) -> dict[str, str]:
        return dict(self.commands)

    def _purposes(self, moves: Iterable[str] = ()) -> dict[str, str]:
        purposes = self._offered_commands()
        if self._options.opponents:
            purposes["opponent"] = "list them, or play one: opponent NAME"
        purposes |= self._options.requests
        others = [word for word in ("q", "exit")
                  if word not in map(folded, moves)]
        return purposes | {
            "help": "show this list",
            "quit": f"end the game (also {either([*others, END_OF_INPUT])})"}

    def _with_commands(self, words: Iterable[str]) -> list[str]:
        return [*words, *(command.removesuffix(" N")
                          for command in self._purposes())]

    def _help(self, how: str, moves: Iterable[str]) -> str:
        lines = [f"  {as_a_command(word, moves):<11}{purpose}"
                 for word, purpose in self._purposes(moves).items()]
        return "\n".join(filter(None, [
            self.rules(), how, "These cost no move:", *lines,
            self.footnote]))

    def _read(self, words: Iterable[str]) -> str:
        """Read a line, and tidy it. The end of input reads as END."""
        try:
            line = read_line(self.label(), self._with_commands(words),
                             self.is_secret())
        except UnicodeDecodeError:
            return ""
        except Quit:  # from elsewhere, such as a friend's leaving
            print()
            raise
        except EOFError:
            print()
            return END
        if not line.isascii():  # such as the full-width letters of Japanese
            from unicodedata import normalize  # seldom needed

            line = normalize("NFKC", line).lstrip("\N{BYTE ORDER MARK}")
        return line.strip().lower()


class UsesKeyboard:
    """A base class of every game's HumanPlayer."""

    # Before each move, a game's console swaps in a prompt with more commands.
    move_prompt = Prompt()


def ask_for_move(person: UsesKeyboard, rulebook: Rulebook) -> str:
    """Return the next line that a person types, other than a command."""
    return person.move_prompt.input(rulebook.moves, how_to_move(rulebook))


def refuse_move(person: UsesKeyboard, typed: str, rulebook: Rulebook) -> None:
    """Say that a line is not a move, and what to type instead."""
    person.move_prompt.refuse("That is not a move.", typed, rulebook.moves,
                              how_to_move(rulebook))


def elsewhere() -> str:
    command = rps_command()
    return (f"Also try {command} puzzle, which is new every day, {command} "
            f"campaign, or {command} arcade.")


def is_human(player_class: type) -> bool:
    """Say whether a class is some game's HumanPlayer."""
    return issubclass(player_class, UsesKeyboard)


def seats_of_people(game: Any) -> list[int]:
    """List the seats, 1 or 2, of any game that have a person in them."""
    return [seat for seat, player in ((1, game.p1), (2, game.p2))
            if isinstance(player, UsesKeyboard)]


def has_a_person(game: AnyGame) -> bool:
    return bool(seats_of_people(game))
