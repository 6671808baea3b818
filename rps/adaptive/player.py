"""AdaptivePlayer: beat the forecast move, for as long as that pays."""

from functools import cached_property, lru_cache

from rps.adaptive.classic import CircleMind, circle_of
from rps.adaptive.general import GeneralMind
from rps.adaptive.people import fitted_weights
from rps.players import Player
from rps.rules import Rulebook
from rps.solver import best_mix

__all__ = ["AdaptivePlayer"]

# For StopLoss, which notices when someone is reading the forecast.
STAKE = 14.0  # the credit to begin with
INCOME = 0.005  # a round, so that no alarm lasts for ever
CEILING = 40.0  # winnings above this are banked, and cannot be lost again
RESERVE = 5.0  # the last of the credit, risked only on advice in good form

_safe_mix = lru_cache(8)(best_mix)  # which is slow, in a game of many moves


class AdaptivePlayer(Player):
    """Learns its opponent's patterns, and plays at random if it is read.

    >>> player = AdaptivePlayer()
    >>> for _ in range(5):
    ...     player.learn("scissors", "rock")
    >>> player.move()
    'paper'
    """

    # These only feed explain(): a move, and whether it was advised.
    _pending: tuple[str, bool] | None = None  # for the round under way
    _explained: tuple[str, bool] | None = None  # for the last, if we played it
    _has_learned = False

    def move(self) -> str:
        advice = self._mind.advice
        if advice is not None and self._stop_loss.allows():
            self._pending = advice, True
        elif isinstance(self._mind, CircleMind):
            self._pending = self.rng.choice(self.rulebook.moves), False
        else:
            mix = _safe_mix(self.rulebook)
            self._pending = self.rng.choices([*mix], [*mix.values()])[0], False
        return self._pending[0]

    def learn(self, my_move: str, their_move: str) -> None:
        pending, self._pending = self._pending, None
        # Somebody else may have chosen what was played.
        self._explained = (pending if pending and pending[0] == my_move
                           else None)
        # So judge the advice, and not my_move.
        if (advice := self._mind.advice) is not None:
            self._stop_loss.settle(self.rulebook.beats(advice, their_move)
                                   - self.rulebook.beats(their_move, advice))
        self._mind.learn(my_move, their_move)
        self._has_learned = True

    def forecast(self) -> dict[str, float]:
        """Return the chance of each move being the opponent's next."""
        return self._mind.forecast()

    def explain(self) -> str:
        """Tell the opponent why we moved as we did in the last round."""
        if not self._has_learned:
            return "I have not moved yet. Play a round, and ask me again."
        if self._explained is None:
            return ("I did not choose the last move: I was only told of that "
                    "round.")
        return self._mind.explain(*self._explained)

    @property
    def _mind(self) -> CircleMind | GeneralMind:
        """The one for the game that it is now playing."""
        rulebook = self.rulebook
        if rulebook not in self._minds:
            circle = circle_of(rulebook)
            self._minds[rulebook] = (CircleMind(circle, fitted_weights())
                                     if circle else GeneralMind(rulebook))
        return self._minds[rulebook]

    # Made on first use, so that a subclass need not call super().__init__().

    @cached_property
    def _minds(self) -> dict[Rulebook, CircleMind | GeneralMind]:
        return {}

    @cached_property
    def _stop_loss(self) -> "StopLoss":
        return StopLoss()


class StopLoss:
    """Makes the advice pay for its losses out of a small credit.

    Without credit we play the best mix, which on average loses to nobody.
    So no opponent can expect to win more than the stake, the income and one
    last round, not even one that has read this file.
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
