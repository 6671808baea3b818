"""The command line, for parsing and display only. Read play.py first.

Each command has a file of its name. options.py has the table of commands and
the options that they share, and streams.py guards their input and output.
"""

import signal
import sys
from importlib import import_module

from rps.catalogue import GAMES
from rps.cli import play
from rps.cli.options import COMMANDS
from rps.cli.streams import complain, discard_output, prepare_streams
from rps.support.errors import UserError

__all__ = ["main"]


def main(argv: list[str] | None = None) -> int:
    """Run `rps` with these arguments, and return its exit status."""
    arguments = list(sys.argv[1:] if argv is None else argv)
    prepare_streams()
    _unwind_on_signals()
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
        complain(str(error))
        return error.exit_status
    except OSError as error:
        complain(str(error))
        discard_output()
        return 1
    return 0


def _run(arguments: list[str]) -> None:
    word = arguments[0] if arguments else ""
    if word in COMMANDS:  # only it is loaded, so that a game starts at once
        import_module(f"rps.cli.{word}").run(arguments[1:])
    elif word in GAMES:
        play.run(arguments[1:], word)
    elif word == "help":
        _run([*arguments[1:], "--help"])
    else:
        play.run(arguments)


def _unwind_on_signals() -> None:
    """Exit by an exception, so that bots are stopped and files closed."""
    for name in ("SIGTERM", "SIGHUP"):  # Windows has no SIGHUP
        number = getattr(signal, name, None)
        if number and signal.getsignal(number) == signal.SIG_DFL:
            signal.signal(number, lambda number, _: sys.exit(128 + number))
