"""Each game, as bots play it. Read base.py first.

base.py     what a check or a tournament may ask of a game
hands.py    Rock Paper Scissors and its variants, with the check of coach.py
nim.py      Nim
starters/   the bots that `rps new` writes
"""

from functools import cache

from rps.catalogue import GAMES
from rps.classroom.games.base import BotGame
from rps.classroom.games.hands import HandGame
from rps.classroom.games.nim import NimGame


@cache
def bot_game(name: str) -> BotGame:
    """Return the game of this name in the catalogue."""
    listed = GAMES[name]
    with_bots = HandGame if listed.moves else NimGame
    return with_bots(name, listed.title, listed.class_name, listed.players)
