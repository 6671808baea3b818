"""Bringing an entrant to the table, fresh for one match."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from hashlib import sha256
from secrets import randbits
from typing import Any

from rps.bots.builtin import BUILT_IN
from rps.bots.entrant import Entrant
from rps.bots.faults import BotFailed
from rps.bots.local import seated_locally
from rps.bots.process import BotProcess
from rps.bots.remote import RemoteNimPlayer, RemotePlayer


def derive_seed(seed: int | None, *purpose: object) -> int:
    """Return a 31-bit seed that gives away no other."""
    if seed is None:
        return randbits(31)
    digest = sha256(ascii((seed, *purpose)).encode()).digest()
    return int.from_bytes(digest[:4], "big") >> 1


@contextmanager
def seated(entrant: Entrant, game: str, rounds: int | None,
           seconds: float | None) -> Iterator[Callable[[int], Any]]:
    """Give a function that takes a seed and returns a player for a game.

    Call it once for Rock Paper Scissors, and before each game of Nim.
    """
    if entrant.fault:
        raise BotFailed(entrant.name, entrant.fault)
    if entrant.runs == "built-in":
        yield lambda seed: _built_in(game, entrant.target, seed)
    elif entrant.runs == "class":
        with seated_locally(entrant, rounds, seconds) as fresh:
            yield fresh
    else:
        process = BotProcess(entrant, rounds, seconds)
        finished = False
        try:
            yield lambda seed: (RemoteNimPlayer(process, seed) if game == "nim"
                                else RemotePlayer(process, seed, rounds))
            finished = True
        finally:
            process.close(politely=finished)


def _built_in(game: str, name: str, seed: int) -> Any:
    player = BUILT_IN[game][name]()
    player.rng.seed(seed)
    return player
