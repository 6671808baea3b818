"""AdaptivePlayer, which forecasts its opponent's move and beats it."""

from functools import cached_property, lru_cache

from rps.adaptive.classic import ClassicModel, circle_of
from rps.adaptive.general import GeneralModel
from rps.adaptive.people import fitted_weights
from rps.players import Player
from rps.rules import Rulebook
from rps.solver import best_mix

__all__ = ["AdaptivePlayer"]

# The settings of StopLoss. Credit is the number of rounds that the player may
# lose, overall, before it switches to random moves.
STARTING_CREDIT = 14.0
# A little credit is added each round, so that random play eventually ends.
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

    # These two are kept for explain(). Each is a pair: (our move, whether it
    # came from the forecast). `_pending` is for the current round, and
    # `_explained` is for the last round.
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
        # Keep `my_move` for explain() only if move() really chose it. That is
        # not so when, for example, the round comes from a saved game.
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

    Following a forecast costs one credit for a loss, and earns one for a win.
    Without credit, the player chooses at random in a way that no opponent can
    exploit. So even an opponent who knows this code can expect a lead of at
    most STARTING_CREDIT + CREDIT_PER_ROUND * rounds + 1.
    """

    def __init__(self) -> None:
        self.credit = STARTING_CREDIT
        # What the advised moves have won recently, even if they were not
        # played.
        self.recent_gain = 0.0

    def allows(self) -> bool:
        """Return True if the player may follow its forecast this round."""
        # Check `credit` on its own too, because an opponent can inflate
        # `recent_gain` at no cost. That figure counts wins by our advised
        # moves, even in rounds where we played a random move instead.
        return (self.credit > 0
                and self.credit + self.recent_gain > RESERVE_CREDIT)

    def settle(self, gain: int) -> None:
        """Record whether the advised move won (1), drew (0) or lost (-1)."""
        if self.allows():
            self.credit += gain
        self.credit = min(self.credit + CREDIT_PER_ROUND, MAX_CREDIT)
        self.recent_gain = 0.9 * self.recent_gain + gain
