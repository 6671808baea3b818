"""Asking a person for a move, and answering their commands."""

import sys
from collections.abc import Iterable, Mapping

from rps.console.keyboard import read_line
from rps.console.screen import Output, columns, show, tell
from rps.console.why import Why
from rps.rules import Round, Rulebook
from rps.summary import OTHER_SEAT, result, summarize
from rps.support.text import YOU, either

ALIASES = {"q": "quit", "exit": "quit", "?": "help"}
END_OF_INPUT = "Ctrl-Z, Enter" if sys.platform == "win32" else "Ctrl-D"


class Quit(EOFError):
    """A person has typed quit, or their input has ended."""


class Prompt:
    """Where one person types; unseen, if `is_secret`."""

    commands: Mapping[str, str] = {}  # each one's purpose, for help

    def __init__(self, name: str = YOU, output: Output = print,
                 is_secret: bool = False) -> None:
        self._name, self._output, self._is_secret = name, output, is_secret

    def input(self, words: Iterable[str], how: str) -> str:
        """Return the first line that is not a command, or raise Quit.

        Tab completes `words`, and `how` tells `help` what a move looks like.
        """
        while True:
            typed = self._read(words)
            if typed == "quit":
                raise Quit("the player has quit; play_game() expects that, "
                           "and a loop of your own can catch EOFError")
            if typed == "help":
                show(self._help(how))
            elif typed in self.commands:  # each is a method, as in RoundPrompt
                tell(self._output, getattr(self, typed)())
            else:
                return typed

    def refuse(self, why: str, typed: str, words: Iterable[str],
               how: str) -> None:
        """Say why a line is no move, and what to type instead."""
        from difflib import get_close_matches  # slow to load, seldom needed

        words = self._with_commands(words)
        close = get_close_matches(typed[:20], words, n=1, cutoff=0.7)
        # A guess at a hidden move would give it away.
        if close and not (self._is_secret or typed in words or " " in typed):
            how = f"Did you mean {close[0]}?"
        show(f"{why} {how}")

    def _with_commands(self, words: Iterable[str]) -> list[str]:
        return [*words, *self.commands, "help", "quit"]

    def _help(self, how: str) -> str:
        purposes = {**self.commands, "help": "show this list",
                    "quit": f"end the game (also q, exit or {END_OF_INPUT})"}
        lines = [f"  {word:<9}{purpose}" for word, purpose in purposes.items()]
        return "\n".join([how, "These cost no move:", *lines])

    def _read(self, words: Iterable[str]) -> str:
        """Read a line, and tidy it. The end of input reads as "quit"."""
        name = self._name
        label = "Your move" if name == YOU else f"{name}, your move"
        try:
            line = read_line(label, self._with_commands(words),
                             self._is_secret)
        except UnicodeDecodeError:
            return ""
        except EOFError:
            print()
            return "quit"
        typed = line.lstrip("\N{BYTE ORDER MARK}").strip().lower()
        return ALIASES.get(typed, typed)


class RoundPrompt(Prompt):
    """The prompt of the person in `seat`, in a game of `rounds`."""

    commands: Mapping[str, str] = {
        "summary": "your wins, losses, draws and best streak",
        "history": "every round so far",
        "habits": "how you are predictable",
        "why": "your opponent's last move, explained"}
    heading = ""  # for totals, if they cover a whole saved game

    def __init__(self, seat: int, names: dict[int, str], has_two_people: bool,
                 rulebook: Rulebook, rounds: list[Round],
                 output: Output) -> None:
        super().__init__(names[seat], output, is_secret=has_two_people)
        self._seat, self._rulebook, self._rounds = seat, rulebook, rounds
        self._has_two_people = has_two_people
        self.reasons = Why(names[OTHER_SEAT[seat]], moves_first=seat == 2)

    def summary(self) -> str:
        totals = f"{self.heading}{summarize(self._rounds, self._seat)}"
        if self._name == YOU and not self._has_two_people:
            return totals
        return f"Summary for {self._name}:\n{totals}"

    def history(self) -> str:
        if not self._rounds:
            return "No rounds have been played yet."
        lines = ["Round  You       Opponent  Result"]
        for number, round_ in enumerate(self._rounds, start=1):
            mine, theirs = round_.move1, round_.move2
            if self._seat == 2:
                mine, theirs = theirs, mine
            lines.append(f"{number:>5}  {mine:<10}{theirs:<10}"
                         f"{result(round_, self._seat)}")
        return "\n".join(lines)

    def habits(self) -> str:
        from rps.stats.habits import describe_habits  # slow to load

        return self.heading + describe_habits(
            self._rounds, self._seat, self._rulebook.moves, columns())

    def why(self) -> str:
        if self._has_two_people:
            return "Your opponent is a person: ask them."
        return self.reasons.latest()


def how_to_move(rulebook: Rulebook) -> str:
    """Tell a person what to type."""
    return (f"Type {either(rulebook.moves)} "
            f"(or {', '.join(rulebook.letters)}).")


def is_human(player_class: type) -> bool:
    """Say whether a class is some game's HumanPlayer."""
    return isinstance(getattr(player_class, "move_prompt", None), Prompt)


def seats_of_people(p1: object, p2: object) -> list[int]:
    """List the seats, 1 or 2, that have a person in them."""
    return [seat for seat, player in ((1, p1), (2, p2))
            if is_human(type(player))]
