"""The moves, and which beats which."""

from typing import NamedTuple

__all__ = ["MOVES", "Round", "beats"]

MOVES = ("rock", "paper", "scissors")
# Every way to win: the winning move, the losing move, and the word for it.
WINS = {
    ("rock", "scissors"): "crushes",
    ("paper", "rock"): "covers",
    ("scissors", "paper"): "cut",
}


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
    """A game's moves, the letter for each, and every way to win."""

    def __init__(self, moves: tuple[str, ...], letters: str,
                 wins: dict[tuple[str, str], str]) -> None:
        self.moves = moves
        self.letters = letters
        self.wins = wins
        self.spellings = {}  # the move that each typed word stands for
        for letter, move in zip(letters, moves):
            self.spellings[letter] = move
            self.spellings[move] = move
        # Few rounds are possible, so each is made once, and then shared.
        self._rounds: dict[str, dict[str, Round]] = {}
        for one in moves:
            self._rounds[one] = {}
            for two in moves:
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


CLASSIC = Rulebook(MOVES, "rps", WINS)
