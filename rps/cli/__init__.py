"""The command line: parsing arguments and showing results. Read play.py first.

play.py            rps, which plays Rock Paper Scissors or a variant
nim.py             rps nim, which plays Nim
arcade.py          rps arcade, which starts the full-screen game
campaign.py        rps campaign, which plays the campaign at a text prompt
puzzle.py          rps puzzle, which plays the daily puzzle
host.py            rps host, which waits for a friend on another computer
join.py            rps join, which connects to a friend who is hosting
stats.py           rps stats, which shows the statistics of a saved game
rules.py           rps rules, which shows a game's rules and best strategy
new.py             rps new, which writes a starter bot
check.py           rps check, which tests bots
tournament.py      rps tournament, which ranks bots
replay.py          rps replay, which shows a match from a tournament

These files support the commands:

options.py         the table of commands, and the options that they share
opponents.py       creates the players that are named on the command line
requests.py        starts the next game that the user asks for at the prompt
friend_game.py     plays the matches for rps host and rps join
friend_players.py  the player classes for those matches
streams.py         makes standard input and output safe to use
"""

import signal
import sys
from importlib import import_module

from rps.catalogue import GAMES
from rps.cli import play
from rps.cli.options import COMMANDS
from rps.cli.streams import discard_output, prepare_streams, print_error
from rps.support.errors import UserError

__all__ = ["main"]


def main(argv: list[str] | None = None) -> int:
    """Run `rps` with these arguments, and return its exit status."""
    arguments = list(sys.argv[1:] if argv is None else argv)
    prepare_streams()
    _exit_cleanly_on_signals()
    try:
        try:
            _run(arguments)
        finally:
            sys.stdout.flush()
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:
        discard_output()
    except UserError as error:
        print_error(str(error))
        return error.exit_status
    except OSError as error:
        print_error(str(error))
        discard_output()
        return 1
    return 0


def _run(arguments: list[str]) -> None:
    word = arguments[0] if arguments else ""
    if word in COMMANDS:
        # Importing only the chosen command keeps start-up fast.
        import_module(f"rps.cli.{word}").run(arguments[1:])
    elif word in GAMES:
        play.run(arguments[1:], word)
    elif word == "help":
        _run([*arguments[1:], "--help"])
    else:
        play.run(arguments)


def _exit_cleanly_on_signals() -> None:
    """Make SIGTERM and SIGHUP raise SystemExit.

    The exception lets clean-up code stop the bots and close the files.
    """
    for name in ("SIGTERM", "SIGHUP"):  # Windows has no SIGHUP.
        number = getattr(signal, name, None)
        if number and signal.getsignal(number) == signal.SIG_DFL:
            signal.signal(number, lambda number, _: sys.exit(128 + number))
