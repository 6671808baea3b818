import json
from collections import Counter
from pathlib import Path

import pytest

from rps.classroom.play import playoff
from rps.classroom.play.scores import Series, interval
from tests.classroom.helpers import run_tournament
from tests.classroom.play.crowning import FIELDS, PAIRINGS, crowned
from tests.helpers import bot, grades, rps, write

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
    return {row.name for row in standings.rows
            if row.rank == 1 and not row.fault}


@pytest.mark.slow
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


@pytest.mark.slow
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


@pytest.mark.slow
def test_nobody_is_crowned_on_a_few_matches():
    output = rps("tournament", "cycle", "markov", "--against", "rock",
                 "frequency", "--rounds", 50, "--matches", 1, "--seed", 1,
                 "--playoff", "--out", "out")
    assert "Winner: markov. It is clearly best" in output
    assert lengths()["markov rock"] == lengths()["frequency markov"] >= 10
    assert "--playoff" in Path("out/report.html").read_text()


@pytest.mark.slow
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
    monkeypatch.setattr(playoff, "MARGIN_FACTOR", 1000)
    standings = run_tournament(["markov", "cycle"], rounds=30, seed=9,
                               playoff=True)
    assert standings.rows[0].low > standings.rows[1].high
    assert firsts(standings) == {"markov", "cycle"}


@pytest.mark.slow
@pytest.mark.parametrize("against", ["rock", ()])
def test_a_fault_in_the_playoff_takes_no_grade_away(against):
    bot("c.py", "return random.choice(['paper'] * 9 + ['rock'])",
        top="1 / random.randrange(20)")
    options = {"against": against, "rounds": 20, "matches": 2, "seed": 1}
    before = {row.name: row for row in run_tournament([*TWINS, "c.py"],
                                                      **options).rows}
    assert before["c"].rank == 1 and not before["c"].fault
    standings = run_tournament([*TWINS, "c.py"], playoff=True, jobs=3,
                               out="out", **options)
    c, *leaders = standings.rows  # c has the best score, but cannot win
    assert standings.leaders() == leaders
    assert c[1:-1] == before["c"][1:-1] and firsts(standings) == {"a", "b"}
    assert all(row.wins > before[row.name].wins for row in leaders)
    assert standings.versus["a"].keys() == ({against} if against else {*"bc"})
    for said in (c.fault, repr(standings), grades()[2]["fault"], *(
            Path("out", name).read_text()
            for name in ("report.html", "feedback/c.txt"))):
        assert "playoff" in said and "ZeroDivisionError" in said
    assert standings.rows == run_tournament([*TWINS, "c.py"], playoff=True,
                                            jobs=1, **options).rows


@pytest.mark.slow
def test_a_playoff_that_everybody_fails_has_no_winner():
    for name in TWINS:
        bot(name, "1 / random.randrange(3); return 'paper'")
    standings = run_tournament(TWINS, against="rock", rounds=1, matches=1,
                               seed=1, playoff=True, out="out")
    assert [row.score for row in standings.rows] == [100, 100]
    assert "No winner" in Path("out/report.html").read_text()
