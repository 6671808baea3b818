"""rps stats: what a saved game shows."""

from rps.cli.options import Parser
from rps.console.screen import columns, show
from rps.console.text import brief, counted, one_line
from rps.errors import Refusal
from rps.games import KINDS, kind_named
from rps.rules import Rulebook
from rps.savefile import read_saved_game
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
    rulebooks = _rulebooks()
    # A file does not say which game it is. The largest has every move of the
    # others, so read it as that, and name the smallest that it fits.
    table = read_saved_game(file, list(rulebooks)[-1])
    played = {move for round_ in set(table.rounds) for move in round_[:2]}
    rulebook = next(each for each in rulebooks if played <= set(each.moves))
    show(f"{one_line(file)}: {counted(len(table.rounds), 'round')} "
         f"of {rulebooks[rulebook]}.")
    if table.torn:
        show(f"Its last line is cut off, and left out: {brief(table.torn)}")
    show("\n" + describe_game(table.rounds, table.opponents, rulebook.moves,
                              columns()))


def _arcade_file() -> str:
    path = default_file()
    if not path.exists():
        raise Refusal(f"the arcade has saved nothing yet, in {path}. Play "
                      "rps arcade, or name a saved game: rps stats FILE")
    return str(path)


def _rulebooks() -> dict[Rulebook, str]:
    """Return the title of each game that can be saved, fewest moves first."""
    kinds = [kind for kind in map(kind_named, KINDS)
             if hasattr(kind.game, "rulebook")]
    kinds.sort(key=lambda kind: len(kind.game.rulebook.moves))
    return {kind.game.rulebook: kind.title for kind in kinds}
