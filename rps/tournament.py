"""Running a tournament of any game from Python.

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

# A game's name, the path of a rules file, or a Rulebook.
Game = str | os.PathLike[str] | Rulebook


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
    """Run a tournament, as `rps tournament` does, and return the standings.

    An entrant is a Player class, a built-in player's name, a file or a folder.
    The matches of a Player class run in the calling process, one at a time.

    Each keyword argument corresponds to an option of `rps tournament`.
    `rows` is a list of starting positions for Nim.
    `sandbox=None` turns the sandbox on if any entrant or opponent is given as
    a folder, a zip file, or a wildcard in another folder, such as bots/*.py.

    Raise ValueError if the tournament cannot be run as requested. If a bot
    fails, nothing is raised, and the standings say what went wrong.
    """
    players, opponents = _as_list(entrants), _as_list(against)
    settings = checked_settings(game, rounds, rows, matches, seed, time,
                                adapter, platform)
    settings = settings._replace(sandbox=use_sandbox(
        [players, opponents], settings.game, sandbox))
    tournament = Tournament(players, opponents, settings, playoff=playoff)
    return tournament.play(jobs, scheduler, out)


def _as_list(entrants: Who | Iterable[Who]) -> list[Who]:
    if isinstance(entrants, str) or not isinstance(entrants, Iterable):
        return [entrants]
    return list(entrants)
