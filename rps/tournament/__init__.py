"""Tournaments of Rock Paper Scissors or Nim, from Python.

>>> standings = run_tournament(["rock", "reflect"], matches=2, seed=1)
>>> [row.name for row in standings.rows]
['reflect', 'rock']

See help(run_tournament).
"""

from rps.tournament.api import run_tournament
from rps.tournament.standings import Standing

__all__ = ["Standing", "run_tournament"]
