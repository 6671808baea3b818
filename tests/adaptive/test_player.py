import pickle
from collections import Counter
from collections.abc import Callable
from statistics import fmean

import pytest

from rps import (
    MOVES,
    CyclePlayer,
    Game,
    Player,
    RandomPlayer,
    ReflectPlayer,
    RockPlayer,
)
from rps.adaptive import AdaptivePlayer
from rps.adaptive.history import ROUNDS_KEPT, History, record
from tests.adaptive.opponents import (
    Baiter,
    Copy,
    Markov,
    Matcher,
    MindReader,
    net_wins,
)


class NeverRepeats(Player):
    last = ""

    def move(self) -> str:
        return self.rng.choice([move for move in MOVES if move != self.last])

    def learn(self, my_move: str, their_move: str) -> None:
        self.last = my_move


def played(opponent: Player, rounds: int, seed: int) -> Game:
    game = Game(AdaptivePlayer(), opponent, seed=seed, output=None)
    game.play_game(rounds=rounds)
    return game


@pytest.mark.parametrize("opponent", [RockPlayer, CyclePlayer, ReflectPlayer])
def test_beats_each_simple_player(opponent: type[Player]) -> None:
    assert net_wins(AdaptivePlayer(), opponent(), 100, seed=1) >= 85


@pytest.mark.parametrize("opponent, margin", [
    (NeverRepeats, 100), (Markov, 150), (Matcher, 300)])
def test_beats_subtler_players(opponent: type[Player], margin: int) -> None:
    assert net_wins(AdaptivePlayer(), opponent(), 500, seed=1) > margin


@pytest.mark.slow
@pytest.mark.parametrize("before", [RockPlayer, CyclePlayer, RandomPlayer])
def test_recovers_when_the_opponent_changes(before: type[Player]) -> None:
    player = AdaptivePlayer()
    net_wins(player, before(), 500, seed=1)
    assert net_wins(player, ReflectPlayer(), 100, seed=2) >= 60


@pytest.mark.slow
@pytest.mark.parametrize("adversary", [Copy, MindReader, Baiter])
def test_loses_little_when_read(adversary: Callable[[], Player]) -> None:
    # Without the stop-loss, each of these would win nearly every round.
    assert fmean(net_wins(AdaptivePlayer(), adversary(), 300, seed)
                 for seed in range(4)) > -35


def test_falls_back_to_random_play_and_returns() -> None:
    player = AdaptivePlayer()
    net_wins(player, MindReader(), 100, seed=1)
    moves = Counter(player.move() for _ in range(300))
    assert min(moves[move] for move in MOVES) > 70
    assert net_wins(player, RockPlayer(), 100, seed=2) >= 70


def test_a_seed_repeats_the_game() -> None:
    first, again, other = (played(Markov(), 100, seed).rounds
                           for seed in (1, 1, 2))
    assert first == again != other


def test_opens_at_random() -> None:
    openings = {played(RockPlayer(), 1, seed).rounds[0].move1
                for seed in range(20)}
    assert openings == set(MOVES)


def test_memory_comes_from_learn_alone() -> None:
    watcher, fidget = AdaptivePlayer(), AdaptivePlayer()
    for mine, theirs, _ in played(Markov(), 100, seed=1).rounds:
        fidget.move()
        fidget.move()
        fidget.learn(mine, theirs)
        watcher.learn(mine, theirs)
    assert (net_wins(watcher, Markov(), 100, seed=2)
            == net_wins(fidget, Markov(), 100, seed=2))


def test_is_not_alarmed_by_another_players_losses() -> None:
    player = AdaptivePlayer()
    for _ in range(100):
        player.learn("scissors", "rock")
    assert {player.move() for _ in range(20)} == {"paper"}


def test_a_subclass_need_not_call_init() -> None:
    class Mine(AdaptivePlayer):
        def __init__(self) -> None:
            self.history = self.score = "my own"

    assert net_wins(Mine(), RockPlayer(), 20, seed=1) >= 15


@pytest.mark.slow
def test_memory_stops_growing() -> None:
    player = AdaptivePlayer()
    sizes = []
    for _ in range(2):
        net_wins(player, RockPlayer(), ROUNDS_KEPT + 500, seed=1)
        sizes.append(len(pickle.dumps(player)))
    assert sizes[1] < 1.01 * sizes[0]


def test_history_keeps_only_the_latest_rounds() -> None:
    history: History = {}
    for _ in range(ROUNDS_KEPT):
        record(history, 0, 0)
    record(history, 1, 2)
    assert history["own"] == bytes(ROUNDS_KEPT - 1) + b"\1"
