"""The one type model, into which every language's spellings parse."""

import enum
from collections.abc import Iterable
from dataclasses import dataclass

from eiplgrader.values.data import SEQUENCES, SETS, Value


class Kind(enum.Enum):
    ANY = "any"
    NULL = "void"
    BOOL = "bool"
    INT = "int"
    FLOAT = "double"
    CHAR = "char"
    STRING = "string"
    LIST = "list"
    SET = "set"
    MAP = "map"
    TUPLE = "tuple"
    OPTIONAL = "optional"


@dataclass(frozen=True)
class Type:
    kind: Kind
    items: tuple["Type", ...] = ()
    bits: int | None = None  # None: as wide as the function's own type, or unbounded
    signed: bool = True
    length: int | None = None  # of a fixed-size array

    def __str__(self) -> str:
        """The portable spelling."""
        if self.kind is Kind.LIST:
            return f"{self.items[0]}[]"
        if self.items:
            return f"{self.kind.value}<{', '.join(map(str, self.items))}>"
        return "float" if (self.kind, self.bits) == (Kind.FLOAT, 32) else self.kind.value


ANY, NULL, BOOL = Type(Kind.ANY), Type(Kind.NULL), Type(Kind.BOOL)
INT, CHAR, STRING = Type(Kind.INT), Type(Kind.CHAR), Type(Kind.STRING)
FLOAT32, FLOAT64 = Type(Kind.FLOAT, bits=32), Type(Kind.FLOAT, bits=64)


def integer(bits: int, signed: bool = True) -> Type:
    return Type(Kind.INT, bits=bits, signed=signed)


def list_of(item: Type = ANY) -> Type:
    return Type(Kind.LIST, (item,))


def set_of(item: Type = ANY) -> Type:
    return Type(Kind.SET, (item,))


def map_of(key: Type = ANY, item: Type = ANY) -> Type:
    return Type(Kind.MAP, (key, item))


def tuple_of(*items: Type) -> Type:
    """With no items, a tuple of any length."""
    return Type(Kind.TUPLE, items)


def optional_of(item: Type = ANY) -> Type:
    return item if item.kind in (Kind.OPTIONAL, Kind.ANY) else Type(Kind.OPTIONAL, (item,))


def first_of(item: Type = ANY, *_: Type) -> Type:
    """For wrappers that hold the value that counts, such as Box, Promise and Result."""
    return item


def union_of(*choices: Type) -> Type:
    present = set(choices) - {NULL}
    joined = present.pop() if len(present) == 1 else ANY
    return optional_of(joined) if NULL in choices else joined


def infer(value: Value) -> Type:
    if isinstance(value, SEQUENCES):
        return list_of(_common(value))
    if isinstance(value, SETS):
        return set_of(_common(value))
    if isinstance(value, dict):
        return map_of(_common(value), _common(value.values()))
    for python_type, inferred in ((bool, BOOL), (int, INT), (float, FLOAT64), (str, STRING)):
        if isinstance(value, python_type):
            return inferred
    return ANY


def _common(values: Iterable[Value]) -> Type:
    types = set(map(infer, values))
    return FLOAT64 if types == {INT, FLOAT64} else union_of(*types)


def same_family(one: Type, other: Type) -> bool:
    """Whether two inferred types could be those of one variable."""
    kinds = {one.kind, other.kind}
    if Kind.ANY in kinds or kinds == {Kind.INT, Kind.FLOAT}:
        return True
    return len(kinds) == 1 and all(map(same_family, one.items, other.items))
