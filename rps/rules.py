"""The moves, and which move beats which."""

from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

__all__ = ["MOVES", "Round", "Rulebook", "beats"]

MOVES = ("rock", "paper", "scissors")
# Every way to win, written as (winning move, losing move): verb.
WINS = {
    ("rock", "scissors"): "crushes",
    ("paper", "rock"): "covers",
    ("scissors", "paper"): "cut",
}
BAD_WINS_MESSAGE = ("a Rulebook needs a dict of every way to win, such as "
                    '{("rock", "scissors"): "crushes", ...}')


def beats(one: str, two: str) -> bool:
    """Return True if move `one` beats move `two`.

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
    """The rules of a game: its moves, and which move beats which.

    `wins` maps each (winning move, losing move) pair to a verb. Any other
    pair of moves is a draw.

    >>> duel = Rulebook({("sword", "bow"): "cuts", ("bow", "horse"): "stops",
    ...                  ("horse", "sword"): "tramples"})
    >>> duel.moves
    ('sword', 'bow', 'horse')
    """

    def __init__(self, wins: dict[tuple[str, str], str]) -> None:
        _check_wins(wins)
        self.wins = dict(wins)
        if wins.keys() == WINS.keys():
            # The classic game always lists its moves in the usual order.
            self.moves: tuple[str, ...] = MOVES
        else:
            self.moves = _moves_in(wins)
        # Map each move to the next move, and the last move to the first.
        self.next_move = dict(pairwise([*self.moves, self.moves[0]]))

    def beats(self, one: str, two: str) -> bool:
        """Return True if move `one` beats move `two`."""
        return (one, two) in self.wins

    def answer_to(self, move: str) -> str:
        """Return a move that beats `move`, or `move` itself if none does."""
        for answer in self.moves:
            if self.beats(answer, move):
                return answer
        return move

    def has_rules_of(self, other: "Rulebook") -> bool:
        """Return True if `other` has the same rules, ignoring the verbs."""
        return self.wins.keys() == other.wins.keys()

    # The cache reuses one Round object for each pair of moves, so that a long
    # game's list of rounds takes little memory.
    @lru_cache(maxsize=100_000)  # noqa: B019
    def judge(self, move1: str, move2: str) -> Round:
        """Decide which move wins, and return the result as a Round."""
        move1 = self._find_move(move1)
        move2 = self._find_move(move2)
        if self.beats(move1, move2):
            return Round(move1, move2, winner=1)
        if self.beats(move2, move1):
            return Round(move1, move2, winner=2)
        return Round(move1, move2, winner=None)

    def _find_move(self, move: str) -> str:
        """Return the string in self.moves that equals `move`.

        Raise ValueError if there is no such move.
        """
        for known in self.moves:
            if known == move:
                return known
        raise ValueError(f"{move!r} is not one of {self.moves}")


def _moves_in(wins: dict[tuple[str, str], str]) -> tuple[str, ...]:
    """Return the moves that appear in `wins`, without duplicates.

    The winning moves come first, in order of appearance. They are followed by
    any moves that never win.
    """
    moves = []
    for side in (0, 1):  # 0 is the winning move, and 1 is the losing move.
        for pair in wins:
            if pair[side] not in moves:
                moves.append(pair[side])
    return tuple(moves)


def _check_wins(wins: dict[tuple[str, str], str]) -> None:
    """Raise ValueError if `wins` is malformed or contradicts itself."""
    if not isinstance(wins, dict) or not wins:
        raise ValueError(BAD_WINS_MESSAGE)
    for pair, verb in wins.items():
        if not isinstance(pair, tuple) or len(pair) != 2:
            raise ValueError(BAD_WINS_MESSAGE)
        winner, loser = pair
        for word in (winner, loser, verb):
            if not isinstance(word, str) or not word:
                raise ValueError(BAD_WINS_MESSAGE)
        if winner == loser:
            raise ValueError(f"{winner} cannot beat itself")
        if (loser, winner) in wins:
            raise ValueError(f"{winner} and {loser} cannot each beat the "
                             "other: take one of those two rules out")


CLASSIC = Rulebook(WINS)
