"""How bots are run."""

import os
import sys
from typing import NamedTuple

from rps.bots.games import BotGame, bot_game
from rps.catalogue import GameKey


class RunOptions(NamedTuple):
    """The user's options, and what the run is for."""

    game: GameKey
    seconds: float | None = None  # None for the usual clock
    rounds: int | None = None  # None for a match of no set length
    adapter: str = ""  # the whole path of a teacher's --adapter
    sandbox: bool = False
    platform: str = ""  # as --platform; by default, it is recognised
    is_on_a_cluster: bool = False
    debug: bool = False
    is_probe: bool = False  # whether this is only to see what a file holds
    is_a_check: bool = False
    is_scored: bool = False  # whether this is a match of a tournament

    @property
    def asks_ahead(self) -> bool:
        """Whether to ask for each move as soon as the last round is learned.

        Two bots then take turns with fewer switches between processes. That is
        fair only where each is charged for its own CPU time.
        """
        return self.is_scored and sys.platform == "linux"

    @property
    def game_type(self) -> BotGame:
        return bot_game(self.game)


def whole_path(path: str | os.PathLike[str] | None) -> str:
    """Return a path that holds in any folder, or "" for none."""
    return os.path.abspath(os.path.expanduser(path)) if path else ""


def near_path(path: str) -> str:
    """Shorten a whole path, if it lies within the current folder."""
    return path.removeprefix(os.path.join(os.getcwd(), ""))
