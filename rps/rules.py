"""The moves, and which beats which."""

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
        self.is_classic = wins.keys() == WINS.keys()
        winners = [winner for winner, _ in wins]
        losers = [loser for _, loser in wins]
        self.moves = tuple(dict.fromkeys(winners + losers))  # each one once
        if self.is_classic:
            self.moves = MOVES
        # Each move's successor, with the first following the last.
        self.next_move = dict(pairwise([*self.moves, self.moves[0]]))
        self.spellings = spellings_of(self.moves)
        self.letters = "".join(word for word, move in self.spellings.items()
                               if word != move.lower())
        # Few rounds are possible, so each is made once, and then shared.
        self._rounds: dict[str, dict[str, Round]] = {}
        for one in self.moves:
            self._rounds[one] = {}
            for two in self.moves:
                self._rounds[one][two] = Round(one, two, self.winner(one, two))

    def winner(self, move1: str, move2: str) -> int | None:
        """Return 1 if move1 wins, 2 if move2 does, and None for a draw."""
        if (move1, move2) in self.wins:
            return 1
        if (move2, move1) in self.wins:
            return 2
        return None

    def judge(self, move1: str, move2: str) -> Round:
        """Return the round that these two moves make."""
        return self._rounds[move1][move2]


def spellings_of(moves: tuple[str, ...]) -> dict[str, str]:
    """Give the move for each word that can be typed: names, then letters."""
    spellings = {move.lower(): move for move in moves}
    for move in moves:
        for letter in (move[0].lower(), move[-1].lower()):
            if letter not in spellings and letter != "q":  # which means quit
                spellings[letter] = move
                break
    return spellings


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
