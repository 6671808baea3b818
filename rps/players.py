"""Player, and the five classic strategies built on it."""

from rps.prompt import Person
from rps.rules import COUNTER, MOVES
from rps.seats import Contestant

__all__ = ["CyclePlayer", "HumanPlayer", "Player", "RandomPlayer",
           "ReflectPlayer", "RockPlayer"]

# Each move, under its name and under its first letter.
SPELLINGS = {word: move for move in MOVES for word in (move, move[0])}


class Player(Contestant):
    """The base of every player. By itself, it always plays rock.

    To write a bot, override move(), and learn() if it needs a memory:

    >>> class PaperPlayer(Player):
    ...     def move(self):
    ...         return "paper"

    Every player has a `name`, and a random generator, `rng`. Take a move's
    random choices from self.rng, so that a seed repeats the game.
    """

    def move(self) -> str:
        """Return "rock", "paper" or "scissors"."""
        return "rock"

    def learn(self, my_move: str, their_move: str) -> None:
        """Hear both moves of the round that has just been played."""


class RockPlayer(Player):
    """Always plays rock."""


class RandomPlayer(Player):
    """Plays at random, so nobody beats it in the long run."""

    def move(self) -> str:
        return self.rng.choice(MOVES)


class ReflectPlayer(Player):
    """Plays its opponent's last move, and at random at first."""

    _their_last: str | None = None

    def move(self) -> str:
        return self._their_last or self.rng.choice(MOVES)

    def learn(self, my_move: str, their_move: str) -> None:
        self._their_last = their_move


class CyclePlayer(Player):
    """Plays rock, paper, scissors, and round again."""

    _next = "rock"

    def move(self) -> str:
        return self._next

    def learn(self, my_move: str, their_move: str) -> None:
        self._next = COUNTER[my_move]


class HumanPlayer(Person, Player):
    """Asks a person at the keyboard."""

    def move(self) -> str:
        how = "Type rock, paper or scissors (or r, p, s)."
        return self._ask(_parse_move, how, MOVES)


def _parse_move(text: str) -> str:
    if text not in SPELLINGS:
        raise ValueError("That is not a move.")
    return SPELLINGS[text]
