from itertools import combinations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rps.tournament.intervals import _t, ranks
from tests.tournament.coverage import FIELDS, coverage


@pytest.mark.parametrize("field", FIELDS)
def test_the_interval_covers_without_being_useless(field):
    assert 0.93 <= coverage(FIELDS[field], 10, 1000) <= 0.99


@pytest.mark.parametrize("matches", [1, 2, 3])
def test_few_matches_still_cover(matches):
    assert coverage(FIELDS["twenty noisy opponents"], matches, 500) >= 0.93


@pytest.mark.parametrize(("freedom", "t"), [(1, 12.706), (4, 2.776),
                                            (9, 2.262), (120, 1.980)])
def test_students_t(freedom, t):
    assert _t(freedom) == pytest.approx(t, abs=0.01)


def test_ranks_skip_after_a_tie():
    assert ranks([(8, 9), (5, 7), (4, 6), (1, 1), (1, 1)]) == [1, 2, 2, 4, 4]


@given(st.lists(st.tuples(st.integers(0, 50), st.integers(0, 5))))
def test_overlapping_entrants_always_share_a_rank(entrants):
    intervals = [(score - margin, score + margin)
                 for score, margin in sorted(entrants, reverse=True)]
    for (rank1, above), (rank2, below) in combinations(
            zip(ranks(intervals), intervals, strict=True), 2):
        assert rank1 == rank2 or rank1 < rank2 and above[0] > below[1]
