"""What a check or a tournament may ask of a game."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from contextlib import AbstractContextManager
from typing import Any, NamedTuple

from rps.catalogue import GameType
from rps.rules import Round

MOST_ROUNDS_KEPT = 10_000  # of a match, for its replay; in Nim, games

Position = tuple[int, ...]  # what a player is shown; empty, if nothing
# Gives one bot's player for a new game. The arguments say which game that is,
# and so decide its seed.
NewPlayer = Callable[..., Any]
# Runs one bot, for a match of this many rounds or of no set length.
RunBot = Callable[[int | None], AbstractContextManager[NewPlayer]]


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


class BotGame(GameType, ABC):
    """A game, with all that it takes for bots to play it."""

    unit: str  # what a score is
    bounds: tuple[float, float]  # the worst score, and the best
    has_draws: bool
    default_rounds: int
    first_position: Position
    move_usage: str  # how a Python bot defines move()
    bot_needs: str  # what a Python file must hold
    pass_mark = ""  # what a bot must do in its check, if that is a grade

    @abstractmethod
    def start_line(self, seed: int, rounds: int | None) -> str:
        """Return the protocol's first line."""

    @abstractmethod
    def check_move(self, value: object, position: Position) -> Any:
        """Return a Python bot's value as a move, or raise ValueError."""

    @abstractmethod
    def write_move(self, move: Any) -> bytes:
        """Return the protocol's line for a move."""

    @abstractmethod
    def read_move(self, answer: bytes, position: Position) -> Any:
        """Return a program's answer as a move, or raise ValueError."""

    @abstractmethod
    def arrange(self, rounds: int, rows: Iterable[Iterable[int]] | None
                ) -> tuple[int, tuple[Position, ...]]:
        """Return a match's length and openings, from what was asked for."""

    @abstractmethod
    def describe_match(self, rounds: int, rows: Sequence[Position]) -> str:
        """Return such words as "1,000 rounds"."""

    @abstractmethod
    def play_match(self, one: NewPlayer, two: NewPlayer, rounds: int,
                   rows: Sequence[Position], games: list[Any]) -> Totals:
        """Play a tournament's match, and return the first bot's totals.

        Each game's own record goes into `games` before its first move. So
        recording costs nothing a move, and a fault loses none of it.
        """

    @abstractmethod
    def write_games(self, games: list[Any]) -> str:
        """Return the moves of those `games`, as text."""

    @abstractmethod
    def replay(self, moves: str, names: dict[int, str], seat: int) -> Replay:
        """Tell that text from the side of `seat`, or raise ValueError."""

    @abstractmethod
    def score(self, totals: Totals) -> float:
        """Score one side of a match."""

    @abstractmethod
    def check(self, run_bot: RunBot, seed: int) -> Findings:
        """Try one bot out."""


class Script:
    """Makes the moves that it is given, so that a replay is a real game."""

    def __init__(self, name: str, moves: Iterable[Any]) -> None:
        self.name, self._moves = name, iter(moves)

    def move(self, *_: Position) -> Any:
        return next(self._moves)

    def learn(self, my_move: str, their_move: str) -> None:
        """Nothing can change a script."""
