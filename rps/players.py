"""The Player base class, and the five basic players."""

from functools import cached_property
from random import Random

from rps.console.prompt import UsesKeyboard, ask_for_move, refuse_move
from rps.console.spellings import parse_move
from rps.rules import CLASSIC

__all__ = ["CyclePlayer", "HumanPlayer", "Player", "RandomPlayer",
           "ReflectPlayer", "RockPlayer"]


class Player:
    """The base class of every player. A plain Player always plays rock.

    To write a bot, override move(). If the bot needs to remember earlier
    rounds, override learn() too.

    >>> class PaperPlayer(Player):
    ...     def move(self):
    ...         return "paper"

    Make random choices with self.rng, so that the same seed gives the same
    game. You can also add an explain() method that returns a sentence about
    the bot's last move. The `why` command shows that sentence.
    """

    rulebook = CLASSIC  # Each Game sets this to its own Rulebook.

    def __init__(self, name: str | None = None) -> None:
        super().__init__()
        if name is not None:
            self.name = name

    # A cached_property is computed on first use, so `name` and `rng` work even
    # if a subclass does not call super().__init__().

    @cached_property
    def name(self) -> str:
        """The name shown for this player. The default is the class name."""
        return type(self).__name__

    @cached_property
    def rng(self) -> Random:
        """This player's random number generator, which a Game can seed."""
        return Random()

    def __repr__(self) -> str:
        return f"{type(self).__name__}()"

    def move(self) -> str:
        """Return a move, such as "rock", "paper" or "scissors"."""
        return self.rulebook.moves[0]

    def learn(self, my_move: str, their_move: str) -> None:
        """Receive both moves of the round that has just been played."""


class RockPlayer(Player):
    """Always plays rock, or the first move of a game that has no rock."""

    def move(self) -> str:
        moves = self.rulebook.moves
        return "rock" if "rock" in moves else moves[0]

    def explain(self) -> str:
        return "I have only the one move."


class RandomPlayer(Player):
    """Plays at random. In the classic game, no strategy can exploit that."""

    def move(self) -> str:
        return self.rng.choice(self.rulebook.moves)

    def explain(self) -> str:
        return "I picked at random, as I always do."


class ReflectPlayer(Player):
    """Copies its opponent's last move. Its first move is random."""

    _their_last = ""

    def move(self) -> str:
        if self._their_last in self.rulebook.moves:
            return self._their_last
        # There is no move to copy yet.
        return self.rng.choice(self.rulebook.moves)

    def learn(self, my_move: str, their_move: str) -> None:
        self._their_last = their_move

    def explain(self) -> str:
        return "I copy your move of the round before, or start at random."


class CyclePlayer(Player):
    """Plays each move in turn, and then starts again."""

    _my_last = ""

    def move(self) -> str:
        rulebook = self.rulebook
        # Play the move after the previous one. In a new game there is no
        # previous move, so start with the first move in the rulebook.
        return rulebook.next_move.get(self._my_last, rulebook.moves[0])

    def learn(self, my_move: str, their_move: str) -> None:
        self._my_last = my_move

    def explain(self) -> str:
        return "I go through the moves in order, whatever you do."


class HumanPlayer(Player, UsesKeyboard):
    """Asks a person for a move, and asks again until the move is valid."""

    name = "You"

    def move(self) -> str:
        while True:
            # ask_for_move() is like input(), but it also handles commands such
            # as summary, help and quit.
            typed = ask_for_move(self, self.rulebook)
            move = parse_move(typed, self.rulebook)
            if move is not None:
                return move
            refuse_move(self, typed, self.rulebook)
