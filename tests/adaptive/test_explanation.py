"""forecast() and explain(), checked against the record of the game alone."""

import re
from functools import cache
from itertools import pairwise
from random import Random
from typing import NamedTuple

import pytest

from rps import (
    MOVES,
    CyclePlayer,
    Player,
    RandomPlayer,
    ReflectPlayer,
    RockPlayer,
)
from rps.adaptive import AdaptivePlayer
from rps.adaptive.history import ROUNDS_KEPT, Pattern, record
from tests.adaptive.opponents import Markov, MindReader, net_wins
from tests.helpers import BEATEN_BY


class Turn(NamedTuple):
    """A round as the person saw it, and what was said before and after."""

    you: str
    me: str
    forecast: dict[str, float]
    words: str


class Creature(Player):
    """Mostly follows a habit, drawn at random, that hangs on a `cue`."""

    def __init__(self, cue, start):
        self.cue, self.start = cue, start
        self.rounds, self.habit = [], {}

    def move(self):
        if len(self.rounds) < 3 or self.rng.random() < 0.2:
            return self.rng.choice(MOVES)
        step = self.habit.setdefault(self.cue(self.rounds),
                                     self.rng.randrange(3))
        return MOVES[self.start(self.rounds) - step]

    def learn(self, my_move, their_move):
        self.rounds.append((MOVES.index(my_move), MOVES.index(their_move)))


def creatures():
    cues = [lambda r: 0, lambda r: r[-1][0], lambda r: r[-1][1],
            lambda r: r[-1], lambda r: (r[-2][0], r[-1][0]),
            lambda r: (r[-1][0] - r[-1][1]) % 3,
            lambda r: ((r[-1][0] - r[-2][0]) % 3, (r[-2][0] - r[-3][0]) % 3)]
    starts = [lambda r: 0, lambda r: r[-1][0], lambda r: r[-1][1]]
    return [Creature(cue, start) for cue in cues for start in starts]


def play(opponent, rounds, seed=1):
    player, turns = AdaptivePlayer(), []
    player.rng.seed(seed)
    opponent.rng.seed(f"opponent {seed}")
    for _ in range(rounds):
        forecast, me, you = player.forecast(), player.move(), opponent.move()
        player.learn(me, you)
        opponent.learn(you, me)
        turns.append(Turn(you, me, forecast, player.explain()))
    return turns


@cache
def games():
    opponents = [*creatures(), Markov(), RandomPlayer(), ReflectPlayer()]
    return [play(opponent, 80, seed)
            for seed, opponent in enumerate(opponents)]


def relation(move, other, same, beats, loses):
    return same if move == other else (
        beats if move == BEATEN_BY[other] else loses)


def moments_of(past):
    """Return every moment that follows `past`, and the words for it."""
    moments = {"You": None}
    for length in range(1, min(4, len(past)) + 1):
        yours, mine = map("-".join, list(zip(*past[-length:]))[:2])
        for words in (f"your {yours}", f"my {mine}",
                      f"your {yours} against my {mine}"):
            moments[f"After {words}, you"] = words
    if past:
        result = relation(past[-1].you, past[-1].me, "draw", "win", "loss")
        moments[f"After a {result}, you"] = result
    for length in range(2, min(3, len(past)) + 1):
        run = [turn.you for turn in past[-length:]]
        moments[f"After a run like {'-'.join(run)}, you"] = [
            relation(new, old, 0, 1, 2) for old, new in pairwise(run)]
    return moments


def steps_of(past, move):
    """Return every true phrase for playing `move` after `past`."""
    if not past:
        return {f"play {move}"}
    return {f"play {move}",
            relation(move, past[-1].you, "repeat your move",
                     "switch to what beats your last move",
                     "switch to what your last move beats"),
            relation(move, past[-1].me, "copy my last move",
                     "play what beats my last move",
                     "play what loses to my last move")}


def check_count(past, turn):
    """Recount the pattern that `turn` cites, and return its wording."""
    claim = re.search(r"\. (.*) tend to ([^,]*)(.*) \((\d+) of (\d+) times"
                      r"( in the last .*)?\)\.$", turn.words)
    if not claim:
        return None
    when, what, example, times, moments, latest = claim.groups()
    expected = max(MOVES, key=turn.forecast.get)
    assert what in steps_of(past, expected)
    assert example in ("", f", so {past[-1].you} again",
                       f", as from {past[-1].you} to {expected}",
                       f", which was {past[-1].me}")
    moment = moments_of(past)[when]
    past = past[-int(re.sub(r"\D", "", latest)):] if latest else past
    cases = [(past[max(0, now - 4):now], past[now].you)
             for now in range(len(past))]
    outcomes = [what in steps_of(before, move) for before, move in cases
                if moment in moments_of(before).values() and any(
                    what in steps_of(before, each) for each in MOVES)]
    assert (sum(outcomes), len(outcomes)) == (int(times), int(moments))
    assert int(times) >= 3 and 3 * int(times) > int(moments)
    return f"{when} {what}"


