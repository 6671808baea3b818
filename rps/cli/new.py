"""rps new: write a starter bot."""

from pathlib import Path

from rps.catalogue import DEFAULT_GAME, choose_game
from rps.cli.options import Parser
from rps.support.advice import rps_command
from rps.support.files import create
from rps.support.text import one_line

STARTERS = Path(__file__).parents[1] / "bots" / "games" / "starters"
EPILOG = """\
examples:
  rps new mybot.py
  rps new MyBot.java --game nim
"""


def run(arguments: list[str]) -> None:
    """Write a starter bot to a new file, refusing to overwrite a file."""
    parser = Parser("rps new", "Write a short, working bot for you to "
                    "improve.", EPILOG)
    parser.add("file FILE",
               "its ending chooses the language: .py, .java or .js")
    parser.add_game()
    options = parser.parse_args(arguments)
    file = Path(options.file)
    game_type = choose_game(options.game)
    has_own_starters = (STARTERS / f"{game_type.name}.py.txt").exists()
    stem = game_type.name if has_own_starters else "any"
    starter = STARTERS / f"{stem}{file.suffix}.txt"
    if not starter.exists():
        parser.error(f"{file} must end in .py, .java or .js")
    if file.name.lower() == "rps.py":
        parser.error("a file called rps.py would hide this program from "
                     "python -m rps: choose another name")
    create(file, starter.read_bytes())
    # Use the name as the user typed it, because Path drops a leading "./".
    name = options.file
    check, play = ["check", name], ["--opponent", name]
    if options.game != DEFAULT_GAME:
        check += ["--game", options.game]
        play = [*game_type.command_words, *play]
    print(f"Wrote {one_line(name)}. Edit its move(), and then:")
    for words in (check, play):
        print(f"  {one_line(rps_command(*words))}")
