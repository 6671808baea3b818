"""Checking, seeding and naming the two players of any game.

A player's seat is its number in the game: 1 for p1, or 2 for p2.
"""

from contextlib import suppress
from random import Random
from typing import NoReturn, Protocol

from rps.rules import CLASSIC, Round, Rulebook
from rps.support.text import YOU, brief, either, one_line


class AnyPlayer(Protocol):
    """Any object with these two methods can play. It need not be a Player."""

    def move(self) -> str: ...

    def learn(self, my_move: str, their_move: str, /) -> object: ...


class AnyGame(Protocol):
    """The parts of a Game that the console uses."""

    p1: AnyPlayer
    p2: AnyPlayer
    rulebook: Rulebook
    rounds: list[Round]

    @property
    def score(self) -> tuple[int, int]: ...


def check_players(p1: object, p2: object, *methods: str) -> None:
    """Raise a helpful error for common mistakes in setting up the players.

    `methods` names the methods that each player must have.
    """
    for player in (p1, p2):
        if isinstance(player, type):
            raise TypeError(f"{player.__name__} is a class, but a game needs "
                            f"an instance: write {player.__name__}()")
        for method in methods:
            if not callable(getattr(player, method, None)):
                raise TypeError(f"{player!r} has no {method}() method: give "
                                "it one, or subclass Player")
            _check_spelling(type(player), method)
    if p1 is p2:
        kind = type(p1).__name__
        raise ValueError("the same player cannot sit in both seats: make two "
                         f"instances, as in Game({kind}(), {kind}())")


def _check_spelling(player_class: type, method: str) -> None:
    """Raise TypeError if the class misspells `method`, as in Move or mvoe.

    Without this check, the game would silently call the inherited method.
    """
    for cls in player_class.__mro__:
        if method in vars(cls):
            return
        for name, value in vars(cls).items():
            if sorted(name.lower()) == sorted(method) and callable(value):
                raise TypeError(f"{cls.__name__} has {name}(), but a game "
                                f"calls {method}(): change its name")


def give_rulebook(rulebook: Rulebook, *players: object) -> None:
    """Set each player's `rulebook` attribute."""
    if not isinstance(rulebook, Rulebook):
        raise TypeError("write rulebook=Rulebook({...})")
    for player in players:
        current = getattr(player, "rulebook", None)
        # A bot may keep its own data in an attribute called `rulebook`, so
        # overwrite the value only if it is a Rulebook. If the attribute is
        # missing, add it, unless the game is plain Rock Paper Scissors.
        if isinstance(current, Rulebook) or (current is None
                                             and rulebook is not CLASSIC):
            # A class with __slots__ may not allow the attribute.
            with suppress(AttributeError):
                object.__setattr__(player, "rulebook", rulebook)


def refuse_illegal_move(game: AnyGame, move1: object,
                        move2: object) -> NoReturn:
    """Raise a ValueError that says which of two moves is illegal, and why."""
    moves = game.rulebook.moves
    if isinstance(move1, str) and move1 in moves:
        seat, move = 2, move2
    else:
        seat, move = 1, move1
    name = name_players(game.p1, game.p2)[seat]
    raise ValueError(
        f"{name} played {brief(move)} in round {len(game.rounds) + 1}, but "
        f"{illegal_move_advice(move, moves)}") from None


def illegal_move_advice(move: object, moves: tuple[str, ...]) -> str:
    """Return advice for a bot's author, after move() returned a bad `move`."""
    advice = "move() must return " + either(f'"{each}"' for each in moves)
    if move is None:
        return f"{advice}. Does every path end in a return?"
    for each in moves:
        if isinstance(move, str) and move.strip().lower() == each.lower():
            return f'{advice}. Did you mean "{each}"?'
    return advice


def seed_players(p1: object, p2: object, seed: int | str | None) -> None:
    """Seed each player's `rng` differently, unless `seed` is None."""
    for seat, player in enumerate((p1, p2), start=1):
        rng = getattr(player, "rng", None)
        if seed is not None and isinstance(rng, Random):
            # The two players' seeds differ by only one digit. That is enough,
            # because seed() hashes the string.
            rng.seed(f"game {seed}, seat {seat}")


def name_players(p1: object, p2: object) -> dict[int, str]:
    """Return {1: p1's name, 2: p2's name}, made distinct and safe to print."""
    one, two = _name(p1), _name(p2)
    if one != two:
        return {1: one, 2: two}
    shared = "Player" if one == YOU else one
    return {1: f"{shared} 1", 2: f"{shared} 2"}


def _name(player: object) -> str:
    name = getattr(player, "name", None)
    return one_line(name if isinstance(name, str) else type(player).__name__)
