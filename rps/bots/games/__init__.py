"""Each game, as bots play it. Read hands.py first.

hands.py    Rock Paper Scissors and its variants, with the check of coach.py
            and likeness.py
nim.py      Nim, with the same methods; base.py has what the two share
starters/   the bots that `rps new` writes
"""

from functools import cache

from rps.bots.games.hands import HandGame
from rps.bots.games.nim import NimGame
from rps.catalogue import GameKey, game_with_key

BotGame = HandGame | NimGame


@cache
def bot_game(key: GameKey) -> BotGame:
    """Return a game, with all that bots need to play it."""
    listed = game_with_key(key)
    if not listed.moves:
        return NimGame(listed.name, listed.title, None, listed.players)
    return HandGame(listed.name, listed.title, listed.rulebook, listed.players,
                    "" if key == listed.name else key)
