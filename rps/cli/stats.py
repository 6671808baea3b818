"""rps stats: what a saved game shows."""

from rps.cli.options import Parser
from rps.cli.saved import kind_of, read_any_game
from rps.console.screen import columns, show
from rps.console.text import brief, counted, one_line
from rps.errors import Refusal
from rps.savefile.location import default_file
from rps.stats import describe_game

EPILOG = """\
examples:
  rps --opponent adaptive --save me.csv
  rps stats me.csv
  rps stats            all that you have played in rps arcade
"""


def run(arguments: list[str]) -> None:
    """Describe one saved game."""
    parser = Parser("rps stats", "Show a saved game's summary, lead, habits "
                    "and luck. The file is not changed.", EPILOG)
    parser.words.add_argument(
        "file", metavar="FILE", nargs="?",
        help="a saved game, of three moves or of five "
        "(default: the arcade's)")
    file = parser.parse_args(arguments).file
    if file is None:
        file = _arcade_file()
    table = read_any_game(file)
    kind = kind_of(table.rounds)
    show(f"{one_line(file)}: {counted(len(table.rounds), 'round')} "
         f"of {kind.title}.")
    if table.torn:
        show(f"Its last line is cut off, and left out: {brief(table.torn)}")
    show("\n" + describe_game(table.rounds, table.opponents,
                              kind.game.rulebook.moves, columns()))


def _arcade_file() -> str:
    path = default_file()
    if not path.exists():
        raise Refusal(f"the arcade has saved nothing yet, in {path}. Play "
                      "rps arcade, or name a saved game: rps stats FILE")
    return str(path)
