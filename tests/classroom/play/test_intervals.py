import os
import random
import time
from datetime import datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rps.classroom.play.scores import Series, _t, interval, ranks
from tests.classroom.helpers import SANDBOXES, run_tournament
from tests.classroom.play.coverage import (
    BOUNDS,
    FIELDS,
    NOISY,
    intervals,
    misranked,
    parted,
)
from tests.helpers import bot, write


@pytest.mark.slow
@pytest.mark.parametrize("matches", [1, 2, 10, 40])
@pytest.mark.parametrize("field", FIELDS)
def test_equals_are_seldom_ranked_apart(field, matches):
    assert misranked(FIELDS[field], matches, 2000 // (matches + 3)) <= 0.05


def test_a_real_gap_shows_in_a_class_of_30():
    assert all(high - low < 4 for low, high in intervals([NOISY] * 29, 10, 20))


def test_only_what_is_certain_is_exact():
    assert interval([Series([90] * 2, is_certain=True)], BOUNDS) == (90, 90)
    # Clopper and Pearson's bound for 10 wins of 10 is 69.15%.
    assert interval([Series([100] * 10)], (0, 100)) == pytest.approx(
        (69.15, 100), abs=0.01)


CHANCES = ["random.random()", "random.Random().random()", "os.urandom(1)",
           "time.time()", "__import__('secrets').randbits(1)",
           "__import__('numpy').random.rand()", "__import__('uuid').uuid4()",
           "__import__('numpy').random.default_rng().random()",
           "__import__('datetime').datetime.now()", "os.system('exit')",
           "time.localtime()", "time.strftime('%S')", "time.thread_time()",
           "os.times()", "__import__('timeit').timeit(number=1)", "id(self)",
           "__import__('email.utils').utils.formatdate()"]


@pytest.mark.slow
@pytest.mark.parametrize("sandbox", SANDBOXES)
def test_any_use_of_chance_is_seen(sandbox):
    for number, chance in enumerate(CHANCES):
        bot(f"class/{number}.py", f"{chance}; return 'paper'")
    bot("class/exact.py", "time.sleep(0); return 'paper'", "import logging")
    write("class/subclass.py", "import rps\nclass Bot(rps.RockPlayer): pass")
    standings = run_tournament(["class", "rock", "random"], against="rock",
                               rounds=2, matches=1, sandbox=sandbox)
    assert not standings.faults
    assert {row.name for row in standings.rows if row.low == row.high} == {
        "exact", "subclass", "rock"}


@pytest.mark.parametrize("chance", ["0", *CHANCES[:4], *CHANCES[10:16],
                                    "datetime.now()"])
def test_chance_is_seen_in_a_class_of_this_process(chance):
    class Bot:
        def move(self):
            eval(chance, {"datetime": datetime, "os": os, "random": random,
                          "time": time, "self": self})
            return "paper"

    [row] = run_tournament(Bot, against="rock", rounds=2, matches=1).rows
    assert (row.low == row.high) == (chance == "0")


@pytest.mark.slow
def test_being_watched_changes_no_clock():
    write("bot.py", """
        import copy, os, pickle, time
        class Bot:
            now, pid = time.perf_counter, os.getpid
            def move(self):
                self.now(), self.pid(), copy.deepcopy(self.now)()
                pickle.loads(pickle.dumps(self.pid))()
                return "paper" if self.now.__name__ == "perf_counter" else 0
    """)
    assert run_tournament("bot.py", against="rock", rounds=2,
                          matches=1).rows[0].score == 100


@pytest.mark.slow
@pytest.mark.parametrize("sandbox", SANDBOXES)
def test_each_match_has_other_addresses(sandbox):
    for shift in (0, 4, 8):
        bot(f"class/{shift}.py", "return ['rock', 'paper', 'scissors']["
            f"(int(repr(self).split()[-1][:-1], 16) >> {shift}) % 3]")
    rows = run_tournament("class", against="rock", rounds=1, matches=40,
                          jobs=1, seed=1, sandbox=sandbox).rows
    assert all(row.low < row.high for row in rows)


@pytest.mark.slow
@pytest.mark.parametrize("size", [2, 3, 8, 16, 30])
@pytest.mark.parametrize("spread", [0, 90])
def test_a_gap_of_15_shows_at_the_defaults(size, spread):
    assert parted(size, 15, spread, 100) >= 0.95
    assert parted(size, 0, spread, 100) <= 0.05


@pytest.mark.slow
def test_a_small_field_plays_more_and_a_folder_keeps_its_number():
    for name in "abcdef":
        bot(f"class/{name}.py", "return random.choice(['rock', 'paper'])")
    options = {"against": "rock", "rounds": 2, "seed": 1, "matches": None}
    before = run_tournament("class", **options, out="out")
    assert before.settings.matches == 25
    write("class/x.py", "def (")
    bot("class/y.py", "return self.rounds and 'oops' or 'rock'")
    assert run_tournament("class", **options).rows[:6] == before.rows
    bot("class/late/g.py", "return 'rock'")
    after = run_tournament("class", **options, out="out")
    assert after.settings.matches == 25 and "Reused 150 " in repr(after)


@pytest.mark.slow
def test_a_rare_outcome_that_has_not_come_up_crowns_nobody():
    bot("eighty.py", "return MOVE", top="MOVE = random.choice("
        "['paper'] * 9 + ['scissors'])")
    bot("ninety.py", "return 'paper' if self.rounds else 'rock'")
    for playoff in (False, True):
        rows = {row.name: row for row in run_tournament(
            ["eighty.py", "ninety.py"], against="rock", rounds=10, seed=1,
            playoff=playoff).rows}
        assert rows["ninety"].rank == 1
        assert (rows["eighty"].score == 100) != playoff


@pytest.mark.parametrize(("freedom", "t"), [(1, 12.706), (4, 2.776),
                                            (9, 2.262), (120, 1.980)])
def test_students_t(freedom, t):
    assert _t(freedom) == pytest.approx(t, abs=0.01)


def test_ranks_skip_after_a_tie():
    assert ranks([(8, 9), (5, 7), (4, 6), (1, 1), (1, 1)]) == [1, 2, 2, 4, 4]


def test_ties_do_not_chain():
    steps = [(score - 1, score + 1) for score in range(10, 0, -1)]
    assert ranks(steps) == [1, 1, 1, 2, 3, 4, 5, 6, 7, 8]


@pytest.mark.slow
@given(st.lists(st.tuples(st.integers(0, 50), st.integers(0, 5))))
def test_a_rank_counts_those_who_are_clearly_better(entrants):
    intervals = [(score - margin, score + margin)
                 for score, margin in entrants]
    assert ranks(intervals) == [1 + sum(low > high for low, _ in intervals)
                                for _, high in intervals]


def test_a_wide_interval_does_not_lift_a_low_score():
    for number in range(4):
        bot(f"class/{number}.py", f"return 'rock' if self.rounds < {number} "
            "else 'paper'")
    bot("class/unsure.py", "random.random(); return 'rock'")
    rows = run_tournament("class", against="rock", rounds=20, matches=1).rows
    assert [(row.rank, row.name) for row in rows] == [
        (1, "0"), (2, "1"), (3, "2"), (4, "3"), (4, "unsure")]
