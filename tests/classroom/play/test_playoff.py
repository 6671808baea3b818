import json
from collections import Counter
from pathlib import Path

import pytest

from rps.classroom.play import playoff
from rps.classroom.play.scores import Series, interval
from tests.classroom.play.crowning import FIELDS, PAIRINGS, crowned
from tests.helpers import bot, rps, run_tournament, write

JOURNAL = Path("out/matches.jsonl")
TWINS = ["a.py", "b.py"]


@pytest.fixture(autouse=True)
def twins():
    for name in TWINS:
        bot(name, "return random.choice(['paper'] * 9 + ['rock'])")


def lengths():
    return Counter(" ".join(json.loads(line)["players"])
                   for line in JOURNAL.read_text().splitlines()[1:])


def firsts(standings):
    return {row.name for row in standings.rows if row.rank == 1}


@pytest.mark.parametrize(("pairing", "field", "matches"), [
    ("noisy", "alone", 10), ("all-or-nothing", "alone", 2),
    ("rarely decisive", "--against 1", 2)])
def test_a_twin_is_seldom_crowned(pairing, field, matches):
    assert sum(crowned(PAIRINGS[pairing], FIELDS[field], matches, 300)) <= 0.05


def test_the_better_bot_is_crowned():
    better, worse = crowned(PAIRINGS["noisy"], FIELDS["alone"], 10, 100, 6)
    assert better > 0.9 and worse == 0


def test_an_interval_weighs_each_pairing_by_its_own_length():
    short, long = Series([0, 10] * 5), Series([0, 10] * 40)
    highs = [interval(record, (-100, 100))[1] for record in (
        [long, long], [long, short], [short, long], [short, short])]
    assert highs[0] < highs[1] == highs[2] < highs[3]


def test_only_contenders_play_on_and_a_finished_folder_can_be_played_off():
    options = {"against": "rock", "rounds": 20, "seed": 1}
    entrants = [*TWINS, "rock"]
    run_tournament(entrants, out="out", **options)
    before = JOURNAL.read_bytes()
    standings = run_tournament(entrants, out="out", playoff=True, **options)
    assert JOURNAL.read_bytes().startswith(before)
    assert lengths() == {"a rock": 80, "b rock": 80, "rock rock": 10}
    assert firsts(standings) == {"a", "b"}
    assert standings.rows[0].wins + standings.rows[0].draws == 80 * 20
    assert "too close to separate at the cap of 80" in repr(standings)
    write(JOURNAL, b"".join(JOURNAL.read_bytes().splitlines(True)[:-30]))
    assert standings.rows == run_tournament(
        entrants, out="out", playoff=True, jobs=1, **options).rows


def test_nobody_is_crowned_on_a_few_matches():
    output = rps("tournament", "cycle", "markov", "--against", "rock",
                 "frequency", "--rounds", 50, "--matches", 1, "--seed", 1,
                 "--playoff", "--out", "out")
    assert "Winner: markov. It is clearly best" in output
    assert lengths()["markov rock"] == lengths()["frequency markov"] >= 10
    assert "--playoff" in Path("out/report.html").read_text()


def test_perfect_nim_players_tie_without_playing_to_the_cap():
    write("copy.py", """
        from rps.nim import PerfectPlayer
        class Copy(PerfectPlayer):
            pass
        """)
    output = rps("tournament", "copy.py", "perfect", "--game", "nim",
                 "--rounds", 2, "--matches", 2, "--playoff", "--out", "out")
    assert "Tie for first: copy, perfect. Their scores are equal" in output
    assert lengths() == {"copy perfect": 2}


def test_rank_1_is_the_verdict_even_where_the_intervals_part(monkeypatch):
    monkeypatch.setattr(playoff, "CAUTION", 1000)
    standings = run_tournament(["markov", "cycle"], rounds=30, seed=9,
                               playoff=True)
    assert standings.rows[0].low > standings.rows[1].high
    assert firsts(standings) == {"markov", "cycle"}


def test_a_fault_in_the_playoff_is_as_if_that_bot_had_never_entered():
    bot("c.py", "return 'paper' if random.random() < 0.9 else "
        "'oops' if random.random() < 0.03 else 'rock'")
    options = {"against": "rock", "rounds": 20, "seed": 2}
    bot("b.py", "return random.choice(['paper', 'rock', 'rock'])")
    assert not run_tournament([*TWINS, "c.py"], **options).rows[-1].fault
    *working, failed = run_tournament([*TWINS, "c.py"], playoff=True, jobs=3,
                                      **options).rows
    assert failed.name == "c" and "oops" in failed.fault
    assert working == run_tournament(TWINS, playoff=True, **options).rows
