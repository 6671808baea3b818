"""When to stop trusting the forecast, because someone is reading it."""

STAKE = 14.0  # the credit to begin with
INCOME = 0.005  # a round, so that no alarm lasts for ever
CEILING = 40.0  # winnings above this are banked, and cannot be lost again
RESERVE = 5.0  # the last of the credit, risked only on advice in good form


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
