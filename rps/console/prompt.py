"""Asking a person for a move, and handling the commands that they type."""

import re
import sys
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from rps.console.keyboard import read_line
from rps.console.screen import Output, show, tell
from rps.console.spellings import (
    as_a_command,
    how_to_move,
    moves_starting_with,
    spelling,
)
from rps.rules import Rulebook
from rps.seats import AnyGame
from rps.support.advice import rps_command
from rps.support.text import YOU, either, folded

ALIASES = {"q": "quit", "exit": "quit", "?": "help",
           "score": "summary", "stats": "summary", "opponents": "opponent"}
# Prompt._read() returns this when there is no more input. It cannot be
# mistaken for a typed line, because input() never returns a newline.
END_OF_INPUT = "\n"
END_OF_INPUT_KEYS = "Ctrl-Z, Enter" if sys.platform == "win32" else "Ctrl-D"
# What a person types to stop playing altogether, rather than to switch games.
QUIT_REQUESTS = ("quit", END_OF_INPUT_KEYS)
# If a person types one of these words, the prompt tells them how to quit.
FAREWELLS = ("stop", "bye", "goodbye", "end", "leave")
BEST_OF = "best of N"


class Quit(EOFError):
    """Raised when a person leaves the game, or their input ends."""


class ConsoleOptions(NamedTuple):
    """Console settings that the rps command line chooses.

    A Game that is created from Python uses the defaults.
    """

    is_coloured: bool = False
    # The commands that end this game and start another, with their help text.
    requests: Mapping[str, str] = {}
    # True if there is an earlier match for the `again` command to repeat.
    can_repeat: bool = False
    # The opponents that the `opponent` command offers, with descriptions.
    opponents: Mapping[str, str] = {}
    # The number of wins in a row that the player needs. If this is not 0, the
    # current streak is shown instead of the score.
    streak_needed: int = 0
    # True to hide the commentary on each round. This also hides the summary of
    # player 1's results that is normally shown when a person quits.
    is_quiet: bool = False
    # True if the game's first rounds were loaded from a saved game.
    is_resumed: bool = False
    # True if any saved round may have been played against someone other than
    # the current opponent.
    has_other_opponents: bool = False

    @property
    def heading(self) -> str:
        """The line shown above the totals if they include saved rounds."""
        if self.is_resumed:
            return "In the whole file, with its earlier games:\n"
        return ""


DEFAULT_OPTIONS = ConsoleOptions()


