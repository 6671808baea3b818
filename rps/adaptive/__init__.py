"""An opponent that learns your patterns. Read player.py first.

docs/adaptive.md explains the method.

player.py        AdaptivePlayer, and the limit on how much it can lose
classic.py       the model for the classic game, built from the files below
general.py       the model for any other game
arrows.py        moves and forecasts as complex numbers
history.py       the recent rounds, and counting patterns in them
predictors.py    makes simple guesses (called clues) at the next move
mixers.py        the models (called mixers) that combine clues into a forecast
people.py        a small neural network, trained on real people's games
forecaster.py    runs the mixers, and averages their forecasts
explanation.py   puts the reason for a move into words
"""

from rps.adaptive.player import AdaptivePlayer

__all__ = ["AdaptivePlayer"]
