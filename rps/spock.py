"""Rock Paper Scissors Lizard Spock: the same Game, with five moves.

>>> game = Game(CyclePlayer(), Player(), output=None)
>>> game.play_game(rounds=5)
>>> game.score
(2, 2)
"""

import rps
from rps.players import Player
from rps.rules import CLASSIC, Rulebook

__all__ = ["MOVES", "CyclePlayer", "Game", "HumanPlayer", "Player",
           "RandomPlayer", "ReflectPlayer", "beats"]

MOVES = ("rock", "paper", "scissors", "lizard", "spock")

RULEBOOK = Rulebook(MOVES, "rpslk", CLASSIC.verbs | {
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


class RandomPlayer(Player):
    """Plays any of the five at random."""

    def move(self) -> str:
        return self.rng.choice(MOVES)

    def explain(self) -> str:
        return "I picked at random, as I always do."


class ReflectPlayer(Player):
    """Plays its opponent's last move, and at random at first."""

    _their_last: str | None = None

    def move(self) -> str:
        return self._their_last or self.rng.choice(MOVES)

    def learn(self, my_move: str, their_move: str) -> None:
        self._their_last = their_move

    def explain(self) -> str:
        return "I copy your move of the round before, or start at random."


class CyclePlayer(Player):
    """Plays the five moves in order, and round again."""

    _place = 0

    def move(self) -> str:
        return MOVES[self._place]

    def learn(self, my_move: str, their_move: str) -> None:
        self._place = (MOVES.index(my_move) + 1) % len(MOVES)

    def explain(self) -> str:
        return "I go through the moves in order, whatever you do."


class HumanPlayer(rps.HumanPlayer):
    """Asks a person at the keyboard for one of the five."""

    rulebook = RULEBOOK