@pytest.mark.slow
def test_every_count_can_be_checked_in_the_history():
    claims = [check_count(turns[:now], turn)
              for turns in games() for now, turn in enumerate(turns)]
    for wording in ("After your paper", "After my ", "against my",
                    "rock-paper", "After a loss", "a run like", "switch to",
                    "repeat", "my last move"):
        assert any(wording in claim for claim in claims if claim), wording


@pytest.mark.parametrize("span, words", [
    (5, "You tend to play rock (3 of 5 times in the last 5 rounds)."),
    (10, "You tend to play rock (5 of 7 times).")])
def test_a_count_of_recent_rounds_says_so(span, words):
    history = {}
    for move in (0, 0, 1, 0, 2, 0, 0):
        record(history, move, 1)
    assert Pattern(span=span).describe(history, 0) == words


def test_a_long_game_says_how_far_back_it_counted():
    *past, last = play(CyclePlayer(), ROUNDS_KEPT + 20)
    assert "in the last 1,000 rounds" in last.words
    assert check_count(past[-ROUNDS_KEPT:], last)


def test_it_says_what_it_expected_and_why_it_did_not_beat_that():
    turns = [turn for turns in games() for turn in turns[1:]
             if not re.search("at random|no real idea", turn.words)]
    for _, me, forecast, words in turns:
        expected = max(MOVES, key=forecast.get)
        assert f"I expected {expected} ({forecast[expected]:.0%})" in words
        assert words.count(".") == 2
        if me == BEATEN_BY[expected]:
            assert f"so I played {me}." in words
        else:
            feared = BEATEN_BY[BEATEN_BY[expected]]
            assert f"would lose to {feared}" in words
            assert f"played safe with {me}." in words
    assert any("played safe" in turn.words for turn in turns)


def test_before_any_round():
    player = AdaptivePlayer()
    player.move()
    assert "not moved yet" in player.explain()
    assert player.forecast() == dict.fromkeys(MOVES, pytest.approx(1 / 3))


def test_it_owns_up_to_a_random_opening_and_then_to_going_by_people():
    first, second = play(RockPlayer(), 2)
    assert f"I played {first.me} at random" in first.words
    assert "most people" in second.words


def test_it_names_the_habit_that_gives_a_person_away():
    def outcome(rounds):
        yours, mine = rounds[-1]
        return (yours - mine) % 3

    creature = Creature(outcome, start=lambda rounds: rounds[-1][0])
    creature.habit = {0: 2, 1: 1, 2: 0}  # it repeats a losing move
    turns = play(creature, 150)[100:]
    assert sum("After a loss, you tend to repeat" in turn.words
               for turn in turns) > 30


def test_it_owns_up_to_the_stop_loss():
    reader = MindReader()  # who wins every round in which advice is followed
    turns = play(reader, 60)[1:]
    assert sum("at random" in turn.words for turn in turns) > 30
    for turn in turns:
        assert "at random" in turn.words or turn.you == BEATEN_BY[turn.me]


def test_it_owns_up_to_having_no_idea():
    turns = [turn for turn in play(RandomPlayer(), 200)
             if "at random" not in turn.words]
    assert any("no real idea" in turn.words for turn in turns)
    for turn in turns:
        assert ("no real idea" in turn.words) == (
            max(turn.forecast.values()) < 0.365)


def test_it_does_not_claim_a_move_that_it_was_only_told_of():
    player = AdaptivePlayer()
    for _ in range(10):
        player.learn("paper", "rock")
    assert "did not choose" in player.explain()
    player.learn(player.move(), "rock")
    assert "I played paper" in player.explain()
    player.learn("paper", "rock")
    assert "did not choose" in player.explain()
    player.learn(BEATEN_BY[player.move()], "rock")
    assert "did not choose" in player.explain()


def test_choosing_the_next_move_gives_nothing_away():
    player, dice = AdaptivePlayer(), Random(1)
    for _ in range(40):
        before = player.explain(), player.forecast()
        move = player.move()
        assert (player.explain(), player.forecast()) == before
        player.learn(move, dice.choice(MOVES))


def test_asking_has_no_effect_on_play():
    class Chatty(AdaptivePlayer):
        def move(self):
            self.explain()
            self.forecast().clear()
            return super().move()

    quiet, chatty = AdaptivePlayer(), Chatty()
    assert (net_wins(quiet, MindReader(), 100, seed=1)
            == net_wins(chatty, MindReader(), 100, seed=1))
    assert quiet.forecast() == chatty.forecast()
    assert quiet.rng.getstate() == chatty.rng.getstate()


def test_a_forecast_is_three_chances():
    for turns in games():
        for turn in turns:
            assert tuple(turn.forecast) == MOVES
            assert min(turn.forecast.values()) >= 0
            assert sum(turn.forecast.values()) == pytest.approx(1)


def test_the_forecast_is_of_the_opponents_move():
    assert play(RockPlayer(), 30)[-1].forecast["rock"] > 0.8
