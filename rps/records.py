"""Keeping a Game that was played in Python, and seeing what it shows.

Each function imports what it needs, as every bot that says
`from rps import *` loads this file.
"""

import os

from rps.game import Game


def save_game(game: Game, path: str | os.PathLike[str]) -> None:
    """Write the rounds so far as a new saved game, from p1's side.

    `rps stats` reads the file, and `rps --save` carries on from it. If the
    file exists already or cannot be written, this raises ValueError.
    """
    from pathlib import Path

    from rps.savefile.saved_game import write_saved_game

    _check_game(game)
    write_saved_game(Path(os.path.expanduser(path)), game.rounds)


def print_stats(game: Game) -> None:
    """Show p1's summary, lead and habits, as `rps stats` does."""
    from rps.console.screen import columns, show
    from rps.stats.overview import describe_game

    _check_game(game)
    show(describe_game(game.rounds, rulebook=game.rulebook, width=columns()))


def _check_game(game: object) -> None:
    if not isinstance(game, Game):
        kind = type(game)
        raise TypeError("this needs an rps.Game, which has rounds, and not a "
                        f"{kind.__module__}.{kind.__name__}")
