"""Player, and the five classic strategies built on it."""

from functools import cached_property
from random import Random

from rps.console.prompt import UsesKeyboard, ask_for_move, refuse_move
from rps.console.spellings import move_meant
from rps.rules import CLASSIC

__all__ = ["CyclePlayer", "HumanPlayer", "Player", "RandomPlayer",
           "ReflectPlayer", "RockPlayer"]


class Player:
    """The base of every player. By itself, it always plays rock.

    To write a bot, override move(), and learn() if it needs a memory:

    >>> class PaperPlayer(Player):
    ...     def move(self):
    ...         return "paper"

    Take a move's random choices from self.rng, so that a seed repeats the
    game. Add an explain() that returns a sentence on the last move, and `why`
    shows it.
    """

    rulebook = CLASSIC  # a Game sets this to its own

    def __init__(self, name: str | None = None) -> None:
        super().__init__()
        if name is not None:
            self.name = name

    # A cached_property is worked out on first use. So these two work even if
    # a subclass does not call super().__init__().

    @cached_property
    def name(self) -> str:
        """What a game calls this player; by default, its class's name."""
        return type(self).__name__

    @cached_property
    def rng(self) -> Random:
        """This player's own random generator, which a game's seed sets."""
        return Random()

    def __repr__(self) -> str:
        return f"{type(self).__name__}()"

    def move(self) -> str:
        """Return a move, such as "rock", "paper" or "scissors"."""
        return self.rulebook.moves[0]

    def learn(self, my_move: str, their_move: str) -> None:
        """Hear both moves of the round that has just been played."""


class RockPlayer(Player):
    """Always plays rock, or the first move of a game that has no rock."""

    def move(self) -> str:
        moves = self.rulebook.moves
        return "rock" if "rock" in moves else moves[0]

    def explain(self) -> str:
        return "I have only the one move."


class RandomPlayer(Player):
    """Plays at random, so in the classic game nobody beats it for long."""

    def move(self) -> str:
        return self.rng.choice(self.rulebook.moves)

    def explain(self) -> str:
        return "I picked at random, as I always do."


class ReflectPlayer(Player):
    """Plays its opponent's last move, and at random at first."""

    _their_last = ""

    def move(self) -> str:
        if self._their_last in self.rulebook.moves:
            return self._their_last
        return self.rng.choice(self.rulebook.moves)  # nothing to copy yet

    def learn(self, my_move: str, their_move: str) -> None:
        self._their_last = their_move

    def explain(self) -> str:
        return "I copy your move of the round before, or start at random."


class CyclePlayer(Player):
    """Plays each move in turn, and then starts again."""

    _my_last = ""

    def move(self) -> str:
        rulebook = self.rulebook
        # If my last move was not one of this game's, start from the first.
        return rulebook.next_move.get(self._my_last, rulebook.moves[0])

    def learn(self, my_move: str, their_move: str) -> None:
        self._my_last = my_move

    def explain(self) -> str:
        return "I go through the moves in order, whatever you do."


class HumanPlayer(Player, UsesKeyboard):
    """Asks a person at the keyboard, until they type a move."""

    name = "You"

    def move(self) -> str:
        while True:
            # Like input(), but it also answers summary, help and quit.
            typed = ask_for_move(self, self.rulebook)
            move = move_meant(typed, self.rulebook)
            if move is not None:
                return move
            refuse_move(self, typed, self.rulebook)
