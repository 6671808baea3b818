from itertools import product

import pytest

from rps import MOVES, Summary, beats
from rps.console.commentary import reason
from rps.rules import CLASSIC


def test_exactly_three_pairs_win():
    assert {pair for pair in product(MOVES, repeat=2) if beats(*pair)} == {
        ("rock", "scissors"), ("scissors", "paper"), ("paper", "rock")}


def test_a_reason_names_the_winning_move_first():
    for moves in [("rock", "paper"), ("paper", "rock")]:
        assert reason(CLASSIC.judge(*moves), CLASSIC) == "paper covers rock"


@pytest.mark.parametrize(("wins", "rounds", "percent"), [
    (1, 3, 33.3), (2, 3, 66.7), (1, 16, 6.3), (0, 0, 0.0), (1, 2000, 0.1),
    (5, 5, 100.0)])
def test_win_rate_rounds_halves_up(wins, rounds, percent):
    summary = Summary(wins, 0, rounds - wins, 0)
    assert summary.win_percent == percent
    assert f"{percent}%" in str(summary)
