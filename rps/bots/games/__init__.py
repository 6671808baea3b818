"""The code that runs and checks bots in each game. Read hand_game.py first.

hand_game.py       Rock Paper Scissors and its variants
coach.py           tests a bot in those games, and says how to beat it
basic_players.py   recognises a Rock, Random, Reflect or Cycle player
nim_game.py        Nim, with the same methods as hand_game.py
base.py            the types that both games use
starters/          the bots that `rps new` writes
"""

from functools import cache

from rps.bots.games.hand_game import HandGame
from rps.bots.games.nim_game import NimGame
from rps.catalogue import GameKey, game_with_key

BotGame = HandGame | NimGame


@cache
def bot_game(key: GameKey) -> BotGame:
    """Return the object that runs bots in the game with this `key`."""
    listed = game_with_key(key)
    if not listed.moves:
        return NimGame(listed.name, listed.title, None, listed.players)
    return HandGame(listed.name, listed.title, listed.rulebook, listed.players,
                    "" if key == listed.name else key)
