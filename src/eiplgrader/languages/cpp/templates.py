"""Choosing the types for a function template from those of the test."""

from collections.abc import Iterator
from dataclasses import replace

from eiplgrader import errors
from eiplgrader.values.spellings import Dialect, parse_type
from eiplgrader.values.types import Kind, Type

_TEMPLATES = {
    Kind.LIST: "vector",
    Kind.SET: "set",
    Kind.MAP: "map",
    Kind.TUPLE: "tuple",
    Kind.OPTIONAL: "optional",
}
_PLAIN = {Kind.BOOL: "bool", Kind.CHAR: "char", Kind.STRING: "std::string"}


def bindings(
    variables: tuple[str, ...], declared: str, given: Type, dialect: Dialect
) -> dict[str, str]:
    """A C++ type for each of the variables that a parameter's type mentions."""
    markers = {name: Type(Kind.ANY, length=index) for index, name in enumerate(variables)}
    try:
        pattern = parse_type(declared, replace(dialect, names={**dialect.names, **markers}))
    except errors.InvalidValueError:
        return {}
    return {variables[index]: _source(found) for index, found in _matched(pattern, given)}


def _matched(pattern: Type, given: Type) -> Iterator[tuple[int, Type]]:
    if pattern.kind is Kind.ANY and pattern.length is not None:
        yield pattern.length, given
    # A `T*` may point to one value.
    items = (Type(Kind.CHAR),) if given.kind is Kind.STRING else given.items or (given,)
    for pair in zip(pattern.items, items, strict=False):
        yield from _matched(*pair)


def _source(given: Type) -> str:
    if given.kind in _TEMPLATES:
        name = "pair" if (given.kind, len(given.items)) == (Kind.TUPLE, 2) else None
        return f"std::{name or _TEMPLATES[given.kind]}<{', '.join(map(_source, given.items))}>"
    if given.kind is Kind.FLOAT:
        return str(given)
    if given.kind is Kind.INT and (given.bits or 32) > 32:
        return "long long" if given.signed else "unsigned long long"
    return _PLAIN.get(given.kind, "int" if given.signed else "unsigned")
