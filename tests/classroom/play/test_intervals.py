
import pytest
from hypothesis import given
from hypothesis import strategies as st

from rps.classroom.play.intervals import _t, ranks
from tests.classroom.play.coverage import FIELDS, coverage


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


def test_ties_do_not_chain():
    steps = [(score - 1, score + 1) for score in range(10, 0, -1)]
    assert ranks(steps) == [1, 1, 1, 2, 3, 4, 5, 6, 7, 8]


@given(st.lists(st.tuples(st.integers(0, 50), st.integers(0, 5))))
def test_a_rank_counts_those_who_are_clearly_better(entrants):
    intervals = [(score - margin, score + margin)
                 for score, margin in entrants]
    assert ranks(intervals) == [1 + sum(low > high for low, _ in intervals)
                                for _, high in intervals]
