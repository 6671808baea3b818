from itertools import product
from math import comb, log
from random import Random

import pytest

from rps import MOVES, CyclePlayer, RandomPlayer, ReflectPlayer, RockPlayer
from rps.console.spellings import LETTERS
from rps.rules import CLASSIC
from rps.stats.binomial import chance_of_luck, describe_luck, surprise
from rps.stats.habits import describe_habits
from rps.stats.known_habits import HABITS as CATALOGUE
from rps.stats.known_habits import Situation
from tests.helpers import BEATEN_BY, Scripted
from tests.stats.planted import HABITS, Planted, record


@pytest.mark.parametrize("opponent", [RandomPlayer, RockPlayer, ReflectPlayer])
@pytest.mark.parametrize("rounds", [20, 100])
def test_a_random_player_is_seldom_told_of_a_habit(opponent, rounds):
    told = sum("No habit found" not in describe_habits(
        record(RandomPlayer(), opponent(), rounds, seed), 1)
        for seed in range(100))
    assert told <= 5


@pytest.mark.slow
@pytest.mark.parametrize("words", HABITS)
def test_a_planted_habit_is_named_first(words):
    named = sum(words in describe_habits(
        record(Planted(HABITS[words]), RandomPlayer(), 150, seed), 1
    ).splitlines()[4] for seed in range(40))
    assert named >= 33  # a small sample: the benchmark measures the rate


@pytest.mark.parametrize(("player", "claim"), [
    (RockPlayer, "favourite move is rock"), (CyclePlayer, "cycle forwards")])
@pytest.mark.parametrize("opponent", [RandomPlayer, RockPlayer, CyclePlayer])
@pytest.mark.parametrize("rounds", [30, 3000])
def test_one_habit_is_said_once(player, claim, opponent, rounds):
    text = describe_habits(record(opponent(), player(), rounds, 1), 2)
    assert claim in text and "\n2. " not in text


@pytest.mark.parametrize("pattern", ["rpsp", "rpssp", "rrppss"])
def test_a_fixed_sequence_is_named(pattern):
    player = Scripted(*map(LETTERS.get, pattern))
    text = describe_habits(record(player, RandomPlayer(), 40, 1), 1)
    assert f"1. You go through the same {len(pattern)} moves" in text


def test_the_evidence_and_the_bars():
    assert describe_habits(record(RockPlayer(), CyclePlayer(), 12, 1), 1) == (
        "Your moves in 12 rounds:\n"
        f"  rock     100% {'#' * 40}\n  paper      0%\n  scissors   0%\n"
        "1. Your favourite move is rock:\n"
        "   12 of 12 times, where luck would give about 4.\n"
        "   To beat that, an opponent would play paper.\n"
        "4 wins to 4 losses is too close to show who is better.")


@pytest.mark.slow
@pytest.mark.parametrize("habit", CATALOGUE, ids=lambda habit: habit.claim)
def test_the_reply_never_loses_to_the_habit(habit):
    checked = 0
    for *past, theirs in product(range(3), repeat=7):
        seen, (before, mine) = Situation(tuple(past), theirs), past[-2:]
        meanings = {
            **{f"play {name}": move for move, name in enumerate(MOVES)},
            **{f"{ago} rounds ago": past[-ago] + 1 for ago in range(3, 7)},
            "copy your last move": mine, "beats your last move": mine + 1,
            "your last move beats": mine - 1, "repeat its last move": theirs,
            "beats its own last move": theirs + 1,
            "its own last move beats": theirs - 1,
            "you have left out": 3 - before - mine + 1,
            "beats that move": before + 1, "that move beats": mine - 1}
        [reply] = [move for words, move in meanings.items()
                   if habit.reply.endswith(words)]
        if allowed := habit.allows(seen):
            steps = {(reply - move) % 3 for move in allowed}
            assert 1 in steps and 2 not in steps
            checked += 1
    assert checked and len(habit.claim) < 90 and len(habit.reply) < 58


def test_surprise_is_the_exact_binomial_tail():
    tail = sum(comb(19, hits) * 2**(19 - hits) for hits in range(14, 20))
    assert surprise(14, 19, 1 / 3) == pytest.approx(-log(tail / 3**19))


@pytest.mark.parametrize(("wins", "losses"), [
    (0, 0), (1, 0), (5, 5), (6, 0), (8, 22), (340, 315)])
def test_luck_is_the_exact_sign_test(wins, losses):
    played = wins + losses
    as_wide = sum(comb(played, won) for won in range(played + 1)
                  if abs(2 * won - played) >= abs(wins - losses))
    assert chance_of_luck(wins, losses) == pytest.approx(as_wide / 2**played)
    assert ("unlikely" in describe_luck(wins, losses)) == (
        as_wide / 2**played < 0.05)


def test_luck_in_millions_of_rounds():
    assert "could be luck" in describe_luck(1_001_500, 1_000_000)
    assert "1 game in a million" in describe_luck(3_000_000, 0)


def test_someone_clearly_beaten_gets_more_than_no_habit_found():
    mine = record(RandomPlayer(), RockPlayer(), 30, 1)
    beaten = [CLASSIC.judge(move, BEATEN_BY[move]) for move, _, _ in mine]
    text = describe_habits(beaten, 1)
    assert "No habit found" in text and "likeliest clue" in text
    assert "likeliest clue" not in describe_habits(mine, 1)


def test_a_weak_habit_is_not_overstated():
    dice, mine = Random(1), list(MOVES)
    for _ in range(5000):
        mine.append(mine[-3] if dice.random() < 0.07 else dice.choice(MOVES))
    text = describe_habits([CLASSIC.judge(move, "rock") for move in mine], 1)
    assert "3 rounds ago (a slight lean" in text and "again and" not in text
