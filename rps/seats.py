"""What every game does to seat two players: check, seed and name them."""

from random import Random
from typing import Protocol

from rps.support.text import YOU, one_line


class AnyPlayer(Protocol):
    """A Game needs only these two methods, whatever the base class."""

    def move(self) -> str: ...

    def learn(self, my_move: str, their_move: str, /) -> object: ...


def check_players(p1: object, p2: object, *methods: str) -> None:
    """Explain the usual mistakes before they can spoil a game."""
    for player in (p1, p2):
        if isinstance(player, type):
            raise TypeError(f"{player.__name__} is a class, but a game needs "
                            f"an instance: write {player.__name__}()")
        for method in methods:
            if not callable(getattr(player, method, None)):
                raise TypeError(f"{player!r} has no {method}() method: give "
                                "it one, or subclass Player")
    if p1 is p2:
        kind = type(p1).__name__
        raise ValueError("the same player cannot sit in both seats: make two "
                         f"instances, as in Game({kind}(), {kind}())")


def seed_players(p1: object, p2: object, seed: int | str | None) -> None:
    """Give each seat its own repeatable stream of random numbers."""
    for seat, player in enumerate((p1, p2), start=1):
        rng = getattr(player, "rng", None)
        if seed is not None and isinstance(rng, Random):
            # Random hashes a text seed, so the two streams are unrelated.
            rng.seed(f"game {seed}, seat {seat}")


def name_players(p1: object, p2: object) -> dict[int, str]:
    """Return, by seat, two names that are safe to print, and differ."""
    one, two = _name(p1), _name(p2)
    if one != two:
        return {1: one, 2: two}
    shared = "Player" if one == YOU else one
    return {1: f"{shared} 1", 2: f"{shared} 2"}


def _name(player: object) -> str:
    name = getattr(player, "name", None)
    return one_line(name if isinstance(name, str) else type(player).__name__)
