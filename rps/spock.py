"""Rock Paper Scissors Lizard Spock: the same Game, with five moves.

>>> game = Game(CyclePlayer(), Player(), output=None)
>>> game.play_game(rounds=5)
>>> game.score
(2, 2)
"""

import rps
from rps.players import Player
from rps.rules import WINS, Rulebook

__all__ = ["MOVES", "CyclePlayer", "Game", "HumanPlayer", "Player",
           "RandomPlayer", "ReflectPlayer", "beats"]

MOVES = ("rock", "paper", "scissors", "lizard", "spock")

RULEBOOK = Rulebook(MOVES, "rpslk", WINS | {
    ("rock", "lizard"): "crushes",
    ("paper", "spock"): "disproves",
    ("scissors", "lizard"): "decapitate",
    ("lizard", "paper"): "eats",
    ("lizard", "spock"): "poisons",
    ("spock", "rock"): "vaporizes",
    ("spock", "scissors"): "smashes",
})


def beats(one: str, two: str) -> bool:
    """Say whether move `one` beats move `two`."""
    return RULEBOOK.winner(one, two) == 1


class Game(rps.Game):
    """A game of five moves. In all else it is an rps.Game."""

    rulebook = RULEBOOK


class RandomPlayer(rps.RandomPlayer):
    """Plays any of the five at random."""

    rulebook = RULEBOOK


class ReflectPlayer(rps.ReflectPlayer):
    """Plays its opponent's last move, and any of the five at first."""

    rulebook = RULEBOOK


class CyclePlayer(rps.CyclePlayer):
    """Plays the five moves in turn, and then starts again."""

    rulebook = RULEBOOK


class HumanPlayer(rps.HumanPlayer):
    """Asks a person at the keyboard for one of the five."""

    rulebook = RULEBOOK
