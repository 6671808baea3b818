"""Rock Paper Scissors: two players feed moves into a Game.

>>> game = Game(CyclePlayer(), RockPlayer(), output=None)
>>> game.play_game(rounds=2)
>>> game.score
(1, 0)

See help(Player) to write a bot, and help(Game) to run one. Harder
opponents are in rps.strategies and rps.adaptive, and other games in rps.spock
and rps.nim. rps.tournament ranks many bots.

The game itself is four files. Read game.py first, then players.py, rules.py
and summary.py.
"""

from rps import _startup  # noqa: F401
from rps.game import Game
from rps.players import (
    CyclePlayer,
    HumanPlayer,
    Player,
    RandomPlayer,
    ReflectPlayer,
    RockPlayer,
)
from rps.rules import MOVES, Round, beats
from rps.summary import Summary

__all__ = ["MOVES", "CyclePlayer", "Game", "HumanPlayer", "Player",
           "RandomPlayer", "ReflectPlayer", "RockPlayer", "Round", "Summary",
           "beats"]
__version__ = "1.1.0"
