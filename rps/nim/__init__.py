"""The game of Nim, played with rows of tally marks.

Each turn, a player takes one or more tallies from a single row. Whoever takes
the last tally loses.

>>> game = Game(PerfectPlayer(), RandomPlayer(), output=None)
>>> game.play_game()
>>> game.winner
1

See help(Player) to write a bot, and help(Game) to run one.

Read game.py first, then players.py and rules.py.

game.py         Game, which lets two players take turns
players.py      Player, and the built-in players
rules.py        positions, legal moves and the winning strategy
board.py        draws the rows, and parses typed moves
lessons.py      gives hints, and explains which move lost a game
commentary.py   prints the commentary, and answers commands at the prompt
"""

from rps.nim.game import Game
from rps.nim.players import HumanPlayer, PerfectPlayer, Player, RandomPlayer
from rps.nim.rules import Move, legal_moves

__all__ = ["Game", "HumanPlayer", "Move", "PerfectPlayer", "Player",
           "RandomPlayer", "legal_moves"]