class Prompt:
    """Asks one person for a move, and handles any commands that they type."""

    commands: Mapping[str, str] = {}  # extra commands, with their help text
    footnote = ""  # the text at the end of the help
    request = ""  # the command that the person used to end the game, if any

    def __init__(self, output: Output = print,
                 options: ConsoleOptions = DEFAULT_OPTIONS) -> None:
        self._output, self._options = output, options

    def name(self) -> str:
        """Return the name that the game shows for this person."""
        return YOU

    def label(self) -> str:
        name = self.name()
        return "Your move" if name == YOU else f"{name}, your move"

    def is_secret(self) -> bool:
        """Return True if the person's typing should be hidden."""
        return False

    def rules(self) -> str:
        """Return the game's rules, which are shown at the top of the help."""
        return ""

    def input(self, words: Iterable[str], how: str) -> str:
        """Read lines until one is not a command, and return that line.

        Run each command that is typed. Raise Quit if the person leaves the
        game.

        `words` are the moves, which the Tab key offers as completions.
        `how` tells the person how to type a move. The `help` command shows it.
        """
        while True:
            typed = self._read(words)
            if spelling(typed) in map(spelling, words):
                return typed
            # Accept "/help" as well as "help", so that a command can still be
            # typed when a move has the same name.
            typed = ALIASES.get(typed, typed.removeprefix("/"))
            if typed in ("quit", END_OF_INPUT):
                self.request = "quit" if typed == "quit" else END_OF_INPUT_KEYS
                raise Quit("the player has quit; play_game() expects that, "
                           "and a loop of your own can catch EOFError")
            command, _, name = typed.partition(" ")
            if command == "opponent" and self._options.opponents:
                self._change_opponent(name.strip())
            elif BEST_OF in self._options.requests and (
                    best_of := re.fullmatch(r"best[ -]?of *(.*)", typed)):
                self._request_best_of(best_of[1])
            elif typed in self._options.requests:
                self._request_game(typed)
            elif typed == "help":
                show(self._help(how, words))
            elif typed in self.commands:
                # A subclass defines a method for each of its extra commands.
                tell(self._output, getattr(self, typed.replace(" ", "_"))())
            else:
                return typed

    def refuse(self, why: str, typed: str, words: Iterable[str],
               how: str) -> None:
        """Reject a typed line: show the message `why`, and then a suggestion.

        `words` are the legal moves.
        `how` is general advice, such as "Type rock, paper or scissors." It is
        shown if there is no more specific suggestion.
        """
        from difflib import get_close_matches  # slow to load, seldom needed

        moves, words = words, self._with_commands(words)
        similar = get_close_matches(typed[:20], words, n=1, cutoff=0.7)
        first = typed.partition(" ")[0]
        name = typed.replace("=", " ").rpartition(" ")[2]
        matching_moves = moves_starting_with(typed, moves)
        if matching_moves and not self.is_secret():
            how = f"Did you mean {either(matching_moves)}?"
        elif typed in FAREWELLS:
            how = f"To end the game, type {as_a_command('quit', moves)}."
        elif first in ("puzzle", "campaign") and first in words:
            how = (f"Here, type {first} alone. For its options, quit, and "
                   f"run: {rps_command(first, '--help')}")
        elif name in self._options.opponents:
            # The person typed something like "--opponent cycle".
            how = f"To play against {name}, type: opponent {name}"
        # Suggest the closest word, but not if the typing is hidden: the other
        # person would see "Did you mean rock?" and learn the intended move.
        elif similar and not (self.is_secret() or typed in words
                              or " " in typed):
            how = f"Did you mean {similar[0]}?"
        else:
            how = f"{how.removesuffix('.')}, or {as_a_command('help', moves)}."
        show(f"{why} {how}")

    def _request_game(self, request: str) -> None:
        if request == "again" and not self._options.can_repeat:
            show("There is no match to repeat yet. Try: best of 3")
            return
        self.request = request
        raise Quit

    def _request_best_of(self, number: str) -> None:
        if re.fullmatch("[0-9]{0,8}[13579]", number):
            self._request_game(f"best of {number}")
        show("A best-of needs an odd number, as in: best of 3")

    def _change_opponent(self, name: str) -> None:
        opponents = self._options.opponents
        if name in opponents:
            self.request = f"opponent {name}"
            raise Quit
        if name == "human":
            show("For two people, quit, and start with --opponent human.")
            return
        heading = "From easy to hard:"
        if name:
            heading = f"There is no such opponent. {heading}"
        show("\n".join([
            heading,
            *(f"  {opponent:<11}{description}"
              for opponent, description in opponents.items()),
            "To end this game and start another, type: opponent NAME"]))

    def _offered_commands(self) -> dict[str, str]:
        return dict(self.commands)

    def _command_help(self, moves: Iterable[str] = ()) -> dict[str, str]:
        """Return every available command, with its help text."""
        commands = self._offered_commands()
        if self._options.opponents:
            commands["opponent"] = "list them, or play one: opponent NAME"
        commands |= self._options.requests
        quit_aliases = [word for word in ("q", "exit")
                        if word not in map(folded, moves)]
        other_ways = either([*quit_aliases, END_OF_INPUT_KEYS])
        return commands | {"help": "show this list",
                           "quit": f"end the game (also {other_ways})"}

    def _with_commands(self, words: Iterable[str]) -> list[str]:
        return [*words, *(command.removesuffix(" N")
                          for command in self._command_help())]

    def _help(self, how: str, moves: Iterable[str]) -> str:
        lines = [f"  {as_a_command(word, moves):<11}{purpose}"
                 for word, purpose in self._command_help(moves).items()]
        return "\n".join(filter(None, [
            self.rules(), how, "These cost no move:", *lines,
            self.footnote]))

    def _read(self, words: Iterable[str]) -> str:
        """Return the next line, stripped and lower-cased, or END_OF_INPUT."""
        try:
            line = read_line(self.label(), self._with_commands(words),
                             self.is_secret())
        except UnicodeDecodeError:
            return ""
        except Quit:
            # Other code can raise Quit during the read, for example when the
            # opponent in a network game leaves.
            print()
            raise
        except EOFError:
            print()
            return END_OF_INPUT
        if not line.isascii():
            # Convert characters such as the full-width letters of a Japanese
            # keyboard to their ordinary forms.
            from unicodedata import normalize  # seldom needed

            line = normalize("NFKC", line).lstrip("\N{BYTE ORDER MARK}")
        return line.strip().lower()


class UsesKeyboard:
    """A base class of every game's HumanPlayer."""

    # Before each move, the game's console replaces this basic prompt with a
    # prompt that has more commands.
    move_prompt = Prompt()


def ask_for_move(person: UsesKeyboard, rulebook: Rulebook) -> str:
    """Prompt until the person types a line that is not a command.

    Return that line, which may or may not be a legal move.
    """
    return person.move_prompt.input(rulebook.moves, how_to_move(rulebook))


def refuse_move(person: UsesKeyboard, typed: str, rulebook: Rulebook) -> None:
    """Tell the person that `typed` is not a move, and what to type instead."""
    person.move_prompt.refuse("That is not a move.", typed, rulebook.moves,
                              how_to_move(rulebook))


def other_modes_hint() -> str:
    """Return a sentence that suggests the puzzle, campaign and arcade."""
    command = rps_command()
    return (f"Also try {command} puzzle, which is new every day, {command} "
            f"campaign, or {command} arcade.")


def is_human(player_class: type) -> bool:
    """Return True if the class is the HumanPlayer of any game."""
    return issubclass(player_class, UsesKeyboard)


def seats_of_people(game: Any) -> list[int]:
    """Return the player numbers (1 or 2) of the game's human players."""
    return [seat for seat, player in ((1, game.p1), (2, game.p2))
            if isinstance(player, UsesKeyboard)]


def has_a_person(game: AnyGame) -> bool:
    return bool(seats_of_people(game))
