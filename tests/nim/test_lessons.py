import re
from itertools import product

import pytest

from rps.nim import Game, PerfectPlayer, RandomPlayer
from rps.nim.board import parse_move
from rps.nim.lessons import hint, post_mortem, turns
from rps.nim.rules import winning_moves
from tests.helpers import rps


def test_a_hint_shows_the_rows_in_binary():
    assert ("  groups of 4 2 1\n"
            "  top     3 0 1 1  <- make it 2\n"
            "  middle  5 1 0 1\n"
            "  bottom  7 1 1 1\n"
            "  in all    2 2 3\n"
            "  after     2 2 2  all even\n") in hint((3, 5, 7))


def test_every_hint_is_true():
    for rows in list(product(range(4), range(6), range(8)))[1:]:
        text = hint(rows)
        advice = re.match(r"Play (.*?):", text)
        assert bool(advice) == bool(winning_moves(rows)) and "xor" not in text
        assert not advice or parse_move(rows, advice[1]) in winning_moves(rows)
        for counts in re.findall(r"(?:after|in all)([ \d]+)(?:all even|\nEv)",
                                 text):
            assert not any(int(count) % 2 for count in counts.split())


@pytest.mark.parametrize("seed", range(30))
def test_the_move_named_is_the_last_that_could_have_won(seed):
    game = Game(RandomPlayer(), RandomPlayer(), seed=seed, output=None)
    game.play_game()
    text = post_mortem(game.opening, game.moves, 3 - game.winner)
    record = list(turns(game.opening, game.moves))
    named = re.match(r"Move (\d+).*but (.*) would", text)
    slip = record[int(named[1]) - 1]
    assert slip.seat != game.winner
    assert parse_move(slip.rows, named[2]) in winning_moves(slip.rows)
    assert not any(winning_moves(turn.rows)
                   for turn in record[slip.number + 1::2])


def test_a_game_that_was_never_winnable():
    game = Game(PerfectPlayer(), RandomPlayer(), output=None)
    game.play_game()
    assert "never a winning move" in post_mortem(game.opening, game.moves, 2)


def test_a_person_who_loses_is_told_where():
    output = rps("nim", "--rows", "1,2", typed="top 1\nbottom 1\n")
    assert output.endswith("perfect wins the game!\nMove 1 threw away a win: "
                           "at 1-2, top 1 was played, but bottom 2 would "
                           "have won.\n")
    assert "threw" not in rps("nim", "--player", "random")


@pytest.mark.parametrize(("seat", "left"), [
    ([], "1  You play bottom 1, leaving 3-5-6\n  2  perfect"),
    (["--second"], "2  You play bottom 1, leaving 2-5-6\n  3  perfect")])
def test_undo_takes_back_a_move_and_its_reply(seat, left):
    output = rps("nim", *seat, typed="undo\n3 7\nundo\nundo\n3 1\nhistory\n")
    assert output.count("no move to take back") == 2
    assert left in output and "play bottom 7" not in output


def test_undo_is_refused_against_a_person():
    assert "only against a built-in" in rps("nim", "--opponent", "human",
                                            typed="1 1\n2 1\nundo\n")
