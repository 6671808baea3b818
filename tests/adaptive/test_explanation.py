"""forecast() and explain(), checked against the record of the game alone."""

import re
from functools import cache
from random import Random
from typing import NamedTuple

import pytest

from rps import MOVES, Player, RandomPlayer, ReflectPlayer, RockPlayer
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


def ways_to_say_when(past):
    """Return every true phrase for the moment that follows `past`."""
    phrases = {""}
    for length in range(1, min(4, len(past)) + 1):
        yours, mine = ("-".join(move[0].upper() for move in moves)
                       if length > 1 else moves[0]
                       for moves in list(zip(*past[-length:]))[:2])
        phrases |= {f"after your {yours} ", f"after my {mine} ",
                    f"after your {yours} met my {mine} "}
    if past:
        result = relation(past[-1].you, past[-1].me, "draw", "win", "loss")
        phrases.add(f"after a {result} ")
    shifts = [relation(new.you, old.you, "repeat", "step up", "step down")
              for old, new in zip(past[-3:], past[-3:][1:])]
    return phrases | {f"after a {' then a '.join(shifts[-length:])} "
                      for length in (1, 2)}


def ways_to_say_what(past, move):
    """Return every true phrase for playing `move` after `past`."""
    if not past:
        return {f"played {move}"}
    return {f"played {move}",
            relation(move, past[-1].you, "repeated your move",
                     "stepped up (R>P>S)", "stepped down (S>P>R)"),
            relation(move, past[-1].me, "copied my last move",
                     "played what beats my last move",
                     "played what my last move beats")}


def check_count(past, turn):
    """Recount the pattern that `turn` cites, and return its wording."""
    claim = re.search(r", (after .*? |)you (.*?) (?:in )?(\d+) of "
                      r"(the latest )?(\d+) (?:times|rounds)\.",
                      " ".join(turn.words.splitlines()[1:]))
    if not claim:
        return None
    when, what, times, latest, moments = claim.groups()
    assert when in ways_to_say_when(past)
    assert what in ways_to_say_what(past, max(MOVES, key=turn.forecast.get))
    past = past[-int(moments):] if latest else past
    cases = [(past[max(0, now - 4):now], past[now].you)
             for now in range(len(past))]
    outcomes = [what in ways_to_say_what(before, move)
                for before, move in cases
                if when in ways_to_say_when(before) and any(
                    what in ways_to_say_what(before, each) for each in MOVES)]
    assert (sum(outcomes), len(outcomes)) == (int(times), int(moments))
    assert 3 * int(times) > int(moments)
    return f"{when}you {what} {latest or ''}"


def test_every_count_can_be_checked_in_the_history():
    claims = [check_count(turns[:now], turn)
              for turns in games() for now, turn in enumerate(turns)]
    for wording in ("after your paper ", "after my ", "met my", "R-P",
                    "after a loss", "then a step", "stepped up",
                    "repeated", "my last move"):
        assert any(wording in claim for claim in claims if claim), wording


@pytest.mark.parametrize("span, words", [
    (5, "you played rock in 3 of the latest 5 rounds"),
    (10, "you played rock 5 of 7 times")])
def test_a_count_of_recent_rounds_says_so(span, words):
    history = {}
    for move in (0, 0, 1, 0, 2, 0, 0):
        record(history, move, 1)
    assert Pattern(span=span).describe(history, 0) == words


def test_a_long_game_says_how_far_back_it_counted():
    *past, last = play(RockPlayer(), ROUNDS_KEPT + 20)
    assert "In the 1,000 rounds before" in last.words
    assert check_count(past[-ROUNDS_KEPT:], last)


def test_it_gives_the_chances_that_it_had_forecast_and_its_move():
    for turns in games():
        for turn in turns[1:]:
            assert f"I played {turn.me}" in turn.words
            for move, chance in turn.forecast.items():
                assert f"{move} {chance:.0%}" in turn.words


def test_it_counts_its_calls():
    for turns in games():
        right = 0
        for made, turn in enumerate(turns[1:], start=1):
            right += turn.you == max(MOVES, key=turn.forecast.get)
            assert f"called {right} of {made} " in " ".join(turn.words.split())


def test_it_takes_two_or_three_short_lines():
    said = [turn.words for turns in games() for turn in turns]
    for words in [AdaptivePlayer().explain(), *said]:
        lines = words.split("\n")
        assert len(lines) in (2, 3) and max(map(len, lines)) < 78


def test_before_any_round():
    player = AdaptivePlayer()
    player.move()
    assert "not moved yet" in player.explain()
    assert player.forecast() == dict.fromkeys(MOVES, pytest.approx(1 / 3))


def test_it_owns_up_to_a_random_opening_and_then_to_going_by_people():
    first, second = play(RockPlayer(), 2)
    assert f"I played {first.me} at random" in first.words
    assert "people in general" in second.words


def test_it_names_the_habit_that_gives_a_person_away():
    def outcome(rounds):
        yours, mine = rounds[-1]
        return (yours - mine) % 3

    creature = Creature(outcome, start=lambda rounds: rounds[-1][0])
    creature.habit = {0: 2, 1: 1, 2: 0}  # it repeats a losing move
    turns = play(creature, 150)[100:]
    assert sum("\nUntil then, after a loss you repeated" in turn.words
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
    assert "not tried to call" in player.explain()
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
