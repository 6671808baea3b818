"""Why the player made its last move, in words."""

from textwrap import wrap
from typing import NamedTuple

from rps.adaptive.arrows import chances, likeliest
from rps.adaptive.forecaster import Forecast
from rps.adaptive.history import ROUNDS_KEPT
from rps.rules import MOVES

WIDTH = 77
NO_IDEA = 0.365  # a best guess below this is hardly better than a third


class Decision(NamedTuple):
    """A move of ours, and what was known when it was chosen."""

    move: str
    forecast: Forecast | None  # there is none before the first round
    advised: bool  # or else it was random


class Calls(NamedTuple):
    """How often the move that we thought likeliest was the one that came."""

    right: int = 0
    made: int = 0

    def after(self, forecast: Forecast, move: int) -> "Calls":
        return Calls(self.right + (likeliest(forecast.arrow) == move),
                     self.made + 1)

    def __str__(self) -> str:
        if not self.made:
            return "I have not tried to call a move of yours yet."
        return f"I have called {self.right} of {self.made} moves so far."


def explanation(decision: Decision | None, calls: Calls) -> str:
    """Explain a round, in which `decision` was ours if we made one."""
    if decision is None:
        return ("I did not choose the last move: I was only told of that "
                f"round.\n{calls}")
    move, forecast, advised = decision
    if forecast is None:
        return ("I had nothing to go on, so I gave each of your moves 33%.\n"
                f"I played {move} at random.\n{calls}")
    odds = "I gave you " + ", ".join(
        f"{name} {chance:.0%}"
        for name, chance in zip(MOVES, chances(forecast.arrow)))
    if not advised:
        return (f"{odds}, but I did not act on it.\nMy guesses had been "
                f"losing, so I played {move} at random.\n{calls}")
    return "\n".join([f"{odds}, so I played {move}.",
                      *_two_lines(_reasons(forecast), str(calls))])


def _reasons(forecast: Forecast) -> list[str]:
    """Return a sentence or two on the forecast, the weightier first."""
    if max(chances(forecast.arrow)) < NO_IDEA:
        return ["I had no real idea: that was little better than a guess."]
    expected, history = likeliest(forecast.arrow), forecast.history
    mostly, pattern = forecast.grounds(expected)
    reasons = [f"I went mostly by {mostly}."] if mostly else []
    if pattern:
        # Older rounds than these may have been played, and forgotten.
        when = ("Until then" if len(history["own"]) < ROUNDS_KEPT
                else f"In the {ROUNDS_KEPT:,} rounds before")
        reasons.append(f"{when}, {pattern.describe(history, expected)}.")
    return reasons


def _two_lines(reasons: list[str], calls: str) -> list[str]:
    """Lay these out, leaving out the lesser reason if there is no room."""
    if len(" ".join(reasons)) <= WIDTH:
        return [" ".join(reasons), calls]
    lines = wrap(" ".join([*reasons, calls]), WIDTH, break_on_hyphens=False)
    return lines if len(lines) == 2 else _two_lines(reasons[:-1], calls)
