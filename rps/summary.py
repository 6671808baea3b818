"""A record of rounds, as one of its players sees it."""

from collections.abc import Iterable, Sequence
from itertools import groupby
from typing import NamedTuple

from rps.rules import Round, result

__all__ = ["Summary"]


class Summary(NamedTuple):
    """One player's totals. print() shows them as a table."""

    wins: int
    losses: int
    draws: int
    best_streak: int

    @property
    def win_percent(self) -> float:
        """Wins over all rounds, to one decimal, with halves rounded up."""
        played = self.wins + self.losses + self.draws
        if not played:
            return 0.0
        # In whole numbers, because round() would turn 6.25 into 6.2.
        tenths = (2000 * self.wins + played) // (2 * played)
        return tenths / 10

    def __str__(self) -> str:
        return (f"Wins:        {self.wins}\n"
                f"Losses:      {self.losses}\n"
                f"Draws:       {self.draws}\n"
                f"Win rate:    {self.win_percent:.1f}%\n"
                f"Best streak: {self.best_streak}")


def summarize(rounds: Iterable[Round], seat: int) -> Summary:
    """Total the rounds for the player in `seat`, 1 or 2."""
    results = [result(round_, seat) for round_ in rounds]
    streaks = (len(list(run)) for kind, run in groupby(results)
               if kind == "win")
    return Summary(results.count("win"), results.count("loss"),
                   results.count("draw"), max(streaks, default=0))


def history(rounds: Sequence[Round], seat: int) -> str:
    """List each round's moves and result for the player in `seat`."""
    if not rounds:
        return "No rounds have been played yet."
    lines = ["Round  You       Opponent  Result"]
    for number, round_ in enumerate(rounds, start=1):
        mine, theirs = round_.move1, round_.move2
        if seat == 2:
            mine, theirs = theirs, mine
        lines.append(
            f"{number:>5}  {mine:<10}{theirs:<10}{result(round_, seat)}")
    return "\n".join(lines)
