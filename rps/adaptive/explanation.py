"""Why the player made its last move, in a sentence or two."""


from rps.adaptive.arrows import chances, likeliest
from rps.adaptive.forecaster import Forecast
from rps.rules import MOVES

NO_IDEA = 0.365  # a best guess below this is hardly better than a third


def explanation(move: str, forecast: Forecast | None, advised: bool) -> str:
    """Explain a move, which followed a `forecast` or else was random."""
    if forecast is None:
        return f"I had nothing to go on, so I played {move} at random."
    chance, expected = chances(forecast.arrow), likeliest(forecast.arrow)
    start = f"I expected {MOVES[expected]} ({chance[expected]:.0%})"
    if not advised:
        return (f"{start}, but my guesses had been losing, so I played {move} "
                "at random.")
    if chance[expected] < NO_IDEA:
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
