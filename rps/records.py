"""Saving a Game that was played from Python, and printing its statistics.

Every bot that uses `from rps import *` loads this file. To keep that quick,
the slow imports are inside the functions.
"""

import os

from rps.game import Game


def save_game(game: Game, path: str | os.PathLike[str]) -> None:
    """Save the rounds so far to a new CSV file, with results for player 1.

    `rps stats` can read the file, and `rps --save` can resume the game. Raise
    ValueError if the file already exists or cannot be written.
    """
    from pathlib import Path

    from rps.savefile.saved_game import write_saved_game

    _check_game(game)
    write_saved_game(Path(os.path.expanduser(path)), game.rounds)


def print_stats(game: Game) -> None:
    """Print the statistics that `rps stats` shows, for p1 in this game."""
    from rps.console.screen import columns, show
    from rps.stats.overview import describe_game

    _check_game(game)
    show(describe_game(game.rounds, rulebook=game.rulebook, width=columns()))


def _check_game(game: object) -> None:
    if not isinstance(game, Game):
        kind = type(game)
        raise TypeError("this needs an rps.Game, which has rounds, and not a "
                        f"{kind.__module__}.{kind.__name__}")
