"""The options with which bots are run."""

import os
import sys
from typing import NamedTuple

from rps.bots.games import BotGame, bot_game
from rps.catalogue import GameKey


class RunOptions(NamedTuple):
    """The user's options for running bots, and the purpose of this run."""

    game: GameKey
    seconds: float | None = None  # the time limit, or None for the default
    rounds: int | None = None  # None for a match of no set length
    adapter: str = ""  # the absolute path of the --adapter file
    sandbox: bool = False
    platform: str = ""  # the value of --platform, or "" to detect it
    is_on_a_cluster: bool = False
    debug: bool = False
    is_probe: bool = False  # True when loading a file just to find its bots
    is_a_check: bool = False
    is_scored: bool = False  # True for a match in a tournament

    @property
    def asks_ahead(self) -> bool:
        """True if rps requests each move before it needs the answer.

        The request is sent as soon as the previous round ends, which reduces
        switching between processes. But both bots then think at once, which is
        fair only if rps counts CPU time. It can do that only on Linux.
        """
        return self.is_scored and sys.platform == "linux"

    @property
    def game_type(self) -> BotGame:
        return bot_game(self.game)


def absolute_path(path: str | os.PathLike[str] | None) -> str:
    """Return an absolute path, or "" if `path` is None or empty."""
    return os.path.abspath(os.path.expanduser(path)) if path else ""


def short_path(path: str) -> str:
    """Make an absolute path relative, if it is inside the current folder."""
    return path.removeprefix(os.path.join(os.getcwd(), ""))
