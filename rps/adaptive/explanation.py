"""Explaining the adaptive player's last move, in a sentence or two."""

from rps.adaptive.arrows import chances, likeliest
from rps.adaptive.forecaster import Forecast
from rps.rules import MOVES

# If the likeliest move has a lower probability than this, the forecast is
# hardly better than a random guess (1/3).
MIN_CONFIDENCE = 0.365


def explanation(move: str, forecast: Forecast | None, advised: bool) -> str:
    """Return the reason for playing `move`.

    `advised` is true if the move was chosen from `forecast`, and false if it
    was chosen at random.
    """
    if forecast is None:
        return f"I had nothing to go on, so I played {move} at random."
    chance, expected = chances(forecast.arrow), likeliest(forecast.arrow)
    start = f"I expected {MOVES[expected]} ({chance[expected]:.0%})"
    if not advised:
        return (f"{start}, but my guesses had been losing, so I played {move} "
                "at random.")
    if chance[expected] < MIN_CONFIDENCE:
        return f"I had no real idea, so I played {move} on a faint hunch."
    winner, feared = MOVES[expected - 2], expected - 1
    if move == winner:
        start += f", so I played {move}."
    else:
        start += (f", but {winner} would lose to {MOVES[feared]} "
                  f"({chance[feared]:.0%}), so I played safe with {move}.")
    reason = forecast.reason_for(expected)
    if isinstance(reason, str):
        return f"{start} I went by {reason}."
    return f"{start} {reason.describe(forecast.history, expected)}"
