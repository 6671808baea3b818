"""AdaptivePlayer: beat the forecast move, for as long as that pays."""

from functools import cached_property

from rps.adaptive.arrows import best_reply, payoff
from rps.adaptive.forecaster import Forecaster
from rps.adaptive.stop_loss import StopLoss
from rps.players import Player
from rps.rules import MOVES

__all__ = ["AdaptivePlayer"]


class AdaptivePlayer(Player):
    """Learns its opponent's patterns, and plays at random if it is read.

    >>> player = AdaptivePlayer()
    >>> for _ in range(5):
    ...     player.learn("scissors", "rock")
    >>> player.move()
    'paper'
    """

    _advice: int | None = None

    def move(self) -> str:
        if self._advice is not None and self._stop_loss.allows():
            return MOVES[self._advice]
        return self.rng.choice(MOVES)

    def learn(self, my_move: str, their_move: str) -> None:
        if their_move not in MOVES:
            raise ValueError("AdaptivePlayer knows only three moves, so it "
                             f"does not apply to a game with {their_move!r}")
        ours, theirs = MOVES.index(my_move), MOVES.index(their_move)
        # Judge the advice, not my_move: in a resumed game, another player
        # may have chosen that.
        if self._advice is not None:
            self._stop_loss.settle(payoff(self._advice, theirs))
        self._advice = best_reply(self._forecaster.update(ours, theirs))

    # Made on first use, so that a subclass need not call super().__init__().

    @cached_property
    def _forecaster(self) -> Forecaster:
        return Forecaster()

    @cached_property
    def _stop_loss(self) -> StopLoss:
        return StopLoss()
