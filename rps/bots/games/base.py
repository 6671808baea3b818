"""The types that are shared by Nim, Rock Paper Scissors and its variants."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import AbstractContextManager
from enum import Enum
from typing import Any, NamedTuple

from rps.rules import Round

# At most this many rounds of a match are stored for replay. A Nim match is a
# series of games, so at most this many of its games are stored.
MAX_ROUNDS_KEPT = 10_000

# The board that a player sees before it moves. In Nim, this is the size of
# each row, such as (3, 5, 7). Other games have no board, and use ().
Position = tuple[int, ...]
# A function that returns a player object, through which a bot plays one game.
# The player's seed is derived from the arguments, such as the game's number.
NewPlayer = Callable[..., Any]
# A function for a `with` statement, which keeps a bot running for one match:
# `with run_bot() as new_player`.
RunBot = Callable[[], AbstractContextManager[NewPlayer]]


class Totals(NamedTuple):
    """One bot's wins, losses and draws in a match."""

    wins: int
    losses: int
    draws: int

    def for_opponent(self) -> "Totals":
        return Totals(self.losses, self.wins, self.draws)


class Replay(NamedTuple):
    """A stored match, described from one bot's point of view."""

    lines: list[str]
    rounds: list[Round] | None = None  # None in Nim, which has no rounds


class Findings(NamedTuple):
    """What `rps check` has found out about a working bot."""

    headline: str = ""  # shown after the bot's name, as in "beats 5 of ..."
    table: Sequence[str] = ()
    remarks: Sequence[str] = ()
    warnings: Sequence[str] = ()
    plays_like: str | None = None  # the built-in player that the bot resembles
    is_backwards: bool = False  # True if it cycles rock, scissors, paper

    @property
    def likeness(self) -> str:
        """A phrase such as "plays like rock", or "" if none applies."""
        if not self.plays_like:
            return ""
        backwards = ", backwards" if self.is_backwards else ""
        return f"plays like {self.plays_like}{backwards}"


class Coaching(Enum):
    """Which bots get coaching from `rps check`.

    A coached bot plays every built-in player, and its author gets advice.
    """

    NONE = "none"
    OWN_STRATEGIES = "all but the four basic players, and attempts at them"
    ALL = "all"


class Trial(NamedTuple):
    """A bot to be checked, and the options for checking it."""

    run_bot: RunBot
    # Returns True if the bot used randomness in its last match.
    used_chance: Callable[[], bool]
    seed: int
    coaching: Coaching
    class_name: str = ""  # empty unless the bot is a Python class
    # The names of Nim's rows, if the bot uses names instead of numbers.
    row_names: Sequence[str] = ()


class Script:
    """A player that plays the given `moves` in order, to replay a game."""

    def __init__(self, name: str, moves: Iterable[Any]) -> None:
        self.name, self._moves = name, iter(moves)

    def move(self, *_: Position) -> Any:
        return next(self._moves)

    def learn(self, my_move: str, their_move: str) -> None:
        """Do nothing, because the moves are fixed."""
