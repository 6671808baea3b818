from itertools import product
from math import atanh, log, tanh
from statistics import fmean

import pytest

from rps import MOVES
from rps.adaptive import AdaptivePlayer
from rps.adaptive.people import Layer, Network, Weights
from tests.helpers import BEATEN_BY


def forecast_after(mine, theirs):
    player = AdaptivePlayer()
    for my_move, their_move in zip(mine, theirs):
        player.learn(my_move, their_move)
    return player.forecast()


@pytest.mark.parametrize("start", MOVES)
def test_expects_a_stranger_to_carry_on_round_the_cycle(start):
    theirs = [start, BEATEN_BY[start], BEATEN_BY[BEATEN_BY[start]]]
    assert fmean(forecast_after(mine, theirs)[start]
                 for mine in product(MOVES, repeat=3)) > 0.4


@pytest.mark.parametrize("loser", MOVES)
def test_expects_a_stranger_to_drop_a_move_that_lost(loser):
    assert forecast_after([BEATEN_BY[loser]], [loser])[loser] < 0.3


def test_a_layer_makes_weighted_sums():
    layer = Layer([[1, 2, 0.5], [-3, 0, 0]])
    assert layer.sums([0.1, -1]) == pytest.approx([-1.4, -0.3])


def test_a_unit_mixes_what_it_keeps_with_what_it_proposes():
    # It recalls a half, and keeps three quarters.
    network = Network(Weights(symbols=[[0, 0, 9], [0, log(3), atanh(0.8)]],
                              gates=[[0, 0], [0, 0], [2, 0]],
                              outputs=[[10, 1]]))
    first = 0.25 * 0.8
    second = 0.75 * first + 0.25 * tanh(atanh(0.8) + 0.5 * 2 * first)
    assert network.update(1) == pytest.approx([10 * first + 1])
    assert network.update(1) == pytest.approx([10 * second + 1])
