"""Totalling a game's rounds from one player's point of view."""

from math import floor
from typing import NamedTuple

from rps.rules import Round

__all__ = ["Summary"]

OTHER_SEAT = {1: 2, 2: 1}


class Summary(NamedTuple):
    """One player's totals. print() shows them as a table."""

    wins: int
    losses: int
    draws: int
    best_streak: int

    @property
    def win_percent(self) -> float:
        """The percentage of rounds won, to one decimal place."""
        played = self.wins + self.losses + self.draws
        if not played:
            return 0.0
        tenths = 1000 * self.wins / played
        # Round halves up. The built-in round() would turn 6.25 into 6.2.
        return floor(tenths + 0.5) / 10

    def __str__(self) -> str:
        return (f"Wins:        {self.wins}\n"
                f"Losses:      {self.losses}\n"
                f"Draws:       {self.draws}\n"
                f"Win rate:    {self.win_percent:.1f}%\n"
                f"Best streak: {self.best_streak}")


def result(round_: Round, seat: int) -> str:
    """Return "win", "loss" or "draw" for the player in `seat` (1 or 2)."""
    if round_.winner is None:
        return "draw"
    return "win" if round_.winner == seat else "loss"


def count_wins(rounds: list[Round]) -> dict[int, int]:
    """Return {1: rounds won by player 1, 2: rounds won by player 2}."""
    winners = [round_.winner for round_ in rounds]
    return {1: winners.count(1), 2: winners.count(2)}


def summarize(rounds: list[Round], seat: int) -> Summary:
    """Return the totals for the player in `seat` (1 or 2)."""
    if seat not in (1, 2):
        raise ValueError("a seat is 1, for p1, or 2, for p2")
    results = [result(round_, seat) for round_ in rounds]
    streak = best_streak = 0
    for each in results:
        streak = streak + 1 if each == "win" else 0
        best_streak = max(best_streak, streak)
    return Summary(results.count("win"), results.count("loss"),
                   results.count("draw"), best_streak)
