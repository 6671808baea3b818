import gc
import random
import shutil
import time
from pathlib import Path

import pytest

from rps import MOVES, Player, RockPlayer, nim
from tests.classroom.helpers import run_tournament
from tests.helpers import SHORT_CLOCK, bot, write

QUICK = {"rounds": 50, "matches": 3, "seed": 5}


def ranked(*whos, **options):
    rows = run_tournament(whos, **{**QUICK, **options}).rows
    return [row for row in rows if not row.fault]


@pytest.fixture
def folder():
    bot("class/dice.py", "return random.choice(['rock', 'paper'])")
    bot("class/paper.py", "return 'paper'")
    bot("class/mirror.py", "return getattr(self, 'theirs', 'rock')")
    return "class"


@pytest.mark.slow
def test_scores_are_net_wins_per_100_rounds_over_opponents():
    bot("paper.py", "return 'paper'")
    assert ranked("rock", "paper.py", "cycle", rounds=30) == [
        (1, "paper", 50, 50, 50, 120, 30, 30, ""),
        (2, "cycle", 0, 0, 0, 60, 60, 60, ""),
        (3, "rock", -50, -50, -50, 30, 120, 30, "")]


@pytest.mark.slow
def test_only_the_seed_decides(folder):
    first = ranked(folder, "random", jobs=1)
    shutil.move(folder, "elsewhere")
    assert ranked("random", "elsewhere", jobs=3) == first
    assert ranked("random", "elsewhere", seed=6) != first


@pytest.mark.slow
def test_adding_an_entrant_changes_no_other_pairing(folder):
    ranked(folder, out="before")
    ranked(folder, "random", "cycle", out="after")
    before, after = (set(Path(name, "matches.jsonl").read_text().splitlines())
                     for name in ("before", "after"))
    assert before < after


@pytest.mark.slow
@pytest.mark.parametrize("jobs", [1, 4])
@pytest.mark.parametrize("broken", ["a", "z"])
def test_broken_bots_change_no_score(folder, jobs, broken):
    # This one works against all but the broken bot, which plays scissors.
    write("class/fragile.py", """
        class Bot:
            def move(self): return "rock"
            def learn(self, mine, theirs): assert theirs != "scissors"
    """)
    clean = ranked(folder)
    assert len(clean) == 4
    bot(f"class/{broken}1.py", "assert self.rounds < 40; return 'scissors'")
    bot(f"class/{broken}2.py", "sys.exit(0)")
    write(f"class/{broken}3.py", "def player(:")
    rows = run_tournament(folder, jobs=jobs, **QUICK).rows
    assert rows[:4] == clean
    assert [(row.rank, row.name) for row in rows[4:]] == [
        (None, f"{broken}{number}") for number in (1, 2, 3)]


@pytest.mark.slow
def test_a_hanging_bot_plays_one_match(folder):
    bot("class/hang.py", "time.sleep(99)")
    ranked(folder, time=SHORT_CLOCK, jobs=1, out="out")
    assert Path("out/matches.jsonl").read_text().count("hang.py") == 2
    assert Path("out/matches.jsonl").read_text().count('"timeout"') == 1


@pytest.mark.slow
def test_seeding_random_does_not_reveal_the_opponent():
    bot("cheat.py", "random.seed(0); return 'rock'")
    bot("dice.py", "return random.choice(['rock', 'paper', 'scissors'])")
    assert abs(ranked("cheat.py", "dice.py", rounds=1000)[0].score) < 10


@pytest.mark.slow
def test_against_plays_only_the_field(folder):
    rows = ranked(folder, "rock", against=["rock"])
    assert rows[0].name == "paper"
    assert [row.wins + row.losses + row.draws for row in rows] == [150] * 4
    assert [row.name for row in ranked("cycle", against=folder)] == ["cycle"]


def test_perfect_nim_players_tie_from_any_opening():
    write("twin.py", "from rps.nim import PerfectPlayer\n"
          "class Twin(PerfectPlayer): pass")
    rows = ranked("twin.py", "perfect", game="nim", rounds=5,
                  rows=[(3, 5, 7), (1, 2, 3)])
    assert [(row.rank, row.score, row.wins) for row in rows] == [
        (1, 50, 18)] * 2


@pytest.mark.slow
def test_classes_from_the_repl_take_part(folder, capsys):
    class Hoarder(Player):
        seen = []  # noqa: RUF012

        def move(self):
            print("noise")
            self.seen.append(None)
            assert len(self.seen) <= QUICK["rounds"]
            return random.choice([self.rng.choice(MOVES), "rock"])

    class Quitter(Player):
        def move(self):
            raise SystemExit

    class Spinner(Player):
        def move(self):
            while True:
                pass

    state, clean = random.getstate(), ranked(Hoarder, RockPlayer, folder)
    rows = run_tournament([folder, Spinner, Quitter, RockPlayer, Hoarder],
                          time=SHORT_CLOCK, **QUICK).rows
    assert len(clean) == 5 and rows[:5] == clean
    assert [row.fault.split()[0] for row in rows[5:]] == ["exit", "timeout"]
    assert random.getstate() == state and not capsys.readouterr().out


def test_classes_from_one_factory_are_different_entrants():
    def always(move):
        class Always(Player):
            def move(self):
                return move
        return Always

    rows = ranked(always("rock"), always("paper"))
    assert [row.score for row in rows] == [100, -100]
    assert ranked(always("paper"), always("rock")) == rows


def test_a_clock_read_during_garbage_collection_is_not_the_bots_doing():
    class Littering(Player):
        def move(self):
            self.litter = [[] for _ in range(5_000)]
            return "paper"

    gc.callbacks.append(lambda *_: time.perf_counter())
    try:
        best, _ = ranked(Littering, "rock")
    finally:
        gc.callbacks.pop()
    assert best.low == best.high == 100 and gc.isenabled()


@pytest.mark.slow
def test_a_class_is_played_again_once_its_helper_changes():
    class Bot(Player):
        @staticmethod
        def move():
            return favourite()

    for move, score in [("paper", 100), ("scissors", -100)]:
        favourite = eval(f"lambda: {move!r}")
        assert ranked(Bot, against="rock", out="out")[0].score == score


def test_a_nim_class_from_the_repl():
    best, _ = ranked(nim.Player, nim.PerfectPlayer, game="nim")
    assert (best.name, best.score) == ("PerfectPlayer", 100)


@pytest.mark.parametrize(("whos", "options", "cause"), [
    ([RockPlayer(), "cycle"], {}, "give a class"),
    (["rock"], {}, "at least two"), ([], {"game": "go"}, "rps"),
    ([], {"matches": 0}, "matches"), ([], {"jobs": 999}, "jobs"),
    ([], {"rows": [(1, 2)]}, "Nim"), ([], {"seed": "x"}, "seed"),
    ([], {"game": "nim", "rows": (3, 5, 7)}, "list of openings")])
def test_a_senseless_request_is_refused(whos, options, cause):
    with pytest.raises(ValueError, match=cause):
        run_tournament(whos, **options)
