"""Values as JSON, with nothing lost on the way.

Lists, strings, booleans, null and numbers (NaN and Infinity too) stand for themselves. Every JSON
object is a tag: {"map": [[key, value], ...]}, {"set": [...]}, {"tuple": [...]}, {"f32": number},
{"int": "hexadecimal"} for a huge integer, {"bytes": "hexadecimal"} and {"opaque": "description"}.
"""

import json
from collections.abc import Callable
from typing import Any

from eiplgrader.values.data import SETS, Float32, Opaque, Value, frozen

_LARGEST_DECIMAL = 2**2000  # Python refuses to convert very long decimal numbers
_UNTAGGED = frozenset({type(None), bool, float, str})

_READERS: dict[str, Callable[[Any], Value]] = {
    "map": lambda pairs: {frozen(key): item for key, item in pairs},
    "set": lambda items: set(map(frozen, items)),
    "tuple": tuple,
    "f32": Float32,
    "int": lambda digits: int(digits, 16),
    "bytes": bytes.fromhex,
    "opaque": lambda description: Opaque(str(description)),
}


def _tagged(value: Value) -> Any:
    if type(value) in _UNTAGGED:
        return value
    if isinstance(value, int):
        return value if abs(value) < _LARGEST_DECIMAL else {"int": f"{value:x}"}
    if isinstance(value, list):
        return list(map(_tagged, value))
    if isinstance(value, tuple):
        return {"tuple": list(map(_tagged, value))}
    if isinstance(value, dict):
        return {"map": [[_tagged(key), _tagged(item)] for key, item in value.items()]}
    if isinstance(value, SETS):
        # Sorted, so that equal sets give equal text in every process.
        return {"set": sorted(map(_tagged, value), key=repr)}
    if isinstance(value, Float32):
        return {"f32": value}
    if isinstance(value, bytes):
        return {"bytes": value.hex()}
    if isinstance(value, Opaque):
        return {"opaque": value.description}
    raise TypeError(f"not plain data: {type(value).__name__}")


def _untagged(tag: dict[str, Any]) -> Value:
    ((name, content),) = tag.items()
    return _READERS[name](content)


_ENCODER = json.JSONEncoder(separators=(",", ":"), check_circular=False)
_DECODER = json.JSONDecoder(object_hook=_untagged)


def dumps(value: Value) -> str:
    return _ENCODER.encode(_tagged(value))


def loads(text: str) -> Value:
    """Read untrusted text; any fault in it is a ValueError."""
    try:
        return _DECODER.decode(text)
    except (KeyError, TypeError, OverflowError, RecursionError) as error:
        raise ValueError(f"not a value: {error!r}") from error
