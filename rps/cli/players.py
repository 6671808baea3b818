"""Turning --player and --opponent into two players."""

import sys
from argparse import Namespace
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

from rps.console.prompt import Person
from rps.console.screen import show
from rps.games.kind import Kind


@contextmanager
def two_players(whos: tuple[str, str], kind: Kind, options: Namespace,
                rounds: int | None = None) -> Iterator[list[Any]]:
    """Give the two players, and afterwards stop any that are programs."""
    with ExitStack() as stack:
        players, names = [], iter(options.name)
        for seat, who in enumerate(whos, start=1):
            if kind.means_built_in(who):
                player, name = kind.players[who](), who
            else:
                from rps.cli.outsider import start_bot  # slow to load

                player, name = start_bot(who, kind, options, rounds, seat,
                                         stack)
            if not isinstance(player, Person):
                player.name = name
            elif options.name:
                player.name = next(names, f"Player {seat}")
            players.append(player)
        yield players


def suggest_next_opponent(whos: tuple[str, str], winner: int | None,
                          kind: Kind) -> None:
    """Show a person who has just won the next rung of the ladder."""
    if winner is None or not sys.stdout.isatty():
        return
    victor, loser = whos if winner == 1 else whos[::-1]
    harder = kind.next_opponent(loser)
    if victor == "human" and harder and kind.means_built_in(harder):
        show(f"Next, try --opponent {harder}: it "
             f"{kind.players[harder].description}.")
