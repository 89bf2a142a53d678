"""The values that tests are made of: Python's own plain data, and two additions."""

from dataclasses import dataclass
from typing import Any, TypeAlias

from eiplgrader.errors import InvalidValueError

# None, bool, int, float, str, bytes, list, tuple, set, frozenset or dict, nested freely.
Value: TypeAlias = Any

MAX_DEPTH = 100
SEQUENCES = (list, tuple)
SETS = (set, frozenset)
_SCALARS: tuple[Any, ...] = (bool, int, float, str, bytes)


class Float32(float):
    """A number that was held in 32 bits, and so is compared more loosely."""

    __slots__ = ()


@dataclass(frozen=True)
class Opaque:
    """A result that is no plain data, such as an object or a function. It matches nothing."""

    description: str


def frozen(value: Value) -> Value:
    """The value in a form that can be a map's key or a set's member."""
    if isinstance(value, SEQUENCES):
        return tuple(map(frozen, value))
    if isinstance(value, SETS):
        return frozenset(value)
    if isinstance(value, dict):
        return frozenset(map(frozen, value.items()))
    return value


_AS_THEY_ARE = frozenset({type(None), Float32, *_SCALARS})


def plain(value: object, depth: int = 0) -> Value:
    """A copy in the built-in types alone, or an error for what is no plain data."""
    if type(value) in _AS_THEY_ARE:
        return value
    if depth > MAX_DEPTH:
        raise InvalidValueError(f"A test value is nested more than {MAX_DEPTH} deep")
    if isinstance(value, dict):
        return {plain(key, depth + 1): plain(item, depth + 1) for key, item in value.items()}
    for container in (*SEQUENCES, *SETS):
        if isinstance(value, container):
            return container([plain(item, depth + 1) for item in value])
    for scalar in _SCALARS:
        if isinstance(value, scalar):
            return scalar(value)
    raise InvalidValueError(
        f"A test value must be a number, string, boolean, null, list, tuple, set or map, "
        f"not the {type(value).__name__} {value!r:.60}"
    )
