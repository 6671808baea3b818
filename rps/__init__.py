"""Rock Paper Scissors: two players feed moves into a Game.

>>> game = Game(CyclePlayer(), RockPlayer(), output=None)
>>> game.play_game(rounds=2)
>>> game.score
(1, 0)

See help(Player) to write a bot, help(Game) to run one, and help(Rulebook) to
invent a game. AdaptivePlayer is the hardest opponent. Other games are in
rps.spock and rps.nim, and rps.tournament ranks many bots.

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
from rps.rules import MOVES, Round, Rulebook, beats
from rps.summary import Summary

__all__ = ["MOVES", "AdaptivePlayer", "CyclePlayer", "FrequencyPlayer", "Game",
           "HumanPlayer", "MarkovPlayer", "Player", "RandomPlayer",
           "ReflectPlayer", "RockPlayer", "Round", "Rulebook", "Summary",
           "WinStayPlayer", "beats", "best_mix", "load_rulebook"]
__version__ = "3.0.0"


def __getattr__(name: str) -> object:
    """Load the rest on first use, so that a game starts at once."""
    if name not in __all__:
        raise AttributeError(f"module 'rps' has no attribute {name!r}")
    module = {"AdaptivePlayer": "rps.adaptive", "best_mix": "rps.solver",
              "load_rulebook": "rps.rules_file"}.get(name, "rps.strategies")
    return getattr(__import__(module, fromlist=[name]), name)


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
