"""The model for a game of three moves that beat each other in a circle."""

import re

from rps.adaptive.arrows import best_reply, chances
from rps.adaptive.explanation import explanation
from rps.adaptive.forecaster import Forecast, Forecaster
from rps.adaptive.people import Weights
from rps.rules import MOVES, Rulebook


def circle_of(rulebook: Rulebook) -> tuple[str, ...]:
    """Return the three moves, ordered so that each beats the one before.

    Return () if the game does not have exactly three moves in such a circle.
    """
    first = rulebook.moves[0]
    second = rulebook.answer_to(first)
    circle = (first, second, rulebook.answer_to(second))
    is_closed = rulebook.beats(first, circle[-1])
    return circle if is_closed and len(rulebook.moves) == 3 else ()


class ClassicModel:
    """Forecasts the opponent's moves in a game like rock, paper, scissors.

    `moves` has the game's three moves, each beating the one before.

    After each call to learn(), `advice` is the move to play next.
    """

    advice: str | None = None

    def __init__(self, moves: tuple[str, ...], weights: Weights) -> None:
        self._moves, self._forecaster = moves, Forecaster(weights)
        self._forecast: Forecast | None = None
        self._last_forecast: Forecast | None = None

    def learn(self, my_move: str, their_move: str) -> None:
        self._last_forecast = self._forecast
        self._forecast = self._forecaster.update(self._moves.index(my_move),
                                                 self._moves.index(their_move))
        self.advice = self._moves[best_reply(self._forecast.arrow)]

    def forecast(self) -> dict[str, float]:
        arrow = self._forecast.arrow if self._forecast else 0j
        return dict(zip(self._moves, chances(arrow)))

    def explain(self, move: str, was_advised: bool) -> str:
        """Explain `move`, which was played in the last round."""
        text = explanation(MOVES[self._moves.index(move)],
                           self._last_forecast, was_advised)
        names = dict(zip(MOVES, self._moves))
        return re.sub("|".join(MOVES), lambda word: names[word[0]], text)
