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

# Maps each command to its (arguments, purpose), which `rps --help` lists. A
# command with an empty purpose is skipped, because other lines of the help
# already cover it. Each command has its own module, such as cli/stats.py.
COMMANDS = {"play": ("", ""), "nim": ("", ""),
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
MAX_NIM_ROWS = 20
MAX_NIM_ROW_SIZE = 1_000
NIM_LIMIT_TEXT = f"{MAX_NIM_ROWS} rows of {MAX_NIM_ROW_SIZE:,}"
# The option to suggest when the user gives a file name on its own. For
# example, `rps me.csv` gets "Did you mean: rps --save me.csv".
OPTION_FOR_EXTENSION = {".csv": "--save"} | dict.fromkeys(
    [".py", ".ipynb", ".java", ".js", ".mjs", ".cjs", ".zip"], "--opponent")
EXTERNAL_BOTS_HELP = """\
  FILE                  a bot in a .py, .ipynb, .java or .js file
  FILE:NAME             one class or function of a Python file
  FOLDER, FILE.zip      a class's bots, or a platform's download of them
  cmd:COMMAND           any program that speaks the line protocol
  roshambo:NAME         a competition bot, such as roshambo:greenberg
"""


class Parser(argparse.ArgumentParser):
    """Parses a command's arguments.

    A mistake gives a short error message instead of the full usage text.
    """

    def __init__(self, command: str, description: str, epilog: str) -> None:
        # Abbreviated options are not allowed, because adding a new option
        # could make an abbreviation ambiguous and break users' scripts.
        super().__init__(command, description=description, epilog=epilog,
                         formatter_class=argparse.RawDescriptionHelpFormatter,
                         allow_abbrev=False, add_help=False)
        # Put every argument in a group, to keep start-up fast. When an
        # argument is added directly to the parser, argparse imports its
        # help-formatting code, which can take a third of the start-up time.
        self._positional_group = self.add_argument_group(
            "positional arguments")
        self._option_group = self.add_argument_group("options")
        self._bot_group = self.add_argument_group("options for bots")
        self._option_group.add_argument("-h", "--help", action="help",
                                        help="show this help message and exit")
        self.add("--version", "show the version and exit", action="version",
                 version=f"rps {__version__}")

    def add(self, usage: str, purpose: str, is_for_bots: bool = False,
            **settings: Any) -> None:
        """Add an argument, with `purpose` as its help text.

        `usage` takes one of three forms:

            "--save FILE"   an option with a value
            "--quiet"       a flag
            "file FILE"     a positional argument

        Extra keyword arguments are passed on to add_argument().
        """
        name, _, value = usage.partition(" ")
        defaults: Any = ({"metavar": value} if value
                         else {"action": "store_true"})
        if is_for_bots:
            group = self._bot_group
        elif name.startswith("-"):
            group = self._option_group
        else:
            group = self._positional_group
        group.add_argument(name, help=purpose, **(defaults | settings))

    def error(self, message: str) -> NoReturn:
        command = rps_command(*self.prog.split()[1:], "--help")
        raise UsageError(f"{message[:300]}\nSee: {command}")

    def parse_game(self, arguments: list[str]) -> argparse.Namespace:
        """Parse a game's options, and reject any positional arguments."""
        options, unknown = self.parse_known_args(arguments)
        if unknown:
            self.error(f"unrecognized arguments: {' '.join(unknown)[:150]}"
                       f"{self._did_you_mean(unknown)}")
        people = [options.player, options.opponent].count("human")
        if len(options.name) > people:
            self.error(f"--name has {counted(len(options.name), 'name')}, for "
                       f"{counted(people, 'person', 'people')}; put a name of "
                       "two words in quotes")
        if not all(options.name):
            self.error("a name cannot be empty")
        return options

    def _did_you_mean(self, unknown: list[str]) -> str:
        """Return a "Did you mean" line for the first unknown argument.

        Return an empty string if there is nothing to suggest.
        """
        # Import lazily, to keep start-up fast.
        from difflib import get_close_matches

        word = unknown[0].partition("=")[0]
        is_a_player = any(word in each.players for each in GAMES.values())
        if is_a_player:
            meant = [*self.prog.split()[1:], "--opponent", word]
        elif os.path.isfile(word):
            extension = os.path.splitext(word)[1].lower()
            # A file with an unknown extension may hold a game's rules.
            meant = ["--game", word]
            if extension in OPTION_FOR_EXTENSION:
                meant = [*self.prog.split()[1:],
                         OPTION_FOR_EXTENSION[extension], word]
        elif word.startswith("-"):
            return ""
        else:
            meant = get_close_matches(word[:20], [*COMMANDS, *GAMES], 1, 0.7)
        return f"\nDid you mean: {rps_command(*meant)}" if meant else ""

    def add_players(self, opponent: str) -> None:
        """Add the options that choose and name the two players."""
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
        """Add the options for running the bots that students submitted."""
        self.add("--adapter FILE", "a player class that fits each Python file "
                 "to your own assignment's interface")
        self.add("--platform NAME", "where a download is from: %(choices)s "
                 "(default: what most of its names fit)",
                 choices=["canvas", "blackboard", "moodle", "github", "none"])

    def add_bot_options(self, purpose_of_seed: str) -> None:
        """Add --seed, --time and --sandbox, for commands that run bots."""
        self.add("--seed N", purpose_of_seed, type=whole_number)
        self.add("--time SECONDS", "a bot's clock (default: 10 per 1,000 "
                 "rounds)", is_for_bots=True, type=positive_seconds)
        self.add("--sandbox", "contain bots (default: those of a folder or a "
                 "zip)", is_for_bots=True,
                 action=argparse.BooleanOptionalAction)

    def add_endings(self) -> None:
        """Add the options that decide when a match ends."""
        self.add("--rounds N", "end after N rounds", type=positive_number)
        self.add("--best-of N", "end when one side has won most of N, which "
                 "is odd", type=positive_number)
        self.add("--lead N", "end when one side is N wins ahead",
                 type=positive_number)

    def check_endings(self, options: argparse.Namespace) -> None:
        endings = options.rounds, options.best_of, options.lead
        if endings.count(None) < 2:
            self.error("give only one of --rounds, --best-of and --lead")
        try:
            Ending(*endings).check()
        except ValueError as error:
            self.error(str(error))

    def add_save_options(self, what: str) -> None:
        """Add --save and --no-save, for a command that saves by default.

        `what` completes the help text for --save: "keep {what}, and not...".
        """
        self.add("--save FILE", f"keep {what}, and not in your data folder",
                 type=file_to_save)
        self.add("--no-save", "read and write no file")

    def add_restart(self) -> None:
        self.add("--restart", "start the campaign again; your rounds and your "
                 "puzzles are kept")

    def add_game(self, default: str = DEFAULT_GAME,
                 has_nim: bool = True) -> None:
        """Add the --game option. Pass its parsed value to choose_game()."""
        names = [name for name, each in GAMES.items() if has_nim or each.moves]
        self.add("--game GAME", f"{', '.join(names)}, or a file of rules "
                 f"(default: {default})", default=default)


def describe_opponents(game: str = DEFAULT_GAME) -> str:
    """Return the help text that lists a game's possible opponents."""
    return ("WHO is human, a bot's file (see rps check --help), or from easy "
            f"to hard:\n  {', '.join(GAMES[game].computer_players)}\n")


def describe_bots() -> str:
    """Return the help text that lists every way to name a bot."""
    return ("WHO is a built-in player, from easy to hard, or someone's bot:\n"
            f"  {', '.join(GAMES[DEFAULT_GAME].computer_players)}\n"
            f"{EXTERNAL_BOTS_HELP}")


def whole_number(text: str) -> int:
    """Parse an argument as an integer."""
    try:
        return int(text)
    except ValueError:
        raise argparse.ArgumentTypeError(
            f"{brief(text)} is not a whole number") from None


def positive_number(text: str) -> int:
    """Parse an argument as an integer that is at least 1."""
    if whole_number(text) < 1:
        raise argparse.ArgumentTypeError(f"{brief(text)} is less than 1")
    return whole_number(text)


def nim_rows(text: str) -> tuple[int, ...]:
    """Parse the row sizes of a Nim position, such as "3,5,7"."""
    rows = tuple(whole_number(size) for size in text.replace(",", " ").split())
    if len(rows) > MAX_NIM_ROWS or max(rows, default=0) > MAX_NIM_ROW_SIZE:
        raise argparse.ArgumentTypeError(
            f"the limit is {NIM_LIMIT_TEXT} tallies")
    return rows


def file_to_save(text: str) -> str:
    if not os.path.basename(text):
        raise argparse.ArgumentTypeError("it needs the name of a file")
    return text


def positive_seconds(text: str) -> float:
    """Parse an argument as a finite number of seconds greater than 0."""
    with suppress(ValueError):
        if 0 < float(text) < float("inf"):
            return float(text)
    raise argparse.ArgumentTypeError(
        f"{brief(text)} is not a number of seconds above 0")
