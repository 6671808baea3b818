"""The three moves, and which beats which."""

from typing import NamedTuple

__all__ = ["MOVES", "Round", "beats"]

MOVES = ("rock", "paper", "scissors")

# Each winning move, the move that it beats, and how.
VERBS = {
    ("rock", "scissors"): "crushes",
    ("paper", "rock"): "covers",
    ("scissors", "paper"): "cut",
}
# COUNTER[move] beats move.
COUNTER = {loser: winner for winner, loser in VERBS}


def beats(one: str, two: str) -> bool:
    """Say whether move `one` beats move `two`.

    >>> beats("paper", "rock")
    True
    """
    return (one, two) in VERBS


class Round(NamedTuple):
    """Both players' moves, and who won: 1, 2, or None for a draw."""

    move1: str
    move2: str
    winner: int | None


def judge(move1: str, move2: str) -> Round:
    """Decide a round."""
    if move1 == move2:
        return Round(move1, move2, None)
    return Round(move1, move2, 1 if beats(move1, move2) else 2)


# Only nine different rounds exist. Every game shares these, as
# ROUNDS[move1][move2], so its record costs one pointer a round.
ROUNDS = {one: {two: judge(one, two) for two in MOVES} for one in MOVES}


def result(round_: Round, seat: int = 1) -> str:
    """Return "win", "loss" or "draw", for the player in `seat`."""
    if round_.winner is None:
        return "draw"
    return "win" if round_.winner == seat else "loss"


def reason(round_: Round) -> str:
    """Say why a round was won, such as "paper covers rock"."""
    one, two, winner = round_
    if winner is None:
        return f"{one} against {two}"
    if winner == 2:
        one, two = two, one
    return f"{one} {VERBS[one, two]} {two}"
