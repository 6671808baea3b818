"""Tournaments of any of the games, from Python.

>>> standings = run_tournament(["rock", "reflect"], matches=2, seed=1)
>>> [row.name for row in standings.rows]
['reflect', 'rock']

See help(run_tournament).
"""

import os
from collections.abc import Iterable

from rps.classroom.play.settings import checked_settings
from rps.classroom.results.standings import Standing, Standings
from rps.classroom.submissions.finder import Who, use_sandbox
from rps.classroom.tournament_steps import Tournament
from rps.rules import Rulebook

__all__ = ["Standing", "run_tournament"]

Game = str | os.PathLike[str] | Rulebook  # a name, a file, or the rules


def run_tournament(
        entrants: Who | Iterable[Who] = (), *,
        against: Who | Iterable[Who] = (), game: Game = "rps",
        rounds: int | None = None, rows: Iterable[Iterable[int]] | None = None,
        matches: int | None = None, seed: int | None = None,
        jobs: int | None = None, time: float | None = None,
        out: str | os.PathLike[str] | None = None,
        scheduler: str | None = None, playoff: bool = False,
        adapter: str | os.PathLike[str] | None = None,
        sandbox: bool | None = None, platform: str | None = None) -> Standings:
    """Do what `rps tournament` does; each keyword is one of its options.

    An entrant is a Player class, or anything that the command takes: a
    built-in name, a file, a folder. `rows` is a list of Nim openings. With
    `sandbox=None`, the sandbox is used if there is a folder or a zip.

    A class plays in this process, one match at a time. A request that cannot
    be met raises ValueError; a bot that fails is listed in the Standings.
    """
    whos, field = _listed(entrants), _listed(against)
    settings = checked_settings(game, rounds, rows, matches, seed, time,
                                adapter, platform)
    settings = settings._replace(sandbox=use_sandbox(
        [whos, field], settings.game, sandbox))
    tournament = Tournament(whos, field, settings, playoff=playoff)
    return tournament.play(jobs, scheduler, out)


def _listed(whos: Who | Iterable[Who]) -> list[Who]:
    if isinstance(whos, str) or not isinstance(whos, Iterable):
        return [whos]
    return list(whos)
