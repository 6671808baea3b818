"""The table of commands, and the options that several of them share."""

import argparse
import os
from contextlib import suppress
from typing import Any, NoReturn

from rps import __version__
from rps.catalogue import DEFAULT_GAME, GAMES
from rps.match import Ending
from rps.support.advice import rps_command
from rps.support.errors import UsageError
from rps.support.text import brief, counted

# Each has a module of its name. For --help: its arguments, and its purpose.
COMMANDS = {"play": ("", ""), "nim": ("", ""),  # listed with the games
            "arcade": ("", "play full screen, with a key a move"),
            "campaign": ("", "work out each opponent's secret rule"),
            "puzzle": ("[NUMBER]", "read a new opponent, every day"),
            "host": ("", "play a friend, who types rps join"),
            "join": ("", ""),
            "stats": ("[FILE]", "what a saved game shows"),
            "rules": ("GAME", "who beats whom in a game, and the best mix"),
            "new": ("FILE", "write a starter bot"),
            "check": ("WHO", "test a bot, or a folder of them"),
            "tournament": ("", "rank many bots"),
            "replay": ("", "see a tournament's match again")}
MOST_ROWS, LONGEST_ROW = 20, 1_000
ROWS_LIMIT = f"{MOST_ROWS} rows of {LONGEST_ROW:,}"
# By its ending. A file with any other ending may hold the rules of a game.
OPTION_FOR_A_FILE = {".csv": "--save"} | dict.fromkeys(
    [".py", ".ipynb", ".java", ".js", ".mjs", ".cjs", ".zip"], "--opponent")
OUTSIDE_BOTS = """\
  FILE                  a bot in a .py, .ipynb, .java or .js file
  FILE:NAME             one class or function of a Python file
  FOLDER, FILE.zip      a class's bots, or a platform's download of them
  cmd:COMMAND           any program that speaks the line protocol
  roshambo:NAME         a competition bot, such as roshambo:greenberg
"""


