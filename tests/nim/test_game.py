import pytest
from hypothesis import given
from hypothesis import strategies as st

from rps.nim import Game, Player, RandomPlayer, legal_moves
from rps.nim.board import parse_move


class Stubborn:
    def __init__(self, answer):
        self.answer = answer

    def move(self, rows):
        assert type(rows) is tuple
        return self.answer


@given(st.lists(st.integers(0, 9), min_size=1, max_size=5).filter(any),
       st.integers())
def test_whoever_takes_the_last_tally_loses(rows, seed):
    game = Game(RandomPlayer(), RandomPlayer(), rows, seed=seed, output=None)
    assert game.winner is None
    game.play_game()
    assert sum(move.count for move in game.moves) == sum(rows)
    assert game.winner == (2 if len(game.moves) % 2 else 1)
    with pytest.raises(ValueError, match="over"):
        game.play_turn()


@pytest.mark.parametrize("answer", [
    (-1, 1), (3, 1), (0, 0), (0, 4), (True, 1), (0, True), (0, 1.0), None,
    True, "01", b"\0\1", (0,), (0, 1, 2), {0, 1}])
def test_an_illegal_move_is_named_and_changes_nothing(answer):
    game = Game(Stubborn(answer), Player(), output=None)
    with pytest.raises(ValueError) as error:
        game.play_turn()
    assert f"Stubborn played {answer!r} at (3, 5, 7)" in str(error.value)
    assert (game.rows, game.moves) == ((3, 5, 7), [])


@pytest.mark.parametrize(("text", "move"), [
    ("top 2", (0, 2)), ("bottom  7", (2, 7)), ("1 2", (0, 2)), ("1,2", (0, 2)),
    ("3 , 1", (2, 1)), ("row 1 3", (0, 3)), ("top\t1", (0, 1)),
    ("top2", (0, 2))])
def test_typed_moves(text, move):
    assert parse_move((3, 0, 7), text) == move


@pytest.mark.parametrize(("text", "why"), [
    ("middle 1", "is empty"), ("top 4", "only 3"), ("top 0", "at least one"),
    ("top -1", "at least one"), ("top 1.5", "whole number"),
    ("top ²", "whole number"), ("0 1", "no such row"), ("4 1", "no such row"),
    ("top", "not a move"), ("1 2 3", "not a move"), ("1,1,5", "not a move"),
    pytest.param("top " + "9" * 10_000, "whole number", id="huge")])
def test_typed_mistakes_are_explained(text, why):
    with pytest.raises(ValueError, match=why):
        parse_move((3, 0, 7), text)


@given(st.text("0123456789 ,-.toprw", max_size=6))
def test_nothing_typed_becomes_an_illegal_move(text):
    try:
        move = parse_move((3, 0, 7), text)
    except ValueError as refusal:
        assert str(refusal).endswith(".")
    else:
        assert move in legal_moves((3, 0, 7))
