from itertools import islice

from hypothesis import given, settings
from hypothesis import strategies as st

from eiplgrader.grading.checks.inputs import Inputs

SCALARS = st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=3)
VALUES = st.recursive(
    SCALARS,
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.tuples(inner, inner)
        | st.sets(SCALARS, max_size=3)
        | st.dictionaries(SCALARS, inner, max_size=3)
    ),
    max_leaves=6,
)


@settings(max_examples=60)
@given(st.lists(st.tuples(VALUES, VALUES), min_size=1, max_size=3))
def test_any_tests_can_be_varied(tested):
    assert {len(arguments) for arguments in islice(Inputs(tested, [5, 0.5, "ab"]), 300)} == {2}


def test_records_keep_their_form():
    made = list(Inputs([([["milk", 2, 1.5]], "x")], []))
    assert {tuple(map(type, row)) for rows, _ in made for row in rows} == {(str, int, float)}
    assert {len(letter) for _, letter in made} == {1}
    assert {0, 1, 2, 3} <= {len(rows) for rows, _ in made}
