import pytest

from rps.adaptive.player import (
    CREDIT_PER_ROUND,
    MAX_CREDIT,
    STARTING_CREDIT,
    StopLoss,
)


def losses(stop_loss: StopLoss, rounds: int, unfollowed: int) -> int:
    """Lose whenever the advice is followed; otherwise gain `unfollowed`."""
    lost = 0
    for _ in range(rounds):
        followed = stop_loss.allows()
        lost += followed
        stop_loss.settle(-1 if followed else unfollowed)
    return lost


@pytest.mark.parametrize("unfollowed", [-1, 0, 1])
@pytest.mark.parametrize("rounds", [1000, 100_000])
def test_losses_are_bounded(rounds: int, unfollowed: int) -> None:
    assert losses(StopLoss(), rounds, unfollowed) <= (
        STARTING_CREDIT + CREDIT_PER_ROUND * rounds + 1)


def test_winnings_are_banked() -> None:
    stop_loss = StopLoss()
    for _ in range(500):
        stop_loss.settle(1)
    assert losses(stop_loss, 100, unfollowed=1) <= MAX_CREDIT + 2


def test_no_alarm_lasts_for_ever() -> None:
    stop_loss = StopLoss()
    losses(stop_loss, 100, unfollowed=1)
    assert not stop_loss.allows()
    for _ in range(round(1 / CREDIT_PER_ROUND)):
        stop_loss.settle(1)
    assert stop_loss.allows()
