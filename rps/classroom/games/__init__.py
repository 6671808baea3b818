"""Each game, as bots play it. Read hands.py first.

hands.py    Rock Paper Scissors and its variants, with the check of coach.py
            and likeness.py
nim.py      Nim, with the same methods; base.py has what the two share
starters/   the bots that `rps new` writes
"""

from functools import cache

from rps.catalogue import GAMES
from rps.classroom.games.hands import HandGame
from rps.classroom.games.nim import NimGame

BotGame = HandGame | NimGame


@cache
def bot_game(name: str) -> BotGame:
    """Return the game of this name in the catalogue."""
    listed = GAMES[name]
    with_bots = HandGame if listed.moves else NimGame
    return with_bots(name, listed.title, listed.class_name, listed.players)
