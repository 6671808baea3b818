"""What the rest of rps may ask of a kind of game."""

import os
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from contextlib import AbstractContextManager
from importlib import import_module
from itertools import pairwise
from typing import Any, NamedTuple

from rps.rules import Round

MOST_ROUNDS_KEPT = 10_000  # of a match, for its replay; in Nim, games

Position = tuple[int, ...]  # what a player is shown; empty, if nothing
# Gives one bot's player for a new game. The arguments say which game that is,
# and so decide its seed.
NewPlayer = Callable[..., Any]
# Runs one bot, for a match of this many rounds or of no set length.
RunBot = Callable[[int | None], AbstractContextManager[NewPlayer]]


def load(dotted_name: str) -> Any:
    """Import a class, such as "rps.nim.Game"."""
    module, _, name = dotted_name.rpartition(".")
    return getattr(import_module(module), name)


class BuiltIn(NamedTuple):
    """A player that comes with rps. It is loaded only if it plays."""

    player: str
    description: str
    # Set for a name added since release 1, when it could only mean a path.
    gives_way: bool = False

    def __call__(self) -> Any:
        return load(self.player)()


class Listing(NamedTuple):
    """A game's entry in the table, with its classes by name."""

    title: str
    kind: str
    game: str
    players: dict[str, BuiltIn]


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


class Kind(ABC):
    """One game, as the command line, a bot and a tournament see it."""

    unit: str  # what a score is
    bounds: tuple[float, float]  # the worst score, and the best
    has_draws: bool
    default_rounds: int
    first_position: Position
    move_usage: str  # how a Python bot defines move()
    bot_needs: str  # what a Python file must hold
    pass_mark = ""  # what a bot must do in its check, if that is a grade
    has_three_moves = False  # so that other people's formats apply

    def __init__(self, name: str, listing: Listing) -> None:
        self.name, self.title = name, listing.title
        self.game = load(listing.game)
        self.players = listing.players
        self.computer_players = [each for each in self.players
                                 if each != "human"]

    def means_built_in(self, who: str) -> bool:
        """Say whether WHO stands for a built-in player, and not for a path."""
        return who in self.players and not (
            self.players[who].gives_way and os.path.exists(who))

    def next_opponent(self, who: str) -> str | None:
        """Return the built-in player one rung harder than WHO, if any."""
        harder = dict(pairwise(self.computer_players))
        return harder.get(who) if self.means_built_in(who) else None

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
