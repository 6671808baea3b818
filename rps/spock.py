"""Rock Paper Scissors Lizard Spock: the same Game, with five moves.

>>> game = Game(CyclePlayer(), Player(), output=None)
>>> game.play_game(rounds=5)
>>> game.score
(2, 2)
"""

from rps import game, players
from rps.players import Player
from rps.rules import WINS, Rulebook

__all__ = ["MOVES", "CyclePlayer", "Game", "HumanPlayer", "Player",
           "RandomPlayer", "ReflectPlayer", "beats"]

RULEBOOK = Rulebook(WINS | {
    ("rock", "lizard"): "crushes",
    ("paper", "spock"): "disproves",
    ("scissors", "lizard"): "decapitate",
    ("lizard", "paper"): "eats",
    ("lizard", "spock"): "poisons",
    ("spock", "rock"): "vaporizes",
    ("spock", "scissors"): "smashes",
})
MOVES = RULEBOOK.moves


def beats(one: str, two: str) -> bool:
    """Say whether move `one` beats move `two`."""
    return RULEBOOK.beats(one, two)


class Game(game.Game):
    """A game of five moves. In all else it is an rps.Game."""

    rulebook = RULEBOOK


# A game gives each player its rulebook. These have it outside a game too.

class RandomPlayer(players.RandomPlayer):
    """Plays any of the five at random."""

    rulebook = RULEBOOK


class ReflectPlayer(players.ReflectPlayer):
    """Plays its opponent's last move, and any of the five at first."""

    rulebook = RULEBOOK


class CyclePlayer(players.CyclePlayer):
    """Plays the five moves in turn, and then starts again."""

    rulebook = RULEBOOK


class HumanPlayer(players.HumanPlayer):
    """Asks a person at the keyboard for one of the five."""

    rulebook = RULEBOOK
