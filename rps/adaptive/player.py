"""AdaptivePlayer, which forecasts its opponent's move and beats it."""

from functools import cached_property, lru_cache

from rps.adaptive.classic import ClassicModel, circle_of
from rps.adaptive.general import GeneralModel
from rps.adaptive.people import fitted_weights
from rps.players import Player
from rps.rules import Rulebook
from rps.solver import best_mix

__all__ = ["AdaptivePlayer"]

# The settings of the StopLoss class. "Credit" is how many more rounds the
# player may lose than it wins, before it switches to random moves.
STARTING_CREDIT = 14.0
# A little credit is added each round, so that a player that has run out will
# eventually follow its forecasts again.
CREDIT_PER_ROUND = 0.005
MAX_CREDIT = 40.0  # Wins cannot raise the credit above this cap.
# With this much credit or less, the player follows its forecasts only if they
# have been winning recently.
RESERVE_CREDIT = 5.0

# Cache best_mix(), which is slow in a game with many moves.
_safe_mix = lru_cache(8)(best_mix)


class AdaptivePlayer(Player):
    """Learns its opponent's patterns, but plays at random if it is losing.

    >>> player = AdaptivePlayer()
    >>> for _ in range(5):
    ...     player.learn("scissors", "rock")
    >>> player.move()
    'paper'
    """

    # explain() needs the two attributes below. Each holds our move, and
    # whether that move came from the forecast. `_pending` is for the current
    # round, and `_explained` is for the last round.
    _pending: tuple[str, bool] | None = None
    _explained: tuple[str, bool] | None = None
    _has_learned = False

    def move(self) -> str:
        advice = self._model.advice
        if advice is not None and self._stop_loss.allows():
            self._pending = advice, True
        elif isinstance(self._model, ClassicModel):
            self._pending = self.rng.choice(self.rulebook.moves), False
        else:
            mix = _safe_mix(self.rulebook)
            self._pending = self.rng.choices([*mix], [*mix.values()])[0], False
        return self._pending[0]

    def learn(self, my_move: str, their_move: str) -> None:
        pending, self._pending = self._pending, None
        # explain() can account for `my_move` only if move() chose it. For
        # example, move() is not called for a round loaded from a saved game.
        self._explained = (pending if pending and pending[0] == my_move
                           else None)
        # Score the move that the model advised, whether or not it was played.
        if (advice := self._model.advice) is not None:
            self._stop_loss.settle(self.rulebook.beats(advice, their_move)
                                   - self.rulebook.beats(their_move, advice))
        self._model.learn(my_move, their_move)
        self._has_learned = True

    def forecast(self) -> dict[str, float]:
        """Return the probability of each move being the opponent's next."""
        return self._model.forecast()

    def explain(self) -> str:
        """Return the reason for this player's move in the last round."""
        if not self._has_learned:
            return "I have not moved yet. Play a round, and ask me again."
        if self._explained is None:
            return ("I did not choose the last move: I was only told of that "
                    "round.")
        return self._model.explain(*self._explained)

    @property
    def _model(self) -> ClassicModel | GeneralModel:
        """The model for the current rules, which is created on first use."""
        rulebook = self.rulebook
        if rulebook not in self._models:
            circle = circle_of(rulebook)
            self._models[rulebook] = (ClassicModel(circle, fitted_weights())
                                      if circle else GeneralModel(rulebook))
        return self._models[rulebook]

    # The two attributes below are created on first use, so that a subclass
    # does not have to call super().__init__().

    @cached_property
    def _models(self) -> dict[Rulebook, ClassicModel | GeneralModel]:
        return {}

    @cached_property
    def _stop_loss(self) -> "StopLoss":
        return StopLoss()


class StopLoss:
    """Limits how much the player can lose by following its forecasts.

    When the player follows a forecast, a loss costs one credit and a win earns
    one. When the credit runs out, the player chooses at random, in a way that
    no opponent can exploit. So on average, even an opponent who knows this
    code leads by at most STARTING_CREDIT + CREDIT_PER_ROUND * rounds + 1.
    """

    def __init__(self) -> None:
        self.credit = STARTING_CREDIT
        # Recent wins minus losses of the moves that the model advised,
        # including rounds in which a random move was played instead.
        self.recent_gain = 0.0

    def allows(self) -> bool:
        """Return True if the player may follow its forecast this round."""
        # Require `credit` itself to be positive, because an opponent can raise
        # `recent_gain` for free. While we play at random, they can choose
        # moves that would have lost to our advised moves.
        return (self.credit > 0
                and self.credit + self.recent_gain > RESERVE_CREDIT)

    def settle(self, gain: int) -> None:
        """Record whether the advised move won (1), drew (0) or lost (-1)."""
        if self.allows():
            self.credit += gain
        self.credit = min(self.credit + CREDIT_PER_ROUND, MAX_CREDIT)
        self.recent_gain = 0.9 * self.recent_gain + gain
