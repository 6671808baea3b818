"""Asking a person for a move, and answering their commands."""

import sys
from collections.abc import Iterable, Mapping

from rps.console.keyboard import read_line
from rps.console.screen import Output, columns, show, tell
from rps.console.spellings import as_a_command, moves_beginning
from rps.console.why import Why
from rps.rules import Round, Rulebook
from rps.summary import OTHER_SEAT, result, summarize
from rps.support.advice import rps_command
from rps.support.text import YOU, either, folded

ALIASES = {"q": "quit", "exit": "quit", "?": "help",
           "score": "summary", "stats": "summary", "opponents": "opponent"}
END = "\n"  # which is no line, and so no move
MOST_SENTENCES = 12  # of rules, before help puts them more briefly
END_OF_INPUT = "Ctrl-Z, Enter" if sys.platform == "win32" else "Ctrl-D"


class Quit(EOFError):
    """A person has left the game, or their input has ended."""


class Prompt:
    """Where one person types; unseen, if `is_secret`."""

    commands: Mapping[str, str] = {}  # each one's purpose, for help
    rules = ""  # what help says first
    footnote = ""  # and last
    suggests_more = False  # whether help ends with other things to play
    opponents: Mapping[str, str] = {}  # whom `opponent` offers, described
    parting = ""  # "quit" once that is typed, or else the next opponent

    def __init__(self, name: str = YOU, output: Output = print,
                 is_secret: bool = False) -> None:
        self._name, self._output, self._is_secret = name, output, is_secret
        self.label = "Your move" if name == YOU else f"{name}, your move"

    def input(self, words: Iterable[str], how: str) -> str:
        """Return the first line that is not a command, or raise Quit.

        Tab completes `words`, and `how` tells `help` what a move looks like.
        """
        while True:
            typed = self._read(words)
            if folded(typed) in map(folded, words):
                return typed
            # With a slash, a command is never taken for a move of its name.
            typed = ALIASES.get(typed, typed.removeprefix("/"))
            if typed in ("quit", END):
                self.parting = "quit" * (typed != END)
                raise Quit("the player has quit; play_game() expects that, "
                           "and a loop of your own can catch EOFError")
            command, _, name = typed.partition(" ")
            if command == "opponent" and self.opponents:
                self._change_opponent(name.strip())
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
        name = typed.replace("=", " ").rpartition(" ")[2]
        fitting = moves_beginning(typed, moves)
        if fitting and not self._is_secret:
            how = f"Did you mean {either(fitting)}?"
        elif name in self.opponents:  # by itself, or in the command's option
            how = f"To play against {name}, type: opponent {name}"
        # A guess at a hidden move would give it away.
        elif close and not (self._is_secret or typed in words or " " in typed):
            how = f"Did you mean {close[0]}?"
        show(f"{why} {how}")

    def _change_opponent(self, name: str) -> None:
        if name in self.opponents:
            self.parting = name
            raise Quit
        if name == "human":
            show("For two people, quit, and start with --opponent human.")
            return
        show("\n".join([
            "There is no such opponent. " * bool(name) + "From easy to hard:",
            *(f"  {each:<11}{does}" for each, does in self.opponents.items()),
            "To end this game and start another, type: opponent NAME"]))

    def _purposes(self, moves: Iterable[str] = ()) -> dict[str, str]:
        purposes = dict(self.commands)
        if self.opponents:
            purposes["opponent"] = "list them, or play one: opponent NAME"
        others = [word for word in ("q", "exit")
                  if word not in map(folded, moves)]
        return purposes | {
            "help": "show this list",
            "quit": f"end the game (also {either([*others, END_OF_INPUT])})"}

    def _with_commands(self, words: Iterable[str]) -> list[str]:
        return [*words, *self._purposes()]

    def _help(self, how: str, moves: Iterable[str]) -> str:
        lines = [f"  {as_a_command(word, moves):<10}{purpose}"
                 for word, purpose in self._purposes(moves).items()]
        footnote = elsewhere() if self.suggests_more else self.footnote
        return "\n".join(filter(None, [self.rules, how, "These cost no move:",
                                       *lines, footnote]))

    def _read(self, words: Iterable[str]) -> str:
        """Read a line, and tidy it. The end of input reads as END."""
        try:
            line = read_line(self.label, self._with_commands(words),
                             self._is_secret)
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
        self.rules = _rules_for_help(rulebook)
        self.reasons = Why(names[OTHER_SEAT[seat]], moves_first=seat == 2)

    def summary(self) -> str:
        totals = f"{self.heading}{summarize(self._rounds, self._seat)}"
        if self._name == YOU and not self._has_two_people:
            return totals
        return f"Summary for {self._name}:\n{totals}"

    def history(self) -> str:
        if not self._rounds:
            return "No rounds have been played yet."
        room = 2 + max(map(len, [*self._rulebook.moves, "Opponent"]))
        lines = [f"Round  {'You':<{room}}{'Opponent':<{room}}Result"]
        for number, round_ in enumerate(self._rounds, start=1):
            mine, theirs = round_.move1, round_.move2
            if self._seat == 2:
                mine, theirs = theirs, mine
            lines.append(f"{number:>5}  {mine:<{room}}{theirs:<{room}}"
                         f"{result(round_, self._seat)}")
        return "\n".join(lines)

    def habits(self) -> str:
        from rps.stats.habits import describe_habits  # slow to load

        return self.heading + describe_habits(
            self._rounds, self._seat, self._rulebook, columns())

    def why(self) -> str:
        if self._has_two_people:
            return "Your opponent is a person: ask them."
        return self.reasons.latest()


def elsewhere() -> str:
    command = rps_command()
    return (f"Also try {command} puzzle, which is new every day, or {command} "
            "arcade.")


def who_beats_whom(rulebook: Rulebook) -> list[str]:
    """Return a line for each move."""
    lines = []
    for move in rulebook.moves:
        beaten = [each for each in rulebook.moves
                  if rulebook.beats(move, each)]
        lines.append(f"{move} beats {', '.join(beaten) or 'nothing'}")
    return lines


def _rules_for_help(rulebook: Rulebook) -> str:
    if len(rulebook.wins) > MOST_SENTENCES:
        return "\n".join(who_beats_whom(rulebook))
    return " ".join(f"{winner[0].upper()}{winner[1:]} {verb} {loser}."
                    for (winner, loser), verb in sorted(
                        rulebook.wins.items(),
                        key=lambda rule: rulebook.moves.index(rule[0][0])))


def is_human(player_class: type) -> bool:
    """Say whether a class is some game's HumanPlayer."""
    return isinstance(getattr(player_class, "move_prompt", None), Prompt)


def seats_of_people(p1: object, p2: object) -> list[int]:
    """List the seats, 1 or 2, that have a person in them."""
    return [seat for seat, player in ((1, p1), (2, p2))
            if is_human(type(player))]
