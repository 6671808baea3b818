"""The moves, and which beats which."""

from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

__all__ = ["MOVES", "Round", "Rulebook", "beats"]

MOVES = ("rock", "paper", "scissors")
# Every way to win: the winning move, the losing move, and the word for it.
WINS = {
    ("rock", "scissors"): "crushes",
    ("paper", "rock"): "covers",
    ("scissors", "paper"): "cut",
}
HOW_TO_WRITE_ONE = ("a Rulebook needs a dict of every way to win, such as "
                    '{("rock", "scissors"): "crushes", ...}')


def beats(one: str, two: str) -> bool:
    """Say whether move `one` beats move `two`.

    >>> beats("paper", "rock")
    True
    """
    return (one, two) in WINS


class Round(NamedTuple):
    """Both players' moves, and who won: 1, 2, or None for a draw."""

    move1: str
    move2: str
    winner: int | None


class Rulebook:
    """A game, made from every way to win. Any other pair of moves draws.

    >>> duel = Rulebook({("sword", "bow"): "cuts", ("bow", "horse"): "stops",
    ...                  ("horse", "sword"): "tramples"})
    >>> duel.moves
    ('sword', 'bow', 'horse')
    """

    def __init__(self, wins: dict[tuple[str, str], str]) -> None:
        _check(wins)
        self.wins = dict(wins)
        if wins.keys() == WINS.keys():
            self.moves: tuple[str, ...] = MOVES  # always in the usual order
        else:
            self.moves = _moves_in(wins)
        # Each move's successor, with the first following the last.
        self.next_move = dict(pairwise([*self.moves, self.moves[0]]))

    def beats(self, one: str, two: str) -> bool:
        """Say whether move `one` beats move `two`."""
        return (one, two) in self.wins

    def answer_to(self, move: str) -> str:
        """Return a move that beats this one. If none does, it is its own."""
        for answer in self.moves:
            if self.beats(answer, move):
                return answer
        return move

    def has_rules_of(self, other: "Rulebook") -> bool:
        """Say whether both are the same game, whatever their verbs."""
        return self.wins.keys() == other.wins.keys()

    # The cache returns the same Round whenever the same two moves meet, so
    # the record of a long game takes little memory.
    @lru_cache(maxsize=100_000)  # noqa: B019
    def judge(self, move1: str, move2: str) -> Round:
        """Return the round that these two moves make."""
        move1 = self._find(move1)
        move2 = self._find(move2)
        if self.beats(move1, move2):
            return Round(move1, move2, winner=1)
        if self.beats(move2, move1):
            return Round(move1, move2, winner=2)
        return Round(move1, move2, winner=None)

    def _find(self, move: str) -> str:
        """Return a move as this game writes it, or raise ValueError."""
        for known in self.moves:
            if known == move:
                return known
        raise ValueError(f"{move!r} is not one of {self.moves}")


def _moves_in(wins: dict[tuple[str, str], str]) -> tuple[str, ...]:
    """List each move once: the winners as they come, and then the rest."""
    moves = []
    for side in (0, 1):
        for pair in wins:
            if pair[side] not in moves:
                moves.append(pair[side])
    return tuple(moves)


def _check(wins: dict[tuple[str, str], str]) -> None:
    if not isinstance(wins, dict) or not wins:
        raise ValueError(HOW_TO_WRITE_ONE)
    for pair, verb in wins.items():
        if not isinstance(pair, tuple) or len(pair) != 2:
            raise ValueError(HOW_TO_WRITE_ONE)
        winner, loser = pair
        for word in (winner, loser, verb):
            if not isinstance(word, str) or not word:
                raise ValueError(HOW_TO_WRITE_ONE)
        if winner == loser:
            raise ValueError(f"{winner} cannot beat itself")
        if (loser, winner) in wins:
            raise ValueError(f"{winner} and {loser} cannot each beat the "
                             "other: take one of those two rules out")


CLASSIC = Rulebook(WINS)
