"""Whether a value is the expected one. This is the only comparison, for every language."""

import json
import math
from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

from eiplgrader.values.data import SEQUENCES, SETS, Float32, Opaque, Value

_RELATIVE, _NEAR_ZERO = 1e-9, 1e-12
_RELATIVE_32, _NEAR_ZERO_32 = 1e-6, 1e-6
_MOST_FROM_AN_INTEGER = 1e-3  # however large the integer, x.5 is not x
_MOST_PAIRED_BY_SEARCH = 200


def matches(
    expected: Value, actual: Value, *, tolerance: float | None = None, unordered: bool = False
) -> bool:
    """`tolerance` is absolute. `unordered` frees the order of the outermost list alone."""
    comparison = _Comparison(tolerance or 0.0)
    if unordered and all(isinstance(side, SEQUENCES + SETS) for side in (expected, actual)):
        return comparison.same_members(expected, actual)
    return comparison.same(expected, actual)


@dataclass(frozen=True)
class _Comparison:
    tolerance: float

    def same(self, expected: Value, actual: Value) -> bool:
        if isinstance(expected, bool) or isinstance(actual, bool) or expected is None:
            return expected is actual
        if isinstance(expected, int | float):
            return isinstance(actual, int | float) and (
                expected == actual or self._close(expected, actual)
            )
        if isinstance(expected, SEQUENCES):
            return (
                isinstance(actual, SEQUENCES)
                and len(expected) == len(actual)
                and all(map(self.same, expected, actual))
            )
        if isinstance(expected, SETS):
            return isinstance(actual, SEQUENCES + SETS) and self.same_members(expected, actual)
        if isinstance(expected, dict):
            return isinstance(actual, dict) and self.same_members(_pairs(expected), _pairs(actual))
        return not isinstance(expected, Opaque) and bool(expected == actual)

    def same_members(self, expected: Collection[Value], actual: Collection[Value]) -> bool:
        if len(expected) != len(actual):
            return False
        wanted, found = sorted(expected, key=_order), sorted(actual, key=_order)
        if all(map(self.same, wanted, found)):
            return True
        if len(wanted) > _MOST_PAIRED_BY_SEARCH:
            return False
        # Members that differ only by rounding may have sorted apart.
        for member in wanted:
            index = next((i for i, other in enumerate(found) if self.same(member, other)), None)
            if index is None:
                return False
            del found[index]
        return True

    def _close(self, expected: float, actual: float) -> bool:
        if expected != expected:
            return actual != actual
        if isinstance(expected, int) and isinstance(actual, int):
            return abs(expected - actual) <= self.tolerance
        narrow = isinstance(expected, Float32) or isinstance(actual, Float32)
        relative, near_zero = (_RELATIVE_32, _NEAR_ZERO_32) if narrow else (_RELATIVE, _NEAR_ZERO)
        try:
            distance = abs(expected - actual)
            if self.tolerance and distance <= self.tolerance:
                return True
            if isinstance(expected, int) and (
                actual.is_integer() or distance > _MOST_FROM_AN_INTEGER
            ):
                return False
            return math.isclose(expected, actual, rel_tol=relative, abs_tol=near_zero)
        except OverflowError:  # an integer beyond any float
            return False


def _pairs(mapping: dict[Value, Value]) -> list[tuple[Value, Value]]:
    return [(_key_text(key), item) for key, item in mapping.items()]


def _key_text(key: Value) -> Value:
    """JSON and JavaScript have only string keys, so a plain key is compared as its text."""
    if isinstance(key, float) and key.is_integer():
        key = int(key)
    if key is None or isinstance(key, float) or (isinstance(key, int) and key.bit_length() < 2000):
        return json.dumps(key)
    return key


def _order(value: Value) -> tuple[int, Any]:
    """A total order in which matching values come out in the same places."""
    if isinstance(value, bool):
        return 0, value
    if isinstance(value, int | float):
        return (1, value) if value == value else (2, 0)
    if isinstance(value, str):
        return 3, value
    if isinstance(value, SEQUENCES):
        return 4, list(map(_order, value))
    if isinstance(value, SETS):
        return 4, sorted(map(_order, value))
    if isinstance(value, dict):
        return 5, sorted(map(_order, _pairs(value)))
    return 6, repr(value)
