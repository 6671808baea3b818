"""Player, and the five classic strategies built on it."""

from rps.console.prompt import Person, how_to_move
from rps.rules import BEATEN_BY, CLASSIC, MOVES
from rps.seats import Contestant

__all__ = ["CyclePlayer", "HumanPlayer", "Player", "RandomPlayer",
           "ReflectPlayer", "RockPlayer"]


class Player(Contestant):
    """The base of every player. By itself, it always plays rock.

    To write a bot, override move(), and learn() if it needs a memory:

    >>> class PaperPlayer(Player):
    ...     def move(self):
    ...         return "paper"

    Every player has a `name`, and a random generator, `rng`. Take a move's
    random choices from self.rng, so that a seed repeats the game. Add an
    explain() that returns a sentence on the last move, and `why` shows it.
    """

    def move(self) -> str:
        """Return a move, such as "rock", "paper" or "scissors"."""
        return "rock"

    def learn(self, my_move: str, their_move: str) -> None:
        """Hear both moves of the round that has just been played."""


class RockPlayer(Player):
    """Always plays rock."""

    def explain(self) -> str:
        return "I have only the one move."


class RandomPlayer(Player):
    """Plays at random, so nobody beats it in the long run."""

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
    """Plays rock, paper, scissors, and round again."""

    _next = "rock"

    def move(self) -> str:
        return self._next

    def learn(self, my_move: str, their_move: str) -> None:
        self._next = BEATEN_BY[my_move]

    def explain(self) -> str:
        return "I go through the moves in order, whatever you do."


class HumanPlayer(Person, Player):
    """Asks a person at the keyboard, until they type a move."""

    rulebook = CLASSIC

    def move(self) -> str:
        moves, how = self.rulebook.moves, how_to_move(self.rulebook)
        while True:
            # Like input(), but it also answers summary, help and quit.
            typed = self.move_prompt.input(moves, how)
            if typed in self.rulebook.spellings:
                return self.rulebook.spellings[typed]
            self.move_prompt.refuse("That is not a move.", typed, moves, how)
