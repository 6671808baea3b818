import re
from datetime import datetime
from hashlib import sha256

import pytest

from rps.puzzle import Puzzle, is_solved
from tests.helpers import BARE, finish, rps, terminal
from tests.solvers import solve


def test_a_number_gives_the_same_puzzle_for_ever():
    puzzles = list(map(Puzzle, range(1, 101)))
    assert list(map(tuple, puzzles[11].meanings.values())) == [
        ("its own", 0), ("its own", 1), ("your", 0)]
    assert puzzles[11].tells[:3] == ["blinks", "taps the table", "blinks"]
    moves = str([(each.rule(), each.tells) for each in puzzles])
    assert sha256(moves.encode()).hexdigest()[:12] == "8575e8bfdf96"


def test_thinking_solves_it_and_blind_play_seldom_does():
    puzzles = list(map(Puzzle, range(1, 101)))
    assert all(is_solved(solve(each, 9)) for each in puzzles)
    assert sum(is_solved(solve(each, 0)) for each in puzzles) < 20
    for pattern in (["rock"], ["rock", "paper", "scissors"]):
        assert not any(each.falls_to(pattern) for each in puzzles)


def test_it_is_solved_in_a_terminal_from_a_bare_clone(tmp_path):
    rounds = solve(Puzzle(7), 9)
    game = terminal("puzzle", 7, command=BARE)
    for round_ in rounds:
        game.expect("move> ")
        assert "When it" not in game.before
        game.sendline(round_.move1)
    output = finish(game)
    assert re.search(rf"rps puzzle 7: {len(rounds)}/30 [WLD]*WWWWW\r\n$",
                     output)
    assert output.count("When it") == 3 and not list(tmp_path.glob("*/*"))


def test_it_ends_after_30_rounds_and_counts_hints():
    output = rps("puzzle", 12, typed="hint\nr\nwhy\nhistory\n" + "r\n" * 40)
    before, after = output.split("Not solved")
    assert re.findall("When it.*plays.*", before) == [
        "When it blinks, it plays what beats its own last move."]
    assert "rock       rock       paper\nWhen it taps" in before
    assert re.search(r"rps puzzle 12: X/30 with 1 hint [WLD]{30}\n$", after)


def test_todays_goes_by_the_local_date():
    day = datetime.now().astimezone().date().toordinal() - 739_616
    assert re.match(rf"Puzzle ({day}|{day + 1})\n", rps("puzzle"))


@pytest.mark.parametrize("number", ["0", "-1", "x", "1.5", "1000001"])
def test_a_bad_number_is_refused(number):
    assert "--help" in rps("puzzle", number, status=2)