class Parser(argparse.ArgumentParser):
    """One command's arguments. A mistake gets two lines, not a screenful."""

    def __init__(self, command: str, description: str, epilog: str) -> None:
        # An abbreviation would break as soon as a flag is added.
        super().__init__(command, description=description, epilog=epilog,
                         formatter_class=argparse.RawDescriptionHelpFormatter,
                         allow_abbrev=False, add_help=False)
        # A parser loads all that --help needs to vet each argument, which can
        # take a third of a game's start-up. Its groups do not.
        self._words = self.add_argument_group("positional arguments")
        self._flags = self.add_argument_group("options")
        self._for_bots = self.add_argument_group("options for bots")
        self._flags.add_argument("-h", "--help", action="help",
                                 help="show this help message and exit")
        self.add("--version", "show the version and exit", action="version",
                 version=f"rps {__version__}")

    def add(self, usage: str, purpose: str, is_for_bots: bool = False,
            **details: Any) -> None:
        """Add "--option VALUE", or "--switch", or a bare "name VALUE"."""
        name, _, value = usage.partition(" ")
        usual: Any = {"metavar": value} if value else {"action": "store_true"}
        group = self._flags if name.startswith("-") else self._words
        (self._for_bots if is_for_bots else group).add_argument(
            name, help=purpose, **(usual | details))

    def error(self, message: str) -> NoReturn:
        command = rps_command(*self.prog.split()[1:], "--help")
        raise UsageError(f"{message[:300]}\nSee: {command}")

    def parse_game(self, arguments: list[str]) -> argparse.Namespace:
        """Parse a game's options, which have no bare words among them."""
        options, strays = self.parse_known_args(arguments)
        if strays:
            self.error(f"unrecognized arguments: {' '.join(strays)[:150]}"
                       f"{self._did_you_mean(strays)}")
        people = [options.player, options.opponent].count("human")
        if len(options.name) > people:
            self.error(f"--name has {counted(len(options.name), 'name')}, for "
                       f"{counted(people, 'person', 'people')}; put a name of "
                       "two words in quotes")
        if not all(options.name):
            self.error("a name cannot be empty")
        return options

    def _did_you_mean(self, strays: list[str]) -> str:
        """Return a line of advice on the first stray word, or nothing."""
        from difflib import get_close_matches  # slow to load

        word = strays[0].partition("=")[0]
        is_a_player = any(word in each.players for each in GAMES.values())
        if is_a_player:
            meant = [*self.prog.split()[1:], "--opponent", word]
        elif os.path.isfile(word):
            ending = os.path.splitext(word)[1].lower()
            meant = ["--game", word]
            if ending in OPTION_FOR_A_FILE:
                meant = [*self.prog.split()[1:], OPTION_FOR_A_FILE[ending],
                         word]
        elif word.startswith("-"):
            return ""
        else:
            meant = get_close_matches(word[:20], [*COMMANDS, *GAMES], 1, 0.7)
        return f"\nDid you mean: {rps_command(*meant)}" if meant else ""

    def add_players(self, opponent: str) -> None:
        """Add the options of a game between two players."""
        self.add("--opponent WHO", f"whom to play (default: {opponent})",
                 default=opponent)
        self.add("--player WHO", "who plays in your place, while you watch",
                 default="human")
        self.add("--name NAME", "what to call you, or each of two people",
                 nargs="+", default=[], type=str.strip)
        self.add_bot_options("repeat a game, if its bots use the seed")
        self.add("--debug",
                 "show a bot's prints, allow pdb, and stop its clock",
                 is_for_bots=True)

    def add_class_options(self) -> None:
        """Add the options of a command that runs a class's bots."""
        self.add("--adapter FILE", "a player class that fits each Python file "
                 "to your own assignment's interface")
        self.add("--platform NAME", "where a download is from: %(choices)s "
                 "(default: what most of its names fit)",
                 choices=["canvas", "blackboard", "moodle", "github", "none"])

    def add_bot_options(self, purpose_of_seed: str) -> None:
        """Add the options of any command that may run someone's bot."""
        self.add("--seed N", purpose_of_seed, type=whole)
        self.add("--time SECONDS", "a bot's clock (default: 10 per 1,000 "
                 "rounds)", is_for_bots=True, type=seconds)
        self.add("--sandbox", "contain bots (default: those of a folder or a "
                 "zip)", is_for_bots=True,
                 action=argparse.BooleanOptionalAction)

    def add_endings(self) -> None:
        self.add("--rounds N", "end after N rounds", type=positive)
        self.add("--best-of N", "end when one side has won most of N, which "
                 "is odd", type=positive)
        self.add("--lead N", "end when one side is N wins ahead",
                 type=positive)

    def check_endings(self, options: argparse.Namespace) -> None:
        endings = options.rounds, options.best_of, options.lead
        if endings.count(None) < 2:
            self.error("give only one of --rounds, --best-of and --lead")
        try:
            Ending(*endings).check()
        except ValueError as error:
            self.error(str(error))

    def add_saving(self, what: str) -> None:
        """Add the options of a command that keeps a record by default."""
        self.add("--save FILE", f"keep {what}, and not in your data folder",
                 type=file_to_save)
        self.add("--no-save", "read and write no file")

    def add_restart(self) -> None:
        self.add("--restart", "start the campaign again; your rounds and your "
                 "puzzles are kept")

    def add_game(self, default: str = DEFAULT_GAME,
                 has_nim: bool = True) -> None:
        """Add --game, whose value is for choose_game()."""
        names = [name for name, each in GAMES.items() if has_nim or each.moves]
        self.add("--game GAME", f"{', '.join(names)}, or a file of rules "
                 f"(default: {default})", default=default)


def describe_opponents(game: str = DEFAULT_GAME) -> str:
    """Say, for a player's --help, what can stand for WHO."""
    return ("WHO is human, a bot's file (see rps check --help), or from easy "
            f"to hard:\n  {', '.join(GAMES[game].computer_players)}\n")


def describe_bots() -> str:
    """Say the same in full, for a command that takes only programs."""
    return ("WHO is a built-in player, from easy to hard, or someone's bot:\n"
            f"  {', '.join(GAMES[DEFAULT_GAME].computer_players)}\n"
            f"{OUTSIDE_BOTS}")


def whole(text: str) -> int:
    """Read a whole number."""
    try:
        return int(text)
    except ValueError:
        raise argparse.ArgumentTypeError(
            f"{brief(text)} is not a whole number") from None


def positive(text: str) -> int:
    """Read a whole number, 1 or more."""
    if whole(text) < 1:
        raise argparse.ArgumentTypeError(f"{brief(text)} is less than 1")
    return whole(text)


def opening(text: str) -> tuple[int, ...]:
    """Read a Nim position such as 3,5,7."""
    rows = tuple(whole(size) for size in text.replace(",", " ").split())
    if len(rows) > MOST_ROWS or max(rows, default=0) > LONGEST_ROW:
        raise argparse.ArgumentTypeError(f"the limit is {ROWS_LIMIT} tallies")
    return rows


def file_to_save(text: str) -> str:
    if not os.path.basename(text):
        raise argparse.ArgumentTypeError("it needs the name of a file")
    return text


def seconds(text: str) -> float:
    """Read a length of time."""
    with suppress(ValueError):
        if 0 < float(text) < float("inf"):
            return float(text)
    raise argparse.ArgumentTypeError(
        f"{brief(text)} is not a number of seconds above 0")
