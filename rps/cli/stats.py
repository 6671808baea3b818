"""rps stats: show the statistics of a saved game."""

import os

from rps.catalogue import choose_game, game_of, largest_game
from rps.cli.options import Parser
from rps.console.screen import columns, show
from rps.savefile.data_folder import default_file
from rps.savefile.progress import Progress
from rps.savefile.saved_game import SavedGame
from rps.savefile.table import OtherRules
from rps.stats.overview import describe_game
from rps.support.errors import UserError
from rps.support.text import brief, counted, one_line

EPILOG = """\
examples:
  rps --opponent adaptive --save me.csv
  rps stats me.csv
  rps stats            all that you have played in rps arcade
"""


def run(arguments: list[str]) -> None:
    """Read a saved game, and print its statistics."""
    parser = Parser("rps stats", "Show a saved game's summary, lead, habits "
                    "and luck. The file is not changed.", EPILOG)
    parser.add("file FILE", "a saved game (default: the arcade's)", nargs="?")
    parser.add("--game GAME", "its file of rules, if it is a game of your own")
    options = parser.parse_args(arguments)
    given_file, given_game = options.file, options.game
    game_type = choose_game(given_game) if given_game else largest_game()
    file = str(default_file()) if given_file is None else given_file
    saved = SavedGame(file, game_type.rulebook)
    try:
        table = saved.read()
    except OtherRules as error:
        if given_game:
            raise
        raise UserError(f"{error}\nFor a game of your own, add --game FILE."
                        ) from None
    if not (table.rounds or saved.path.exists()):
        raise UserError(
            f"cannot read {file}: there is no such file"
            if given_file is not None
            else f"the arcade has saved nothing yet, in {file}. Play rps "
            "arcade, or name a saved game: rps stats FILE")
    if not given_game:
        game_type = game_of(table.rounds) or game_type
    show(f"{one_line(file)}: {counted(len(table.rounds), 'round')} "
         f"of {game_type.title}.")
    if saved.waiting:
        show(f"That includes {counted(saved.waiting, 'round')} waiting to be "
             "added, from a game that is under way or was interrupted.")
    if table.torn:
        show(f"Its last line is cut off, and left out: {brief(table.torn)}")
    opponents = table.opponents
    if os.path.exists(f"{saved.name}.progress"):
        # This file may include rounds from `rps campaign`. There, an
        # opponent's real name gives away its secret rule, so show an alias
        # for each opponent that the player has not yet beaten.
        from rps.campaign.ladder import aliases

        alias_for = aliases(Progress(saved.name))
        opponents = [alias_for.get(name, name) for name in opponents]
    show("\n" + describe_game(table.rounds, opponents,
                              game_type.rulebook, columns()))
