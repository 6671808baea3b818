"""The Player base class for Nim, and the built-in players."""

from collections.abc import Sequence
from functools import cached_property
from random import Random

from rps.console.prompt import UsesKeyboard
from rps.nim.board import parse_move, row_words
from rps.nim.rules import Move, Rows, best_move

__all__ = ["HumanPlayer", "PerfectPlayer", "Player", "RandomPlayer"]


class Player:
    """The base class for Nim players.

    By default it takes one tally from the first row that is not empty. To
    write a bot, override move():

    >>> class GreedyPlayer(Player):
    ...     def move(self, rows):
    ...         return Move(rows.index(max(rows)), max(rows))

    Use self.rng for random choices, so the same seed gives the same game.
    """

    def __init__(self, name: str | None = None) -> None:
        super().__init__()
        if name is not None:
            self.name = name

    @cached_property
    def name(self) -> str:
        """The name shown in a game. The default is the name of the class."""
        return type(self).__name__

    @cached_property
    def rng(self) -> Random:
        """This player's random number generator, seeded by the game's seed."""
        return Random()

    def __repr__(self) -> str:
        return f"{type(self).__name__}()"

    def move(self, rows: Rows) -> Move | Sequence[int]:
        """Return Move(row, count), to take `count` tallies from rows[row].

        A plain (row, count) pair is also accepted.
        """
        return Move(next(row for row, size in enumerate(rows) if size), 1)


class RandomPlayer(Player):
    """Plays a random legal move, with every move equally likely."""

    def move(self, rows: Rows) -> Move:
        # Pick one tally at random from the whole board. If it is the third in
        # its row, for example, take three from that row. Choosing from
        # legal_moves() would build a list that might not fit in memory.
        row, tally = 0, self.rng.randrange(sum(rows))
        while tally >= rows[row]:
            row, tally = row + 1, tally - rows[row]
        return Move(row, tally + 1)


class PerfectPlayer(Player):
    """Wins whenever a win is possible, and otherwise prolongs the game."""

    def move(self, rows: Rows) -> Move:
        return best_move(tuple(rows))


class HumanPlayer(Player, UsesKeyboard):
    """Asks a person to type each move."""

    name = "You"

    def move(self, rows: Rows) -> Move:
        how = "Type a row and a count, such as top 2 or 1 2."
        words = row_words(rows)
        while True:
            typed = self.move_prompt.input(words, how)
            try:
                return parse_move(rows, typed)
            except ValueError as why:
                self.move_prompt.refuse(str(why), typed, words, how)
