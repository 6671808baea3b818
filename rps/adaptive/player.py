"""AdaptivePlayer: beat the forecast move, for as long as that pays."""

from functools import cached_property

from rps.adaptive.arrows import best_reply, chances, payoff
from rps.adaptive.explanation import Decision, explanation
from rps.adaptive.forecaster import Forecast, Forecaster
from rps.adaptive.people import fitted_weights
from rps.players import Player
from rps.rules import MOVES

__all__ = ["AdaptivePlayer"]

# For StopLoss, which notices when someone is reading the forecast.
STAKE = 14.0  # the credit to begin with
INCOME = 0.005  # a round, so that no alarm lasts for ever
CEILING = 40.0  # winnings above this are banked, and cannot be lost again
RESERVE = 5.0  # the last of the credit, risked only on advice in good form


class AdaptivePlayer(Player):
    """Learns its opponent's patterns, and plays at random if it is read.

    >>> player = AdaptivePlayer()
    >>> for _ in range(5):
    ...     player.learn("scissors", "rock")
    >>> player.move()
    'paper'
    """

    knows_only_classic = True
    _forecast: Forecast | None = None
    _advice: int | None = None
    # These only feed explain(), and have no effect on play.
    _pending: Decision | None = None  # for the round under way
    _explained: Decision | None = None  # for the last one, if we played it

    def move(self) -> str:
        if self._advice is not None and self._stop_loss.allows():
            move, advised = MOVES[self._advice], True
        else:
            move, advised = self.rng.choice(MOVES), False
        self._pending = Decision(move, self._forecast, advised)
        return move

    def learn(self, my_move: str, their_move: str) -> None:
        if their_move not in MOVES:
            raise ValueError("AdaptivePlayer knows only three moves, so it "
                             f"does not apply to a game with {their_move!r}")
        ours, theirs = MOVES.index(my_move), MOVES.index(their_move)
        decision, self._pending = self._pending, None
        # Somebody else may have chosen what was played.
        is_ours = decision and decision.move == my_move
        self._explained = decision if is_ours else None
        # Judge the advice, not my_move: in a resumed game, another player
        # may have chosen that.
        if self._advice is not None:
            self._stop_loss.settle(payoff(self._advice, theirs))
        self._forecast = self._forecaster.update(ours, theirs)
        self._advice = best_reply(self._forecast.arrow)

    def forecast(self) -> dict[str, float]:
        """Return the chance of each move being the opponent's next."""
        arrow = self._forecast.arrow if self._forecast else 0j
        return dict(zip(MOVES, chances(arrow)))

    def explain(self) -> str:
        """Tell the opponent why we moved as we did in the last round."""
        if self._forecast is None:
            return "I have not moved yet. Play a round, and ask me again."
        return explanation(self._explained)

    # Made on first use, so that a subclass need not call super().__init__().

    @cached_property
    def _forecaster(self) -> Forecaster:
        return Forecaster(fitted_weights())

    @cached_property
    def _stop_loss(self) -> "StopLoss":
        return StopLoss()


class StopLoss:
    """Makes the advice pay for its losses out of a small credit.

    Without credit we play at random, which on average loses to nobody. So no
    opponent can expect to win more than the stake, the income and one last
    round, not even one that has read this file.
    """

    def __init__(self) -> None:
        self.credit = STAKE
        self.form = 0.0  # what the advice won lately, followed or not

    def allows(self) -> bool:
        """Say whether to follow the advice this round."""
        # Form can be faked, by losing to advice that we are not following.
        # It may therefore unlock credit, but never adds to it.
        return self.credit > 0 and self.credit + self.form > RESERVE

    def settle(self, gain: int) -> None:
        """Record that this round's advice won (1), drew (0) or lost (-1)."""
        if self.allows():
            self.credit += gain
        self.credit = min(self.credit + INCOME, CEILING)
        self.form = 0.9 * self.form + gain
