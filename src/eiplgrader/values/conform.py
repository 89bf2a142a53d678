"""Fitting a written value to its declared type."""

import json
import math
from contextlib import suppress

from eiplgrader.errors import InvalidValueError
from eiplgrader.values.data import SEQUENCES, SETS, Float32, Value, frozen
from eiplgrader.values.render import render_value
from eiplgrader.values.spellings import Dialect
from eiplgrader.values.types import ANY, Kind, Type

_LARGEST_FLOAT32 = 3.4028235e38


def conform(value: Value, declared: Type, dialect: Dialect) -> Value:
    """The value as its type has it: a list may become a set, and the key "1" a number."""
    kind, value = declared.kind, dialect.usual_form(value, declared)
    if kind is Kind.ANY:
        return value
    if value is None:
        if dialect.dynamic or kind in (Kind.NULL, Kind.OPTIONAL, *dialect.nullable):
            return None
    elif kind is Kind.OPTIONAL:
        return conform(value, declared.items[0], dialect)
    elif isinstance(value, bool):
        if kind is Kind.BOOL:
            return value
    elif isinstance(value, int | float):
        with suppress(OverflowError):
            if (number := _number(value, declared, dialect)) is not None:
                return number
    elif isinstance(value, str):
        if kind is Kind.STRING or (kind is Kind.CHAR and _is_char(value, declared)):
            return value
        if kind is Kind.LIST and declared.items[0].kind is Kind.CHAR:
            return conform(list(value), declared, dialect)
    elif isinstance(value, dict):
        if kind is Kind.MAP:
            key_type, item_type = declared.items
            return {
                _key(key, key_type, dialect): conform(item, item_type, dialect)
                for key, item in value.items()
            }
    elif isinstance(value, SEQUENCES + SETS):
        collection = _collection(value, declared, dialect)
        if collection is not None:
            return collection
    raise InvalidValueError(f"{render_value(value)} is no {_describe(declared)}")


def _number(value: float, declared: Type, dialect: Dialect) -> float | None:
    if declared.kind is Kind.FLOAT:
        if declared.bits == 32:
            return None if _LARGEST_FLOAT32 < abs(value) < math.inf else Float32(value)
        return value if dialect.dynamic else float(value)
    if declared.kind is not Kind.INT or value % 1 != 0:
        return None
    if declared.bits is None:
        return int(value)
    lowest = -(2 ** (declared.bits - 1)) if declared.signed else 0
    return int(value) if lowest <= int(value) < lowest + 2**declared.bits else None


def _is_char(text: str, declared: Type) -> bool:
    highest = {8: 0x7F, 16: 0xFFFF}.get(declared.bits or 0, 0x10FFFF)
    return len(text) == 1 and ord(text) <= highest


def _key(key: Value, declared: Type, dialect: Dialect) -> Value:
    if isinstance(key, str) and declared.kind in (Kind.INT, Kind.FLOAT, Kind.BOOL):
        with suppress(ValueError):
            key = json.loads(key)
    return frozen(conform(key, declared, dialect))


def _collection(value: Value, declared: Type, dialect: Dialect) -> Value:
    if declared.kind is Kind.SET:
        return {frozen(conform(item, declared.items[0], dialect)) for item in value}
    if declared.kind is Kind.TUPLE:
        item_types = declared.items or (ANY,) * len(value)
        if len(item_types) == len(value):
            return tuple(conform(v, t, dialect) for v, t in zip(value, item_types, strict=True))
    if declared.kind is Kind.LIST and declared.length in (None, len(value)):
        items = [conform(item, declared.items[0], dialect) for item in value]
        return type(value)(items) if dialect.dynamic else items
    return None


def _describe(declared: Type) -> str:
    if declared.kind in (Kind.INT, Kind.CHAR) and declared.bits:
        return f"{declared.bits}-bit {'' if declared.signed else 'unsigned '}{declared}"
    return str(declared) + (f" of length {declared.length}" if declared.length else "")
