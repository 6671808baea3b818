"""The command line: one module a command, for parsing and display only."""

import signal
import sys
from importlib import import_module

from rps.cli import play
from rps.cli.streams import complain, discard_output, prepare_streams
from rps.errors import Refusal
from rps.games import KINDS

__all__ = ["main"]

COMMANDS = ("play", "arcade", "nim", "stats", "new", "check", "tournament",
            "replay")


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
    except Refusal as refusal:
        complain(str(refusal))
        return refusal.exit_status
    except OSError as error:
        complain(str(error))
        discard_output()
        return 1
    return 0


def _run(arguments: list[str]) -> None:
    word = arguments[0] if arguments else ""
    if word in COMMANDS:  # only it is loaded, so that a game starts at once
        import_module(f"rps.cli.{word}").run(arguments[1:])
    elif word in KINDS:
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
