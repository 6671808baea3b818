from collections import Counter
from functools import cache
from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rps.nim import PerfectPlayer, Player, RandomPlayer, legal_moves
from rps.nim.rules import winning_moves

POSITIONS = [rows for sizes in [(8, 8, 8), (5, 5, 5, 5), (4, 4, 4, 4, 4), (9,)]
             for rows in product(*map(range, sizes)) if any(rows)]


def left_by(rows, row, count):
    return tuple(size - count * (place == row)
                 for place, size in enumerate(rows))


@cache
def wins_by_search(rows):
    """List the winning moves by trying them all; no XOR here."""
    return [(row, count) for row, size in enumerate(rows)
            for count in range(1, size + 1)
            if any(left := left_by(rows, row, count))
            and not wins_by_search(left)]


def test_perfect_player_agrees_with_an_exhaustive_search():
    for rows in POSITIONS:
        assert winning_moves(rows) == wins_by_search(rows)
        assert PerfectPlayer().move(rows) in (
            wins_by_search(rows) or legal_moves(rows))


def test_a_lost_position_leaves_the_most_ways_to_go_wrong():
    def mistakes(rows, move):
        left = left_by(rows, *move)
        return sum(left) - len(wins_by_search(left))

    for rows in product(range(8), repeat=3):
        if any(rows) and not wins_by_search(rows):
            assert mistakes(rows, PerfectPlayer().move(rows)) == max(
                mistakes(rows, move) for move in legal_moves(rows))


@pytest.mark.parametrize("kind", [Player, RandomPlayer, PerfectPlayer])
@given(st.lists(st.integers(0, 10**30), min_size=1, max_size=9).filter(any))
def test_every_player_is_legal_however_large_the_rows(kind, rows):
    row, count = kind().move(tuple(rows))
    assert row >= 0 and 1 <= count <= rows[row]


def test_random_player_makes_every_move_about_equally():
    player = RandomPlayer()
    player.rng.seed(1)
    made = Counter(player.move((1, 0, 3)) for _ in range(4000))
    assert set(made) == set(legal_moves((1, 0, 3)))
    assert min(made.values()) > 900
