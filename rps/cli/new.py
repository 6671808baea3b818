"""rps new: write a starter bot."""

import shlex
from pathlib import Path

from rps.cli.options import Parser, command_for
from rps.console.text import one_line
from rps.errors import Refusal
from rps.games import DEFAULT_GAME

STARTERS = Path(__file__).parents[1] / "games" / "starters"
EPILOG = """\
examples:
  rps new mybot.py
  rps new MyBot.java --game nim
"""


def run(arguments: list[str]) -> None:
    """Write one file, unless it exists."""
    parser = Parser("rps new", "Write a short, working bot for you to "
                    "improve.", EPILOG)
    parser.add_argument("file", metavar="FILE", type=Path,
                        help="its ending chooses the language: .py, .java "
                        "or .js")
    parser.add_game()
    options = parser.parse_args(arguments)
    file = options.file
    starter = STARTERS / f"{options.game}{file.suffix}.txt"
    if not starter.exists():
        parser.error(f"{file} must end in .py, .java or .js")
    if file.name == "rps.py":
        parser.error("a file called rps.py would hide this program from "
                     "python -m rps: choose another name")
    try:
        with file.open("xb") as stream:
            stream.write(starter.read_bytes())
    except FileExistsError:
        raise Refusal(f"{file} already exists, and is left as it is") from None
    except OSError as error:
        raise Refusal(f"cannot write {file}: {error.strerror}") from None
    name = one_line(shlex.quote(str(file)))
    option = "" if options.game == DEFAULT_GAME else f" --game {options.game}"
    print(f"Wrote {name}. Edit its move(), and then:\n"
          f"  python -m rps check {name}{option}\n"
          f"  python -m {command_for(options.game)} --opponent {name}")
