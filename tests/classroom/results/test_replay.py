import csv
import json
import shutil
from pathlib import Path

import pytest

from rps.bots.games import bot_game
from rps.cli import replay as command
from rps.support.errors import UserError
from tests.classroom.helpers import run_tournament
from tests.helpers import ROOT, bot, copy_folder, rps, write

MOVES = Path("out/moves.jsonl")
FAILS_IN_ROUND_3 = "return 'paper' if self.rounds < 2 else 'oops'"


@pytest.fixture
def replay(capsys):
    def run(*arguments):
        command.run(["out", *arguments])
        return capsys.readouterr().out
    return run


@pytest.fixture
def stored():
    copy_folder(ROOT / "tests/fixtures/moves-1/rps", "out")


def play(*entrants, **options):
    return run_tournament(entrants, **{"rounds": 30, "matches": 2, "seed": 1,
                                       "jobs": 1, "out": "out", **options})


@pytest.mark.parametrize("game", ["rps", "spock"])
def test_the_moves_are_those_that_were_counted_from_either_side(game, replay):
    for row in play("random", "cycle", game=game, matches=1).rows:
        other = "cycle" if row.name == "random" else "random"
        shown = replay(row.name, other, "--save", f"{row.name}.csv")
        assert f"Round 30: {row.name} plays" in shown
        assert f"Wins:        {row.wins}\nLosses:      {row.losses}\n" in shown
        assert f"won {row.wins}, drew {row.draws} and lost" in shown
        with open(f"{row.name}.csv") as file:
            results = [line["result"] for line in csv.DictReader(file)]
        assert (results.count("win"), len(results)) == (row.wins, 30)
    assert "30 rounds" in rps("stats", "cycle.csv")


@pytest.mark.slow
def test_a_later_fault_is_shown_and_only_it_and_the_first_are_kept(replay):
    bot("a.py", "return 'oops' if random.random() < 0.003 else 'paper'")
    play("a.py", "cycle", "rock", matches=10)
    lines = [json.loads(line) for line in MOVES.read_text().splitlines()[1:]]
    *firsts, last = lines
    assert [line["match"] for line in firsts] == [1, 1, 1] and (
        last["match"] > 1)
    shown = replay(*last["players"])
    assert f"match {last['match']}." in shown
    assert f"round {shown.count('Round ') + 1}): it played 'oops'" in shown


@pytest.mark.slow
def test_an_older_version_is_never_shown(replay):
    bot("z.py", "return 'scissors'")
    play("z.py", "cycle", "rock")
    bot("z.py", FAILS_IN_ROUND_3)
    play("z.py", "cycle", "rock")
    shown = replay("z", "cycle")
    assert "z plays paper" in shown and "z plays scissors" not in shown
    with pytest.raises(UserError, match="no longer counts"):
        replay("z", "rock")  # it failed before they could meet again
    bot("z.py", "return 'rock'")
    play("z.py", "cycle", "rock")
    assert "failed" not in replay("z", "cycle")
    assert "Round 30: z plays rock" in replay("z", "rock")


def test_moves_whose_result_was_never_stored_are_not_shown(stored, replay):
    line = json.loads(MOVES.read_text().splitlines()[-1])
    line |= {"players": ["cycle", "rock"], "versions": ["newer", "newer"]}
    write(MOVES, MOVES.read_text() + json.dumps(line) + "\n")
    assert "Round 6" in replay("rock", "cycle")


def test_a_torn_line_costs_nothing_else(replay):
    play("cycle", "rock")
    before = write(MOVES, MOVES.read_text() + '{"format": 1, "pl').read_text()
    assert "Round 30" in replay("rock", "cycle")
    play("cycle", "rock", "reflect")
    assert MOVES.read_text().startswith(before + "\n")
    assert "Round 30" in replay("rock", "reflect")


def test_a_long_match_keeps_its_first_10000_rounds(replay):
    play("cycle", "rock", rounds=10_002, matches=1)
    shown = replay("cycle", "rock")
    assert shown.count("Round ") == 10_000 and "first 10,000 rounds" in shown
    assert "won 3,334, drew 3,334" in shown and MOVES.stat().st_size < 500


def test_nim_prefers_a_game_that_was_thrown_away():
    hopeless = "1 2 1,2 1,2 0,1"  # b takes 2, and a must take the last
    thrown = "2 1 1,2 1,1 0,1 1,1"
    won = "3 1 1,2 1,2 0,1"

    def told(*games):
        return "\n".join(bot_game("nim").replay(
            "\n".join(games), {1: "a", 2: "b"}, 1).lines)

    shown = told(hopeless, won, thrown)
    assert "Game 2," in shown and "Move 1 threw away a win: at 1-2" in shown
    assert "a lost 2 of 3 games, and had a won position in 1" in shown
    assert "never a winning move" in told(won, hopeless)
    assert "b lost 1 of 1 game" in told(won)


@pytest.mark.slow
def test_a_nim_fault_shows_its_game_and_cannot_be_saved(replay):
    write("a.py", """
        class Bot:
            def move(self, rows):
                return 0, 3
        """)
    play("a.py", "perfect", "random", game="nim", rounds=2)
    shown = replay("perfect", "a")
    assert "Move 1: a takes 3 from the top row" in shown
    assert "unfinished" in shown and "a failed: illegal move" in shown
    with pytest.raises(UserError, match="Nim cannot be saved"):
        replay("perfect", "a", "--save", "game.csv")
    assert not Path("game.csv").exists()


def test_saving_never_touches_a_file_that_exists(stored, replay):
    write("mine.csv", "mine")
    with pytest.raises(UserError, match="already exists"):
        replay("rock", "cycle", "--save", "mine.csv")
    assert Path("mine.csv").read_text() == "mine"


@pytest.mark.parametrize(("spoil", "name", "cause"), [
    (lambda: None, "cicle", "nearest names are: cycle"),
    (lambda: None, "spock", "have not played each other"),
    (MOVES.unlink, "cycle", "where a tournament keeps its moves"),
    (lambda: write(MOVES, ""), "cycle", "lacks the moves"),
    (lambda: write(MOVES, '{"format": 2}'), "cycle", "newer rps"),
    (lambda: write(MOVES, "[1]"), "cycle", "not what a tournament writes"),
    (lambda: write(MOVES, MOVES.read_text().replace("eJw", "eJx")), "cycle",
     "damaged"),
    (lambda: shutil.rmtree("out"), "cycle", "has no matches.jsonl")])
def test_what_cannot_be_shown_is_explained(stored, replay, spoil, name, cause):
    spoil()
    with pytest.raises(UserError, match=cause):
        replay("rock", name)


def test_a_teachers_file_of_the_same_name_is_left_alone():
    play("cycle", "rock")
    write(MOVES, "mine")
    with pytest.raises(UserError, match="Move it"):
        play("cycle", "rock")
    assert MOVES.read_text() == "mine"


@pytest.mark.slow
def test_a_student_or_a_file_names_a_bot_and_a_fault_is_found(replay):
    bot("class/amy/bot.py", "return 'paper'")
    bot("z.py", FAILS_IN_ROUND_3)
    play("class", "z.py", "cycle")
    assert "z failed" in replay("amy", "z.py")
    with pytest.raises(UserError, match="z failed when amy/bot played z"):
        replay("z", "cycle")
