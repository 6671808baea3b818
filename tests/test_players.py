import random

import pytest

from rps import MOVES, CyclePlayer, Game, Player, ReflectPlayer, RockPlayer
from rps.catalogue import GAMES

GAME = GAMES["rps"]


def moves_of(player, opponent, rounds, seed=1):
    game = Game(player, opponent, seed=seed, output=None)
    game.play_game(rounds)
    return [round_.move1 for round_ in game.rounds]


@pytest.mark.parametrize("name", GAME.computer_players)
def test_the_contract_of_every_built_in_player(name):
    make = GAME.players[name]
    state = random.getstate()
    player = make()
    moves = moves_of(player, CyclePlayer(), 40)
    assert isinstance(player, Player)
    assert set(moves) <= set(MOVES)
    assert moves == moves_of(make(), CyclePlayer(), 40)
    assert random.getstate() == state
    assert repr(player) == f"{player.name}()"
    assert type(player).__doc__
    assert not hasattr(player, "score") and not hasattr(player, "history")


@pytest.mark.parametrize("name", GAME.computer_players)
def test_memory_comes_from_learn_alone(name):
    asked, only_told = GAME.players[name](), GAME.players[name]()
    for lesson in [("paper", "rock"), ("paper", "scissors")]:
        asked.move()
        for player in (asked, only_told):
            player.learn(*lesson)
            player.rng.seed(1)
    assert asked.move() == only_told.move()


def test_the_simple_strategies():
    assert moves_of(Player(), CyclePlayer(), 2) == ["rock"] * 2
    assert moves_of(CyclePlayer(), RockPlayer(), 4) == [*MOVES, "rock"]
    assert moves_of(ReflectPlayer(), CyclePlayer(), 4)[1:] == list(MOVES)
    assert {moves_of(ReflectPlayer(), RockPlayer(), 1, seed)[0]
            for seed in range(30)} == set(MOVES)


def test_a_subclass_need_not_call_super_init():
    class Mine(Player):
        def __init__(self):
            self.score, self.history = 0, []

        def move(self):
            return self.rng.choice(MOVES)

    assert Mine().name == "Mine"
    assert moves_of(Mine(), Player(), 20) == moves_of(Mine(), Player(), 20)
