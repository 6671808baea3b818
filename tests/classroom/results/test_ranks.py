"""A rank follows the score, and the feedback says when it is shared."""

from itertools import permutations

from hypothesis import given
from hypothesis import strategies as st

from rps.classroom.results.standings import Standing, _in_order
from tests.classroom.results.synthetic import entrant, published

MARGINS = st.sampled_from([0, 1, 3, 20])


@given(st.lists(st.tuples(st.integers(-9, 9), MARGINS, MARGINS, st.booleans()),
                min_size=1))
def test_a_lower_score_never_has_a_better_rank(entrants):
    rows = [Standing(None, str(name), score, score - below, score + above)
            for name, (score, below, above, _) in enumerate(entrants)]
    leaders = [row.name for row, each in zip(rows, entrants) if each[3]]
    for one, two in permutations(_in_order(rows, leaders), 2):
        assert one.score < two.score or one.rank <= two.rank
    ranked = _in_order(rows)
    assert ranked[0].rank == 1
    for one, two in permutations(ranked, 2):
        assert one.low <= two.high or one.rank < two.rank


def test_feedback_says_how_many_share_a_rank():
    files = published({entrant("a"): 9, entrant("b"): 0, entrant("c"): 0,
                       entrant("d"): 0})
    assert b"share" not in files["feedback/a.txt"]
    assert b"share that rank with 2 other students" in files["feedback/b.txt"]
