"""Turning --player and --opponent into two players."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

from rps.bots.builtin import BUILT_IN
from rps.console.prompt import Person


@contextmanager
def seat(whos: tuple[str, str], game: str, seed: int | None,
         seconds: float | None, rounds: int | None = None
         ) -> Iterator[list[Any]]:
    """Give the two players, and afterwards stop any that are programs."""
    with ExitStack() as stack:
        players = []
        for number, who in enumerate(whos, start=1):
            if who in BUILT_IN[game]:
                player, name = BUILT_IN[game][who](), who
            else:
                # All this takes longer to load than the rest of a game.
                from rps.bots.finding import find_one
                from rps.bots.seating import derive_seed, seated

                entrant = find_one(who, game, seconds)
                fresh = stack.enter_context(
                    seated(entrant, game, rounds, seconds))
                player, name = fresh(derive_seed(seed, number)), entrant.name
            if not isinstance(player, Person):
                player.name = name
            players.append(player)
        yield players
