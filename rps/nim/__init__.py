"""Nim: take tallies from one row. Whoever takes the last tally loses.

>>> game = Game(PerfectPlayer(), RandomPlayer(), output=None)
>>> game.play_game()
>>> game.winner
1

See help(Player) to write a bot, and help(Game) to run one.

Read game.py first, then players.py and rules.py. The rest is for a person:
board.py draws the rows, lessons.py teaches, and commentary.py speaks and asks.
"""

from rps.nim.game import Game
from rps.nim.players import HumanPlayer, PerfectPlayer, Player, RandomPlayer
from rps.nim.rules import Move, legal_moves

__all__ = ["Game", "HumanPlayer", "Move", "PerfectPlayer", "Player",
           "RandomPlayer", "legal_moves"]
