"""Player, and the Nim strategies built on it."""

from collections.abc import Sequence
from functools import cached_property
from random import Random

from rps.console.prompt import UsesKeyboard
from rps.nim.board import parse_move, row_words
from rps.nim.rules import Move, Rows, best_move

__all__ = ["HumanPlayer", "PerfectPlayer", "Player", "RandomPlayer"]


class Player:
    """The base of every Nim player. It takes one from the first row it can.

    To write a bot, override move():

    >>> class GreedyPlayer(Player):
    ...     def move(self, rows):
    ...         return Move(rows.index(max(rows)), max(rows))

    Take random choices from self.rng, so that a seed repeats the game.
    """

    def __init__(self, name: str | None = None) -> None:
        super().__init__()
        if name is not None:
            self.name = name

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

    def move(self, rows: Rows) -> Move | Sequence[int]:
        """Return Move(row, count), or a pair, to take from rows[row]."""
        return Move(next(row for row, size in enumerate(rows) if size), 1)


class RandomPlayer(Player):
    """Plays any legal move, all equally often."""

    def move(self, rows: Rows) -> Move:
        # Each tally stands for one move, so pick a tally. A list of
        # legal_moves() would not fit in memory, if the rows are huge.
        row, tally = 0, self.rng.randrange(sum(rows))
        while tally >= rows[row]:
            row, tally = row + 1, tally - rows[row]
        return Move(row, tally + 1)


class PerfectPlayer(Player):
    """Wins every position that can be won, and drags out the others."""

    def move(self, rows: Rows) -> Move:
        return best_move(tuple(rows))


class HumanPlayer(Player, UsesKeyboard):
    """Asks a person at the keyboard."""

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
