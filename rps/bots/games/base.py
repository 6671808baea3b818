"""What the games share."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import AbstractContextManager
from enum import Enum
from typing import Any, NamedTuple

from rps.rules import Round

MOST_ROUNDS_KEPT = 10_000  # of a match, for its replay; in Nim, games

Position = tuple[int, ...]  # what a player is shown; empty, if nothing
# Gives one bot's player for a new game. The arguments say which game that is,
# and so decide its seed.
NewPlayer = Callable[..., Any]
RunBot = Callable[[], AbstractContextManager[NewPlayer]]  # for one match


class Totals(NamedTuple):
    """One side of a match."""

    wins: int
    losses: int
    draws: int

    def for_opponent(self) -> "Totals":
        return Totals(self.losses, self.wins, self.draws)


class Replay(NamedTuple):
    """A match told again, from one side."""

    lines: list[str]
    rounds: list[Round] | None = None  # None if the game has no rounds


class Findings(NamedTuple):
    """What a check has to say of a bot that works."""

    headline: str = ""  # follows the bot's name, as in "beats ..."
    table: Sequence[str] = ()
    remarks: Sequence[str] = ()
    warnings: Sequence[str] = ()
    plays_like: str | None = None  # the built-in player that it behaves as
    is_backwards: bool = False  # if that is cycle

    @property
    def likeness(self) -> str:
        """Such words as "plays like rock", or none."""
        backwards = ", backwards" * self.is_backwards
        return f"plays like {self.plays_like}{backwards}" * bool(
            self.plays_like)


class Coaching(Enum):
    """Which bots a check also plays against everybody, and advises."""

    NONE = "none"
    OWN_STRATEGIES = "all but the four basic players, and attempts at them"
    ALL = "all"


class Trial(NamedTuple):
    """One bot, about to be checked."""

    run_bot: RunBot
    used_chance: Callable[[], bool]  # whether it did, in its latest match
    seed: int
    coaching: Coaching
    class_name: str = ""  # if the bot is a Python class
    row_names: Sequence[str] = ()  # if its author does not number Nim's rows


class Script:
    """Makes the moves that it is given, so that a replay is a real game."""

    def __init__(self, name: str, moves: Iterable[Any]) -> None:
        self.name, self._moves = name, iter(moves)

    def move(self, *_: Position) -> Any:
        return next(self._moves)

    def learn(self, my_move: str, their_move: str) -> None:
        """Nothing can change a script."""
