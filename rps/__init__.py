"""Rock Paper Scissors: a Game asks two players for their moves.

>>> game = Game(CyclePlayer(), RockPlayer(), output=None)
>>> game.play_game(rounds=2)
>>> game.score
(1, 0)

See help(Player) to write a bot, help(Game) to run one, and help(Rulebook) to
invent a game. AdaptivePlayer is the hardest opponent. Other games are in
rps.spock and rps.nim, and rps.tournament ranks many bots. save_game() writes a
game to a file, and print_stats() shows a game's statistics.

The game itself is four files. Read game.py first, then the other three.

game.py         Game, which plays the rounds and keeps the score
players.py      Player, and the five basic players
rules.py        the moves, and which move beats which
summary.py      a player's wins, losses, draws and best streak

The other files build on those four, or help them.

match.py        a match's score, and when the match is over
seats.py        checking, seeding and naming a game's two players
strategies.py   three more opponents, which are simple enough to copy
spock.py        Rock Paper Scissors Lizard Spock
solver.py       finding the best strategy for any set of rules
catalogue.py    the table of games and their built-in players
records.py      save_game() and print_stats()
tournament.py   run_tournament()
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
           "WinStayPlayer", "beats", "best_mix", "load_rulebook",
           "print_stats", "save_game"]
__version__ = "4.0.0"

# These names are imported on first use, so that a game starts quickly.
_LAZY_MODULES = {
    "AdaptivePlayer": "rps.adaptive",
    "FrequencyPlayer": "rps.strategies",
    "MarkovPlayer": "rps.strategies",
    "WinStayPlayer": "rps.strategies",
    "best_mix": "rps.solver",
    "load_rulebook": "rps.rules_file.reader",
    "print_stats": "rps.records",
    "save_game": "rps.records",
}


def __getattr__(name: str) -> object:
    if name not in _LAZY_MODULES:
        raise AttributeError(f"module 'rps' has no attribute {name!r}")
    return getattr(__import__(_LAZY_MODULES[name], fromlist=[name]), name)


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
