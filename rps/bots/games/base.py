"""The types that are shared by Nim, Rock Paper Scissors and its variants."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import AbstractContextManager
from enum import Enum
from typing import Any, NamedTuple

from rps.rules import Round

# The most rounds of a match that are stored for replay. In Nim, this limits
# the number of games instead.
MAX_ROUNDS_KEPT = 10_000

# The position that a player is given: the rows in Nim, and () in other games.
Position = tuple[int, ...]
# Creates a bot's player for a new game. The arguments identify the game, and
# are used to derive the player's seed.
NewPlayer = Callable[..., Any]
# Starts a bot, and keeps it running for one match.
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
    rounds: list[Round] | None = None  # None if the game has no rounds


class Findings(NamedTuple):
    """What `rps check` has found out about a working bot."""

    headline: str = ""  # shown after the bot's name, as in "beats 5 of ..."
    table: Sequence[str] = ()
    remarks: Sequence[str] = ()
    warnings: Sequence[str] = ()
    plays_like: str | None = None  # the built-in player that the bot resembles
    is_backwards: bool = False  # True if the bot cycles in reverse order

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
    """A player that makes a fixed list of moves, to replay a stored game."""

    def __init__(self, name: str, moves: Iterable[Any]) -> None:
        self.name, self._moves = name, iter(moves)

    def move(self, *_: Position) -> Any:
        return next(self._moves)

    def learn(self, my_move: str, their_move: str) -> None:
        """Do nothing, because the moves are fixed."""
