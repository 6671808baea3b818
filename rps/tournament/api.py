"""The one public function."""

import os
from collections.abc import Iterable
from pathlib import Path

from rps.tournament.entries import Who
from rps.tournament.runner import Onlooker, hold
from rps.tournament.settings import DEFAULT_MATCHES, choose
from rps.tournament.standings import Standings


def run_tournament(
        entrants: Who | Iterable[Who] = (), *,
        against: Who | Iterable[Who] = (), game: str = "rps",
        rounds: int | None = None, rows: Iterable[Iterable[int]] | None = None,
        matches: int = DEFAULT_MATCHES, seed: int | None = None,
        jobs: int | None = None, time: float | None = None,
        out: str | os.PathLike[str] | None = None,
        scheduler: str | None = None) -> Standings:
    """Do what `rps tournament` does; each keyword is one of its options.

    An entrant is a Player class, or anything that the command takes: a
    built-in name, a file, a folder. `rows` is a list of Nim openings.

    A class plays in this process, one match at a time. A request that cannot
    be met raises ValueError; a bot that fails is listed in the Standings.
    """
    settings = choose(game, rounds, rows, matches, seed, time)
    return Standings(hold(_listed(entrants), _listed(against), settings, jobs,
                          None if out is None else Path(out), scheduler,
                          Onlooker()))


def _listed(whos: Who | Iterable[Who]) -> list[Who]:
    alone = isinstance(whos, str) or not isinstance(whos, Iterable)
    return [whos] if alone else list(whos)  # type: ignore[list-item,arg-type]
