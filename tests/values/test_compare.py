import copy
import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from eiplgrader.values import wire
from eiplgrader.values.compare import matches
from eiplgrader.values.data import Float32, Opaque
from eiplgrader.values.render import render_value

scalars = st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=5)
keys = st.integers() | st.text(max_size=3) | st.tuples(st.integers(), st.booleans())
values = st.recursive(
    scalars | st.binary(max_size=3),
    lambda inner: (
        st.lists(inner) | st.tuples(inner, inner) | st.sets(keys) | st.dictionaries(keys, inner)
    ),
    max_leaves=12,
)


@pytest.mark.parametrize(
    ("expected", "actual"),
    [
        (0.3, 0.1 + 0.2),
        (3, 3.0),
        (3.0, 3),
        (6, 6.000000000000001),
        (0, 0.1 + 0.2 - 0.3),
        (0.1, Float32(0.10000000149011612)),
        ([[0.3], {"a": 0.3}], ([0.1 + 0.2], {"a": 0.1 + 0.2})),
        ({"1": "a", "true": "b"}, {1: "a", "true": "b"}),
        ({2: 1, 10: 3}, {"10": 3, "2": 1}),
        ({1, 2}, [2, 1]),
        ({(0.3, "a"), (0.1 + 0.2, "b")}, {(0.3, "b"), (0.1 + 0.2, "a")}),
        (math.nan, math.nan),
        (math.inf, math.inf),
    ],
)
def test_matches(expected, actual):
    assert matches(expected, actual)


@pytest.mark.parametrize(
    ("expected", "actual"),
    [
        (1, True),
        (False, 0),
        ([1], [True]),
        ({1}, {True}),
        ({1: 0}, {True: 0}),
        (42, "42"),
        ("42", 42),
        (None, math.nan),
        (math.nan, None),
        (1, math.nan),
        (1, math.inf),
        (2, 2.5),
        (10**12, 10**12 + 0.5),
        (10**18, 10**18 + 1),
        (2**53 + 1, float(2**53)),
        (10**400, 1.5),
        (0.1, 0.10000000149011612),
        (1e-9, 2e-9),
        ("a b", "a b "),
        ("ab", ["a", "b"]),
        ("\\n", "\n"),
        ([], None),
        ([], {}),
        ([1, 2], [2, 1]),
        ([1, 2], {1, 2}),
        ({1, 2}, [1, 2, 2]),
        ({"a": 1}, {"a": 1, "b": 2}),
        (Opaque("Thing"), Opaque("Thing")),
    ],
)
def test_differs(expected, actual):
    assert not matches(expected, actual)


def test_tolerance_is_absolute_and_reaches_into_containers():
    assert matches([1.0], [1.009], tolerance=0.01)
    assert not matches([1000.0], [1000.02], tolerance=0.01)


def test_unordered_counts_duplicates_and_keeps_inner_order():
    assert matches([1, "a", [2, 3]], [[2, 3], 1, "a"], unordered=True)
    assert not matches([1, 1, 2], [1, 2, 2], unordered=True)
    assert not matches([[2, 3]], [[3, 2]], unordered=True)


@given(values)
def test_a_value_matches_its_copy_and_survives_the_wire(value):
    assert matches(value, copy.deepcopy(value))
    assert wire.dumps(wire.loads(wire.dumps(value))) == wire.dumps(value)
    assert matches(value, wire.loads(wire.dumps(value)))
    assert not matches([value], [value, value])
    assert len(render_value(value)) < 1100


@given(st.lists(values, max_size=6), st.randoms())
def test_any_order_matches_when_unordered(items, random):
    assert matches(items, random.sample(items, len(items)), unordered=True)


@given(values, values)
def test_any_two_values_can_be_compared(one, other):
    assert matches(one, other) <= matches(one, other, unordered=True, tolerance=0.5)


WRAPPERS = [lambda v, o: [o, v], lambda v, o: (v, o), lambda v, o: {"v": v, 1: o}]
NEAR_MISSES = st.one_of(
    st.integers().flatmap(lambda n: st.tuples(st.just(n), st.sampled_from([n + 1, str(n), [n]]))),
    st.floats(1e-3, 1e12).map(lambda x: (x, x * (1 + 1e-7))),
    st.text(max_size=3).map(lambda text: (text, text + " ")),
    st.sampled_from([(1, True), (0, None), (None, math.nan), (2, 2.5)]),
)


@given(NEAR_MISSES, st.lists(st.tuples(st.sampled_from(WRAPPERS), values), max_size=4))
def test_one_near_miss_at_any_depth_is_found(pair, wrappings):
    expected, actual = pair
    for wrap, other in wrappings:
        expected, actual = wrap(expected, other), wrap(actual, other)
    assert not matches(expected, actual)
    assert not matches([expected, 0], [0, actual], unordered=True)


def test_a_huge_integer_travels_and_is_shown():
    assert wire.loads(wire.dumps([-(7**9000)])) == [-(7**9000)]
    assert render_value(2**9000) == "<an integer of 9001 bits>"
