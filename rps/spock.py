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
    """Return True if move `one` beats move `two`."""
    return RULEBOOK.beats(one, two)


class Game(game.Game):
    """An rps.Game that is played with the five moves."""

    rulebook = RULEBOOK


# A Game gives its rulebook to each player. These subclasses set the rulebook
# themselves, so that they also use the five moves outside a game.

class RandomPlayer(players.RandomPlayer):
    """Plays any of the five moves at random."""

    rulebook = RULEBOOK


class ReflectPlayer(players.ReflectPlayer):
    """Copies its opponent's last move. Its first move is random."""

    rulebook = RULEBOOK


class CyclePlayer(players.CyclePlayer):
    """Plays the five moves in turn, and then starts again."""

    rulebook = RULEBOOK


class HumanPlayer(players.HumanPlayer):
    """Asks a person at the keyboard for one of the five moves."""

    rulebook = RULEBOOK
