"""Choosing among the methods of one name, as a caller with the test's types would."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from eiplgrader.errors import InvalidValueError
from eiplgrader.languages import syntax
from eiplgrader.languages.java.adapter import DIALECT, methods, signature_of
from eiplgrader.values import types
from eiplgrader.values.cases import Call
from eiplgrader.values.spellings import parse_type
from eiplgrader.values.types import Kind, Type

if TYPE_CHECKING:
    from tree_sitter import Node

_UNFIT = 1000


def target(root: "Node", call: Call) -> tuple[str, str, list[str]]:
    """The method's name, and the simple names of its class and of its parameters' classes."""
    name = call.function_name
    named = [node for node in methods(root) if syntax.field_text(node, "name") == name]
    if not named:
        return name, "", [""] * len(call.arguments)
    method = min(named, key=lambda node: _rank(node, call))
    owner = next(filter(None, (syntax.field_text(node, "name") for node in _around(method))), "")
    return name, owner, [_erased(spelling) for spelling in _spellings(method)]


def _around(node: "Node") -> Iterator["Node"]:
    while node.parent:
        node = node.parent
        yield node


def _spellings(method: "Node") -> list[str]:
    return [str(parameter.type) for parameter in signature_of(method).parameters]


def _rank(method: "Node", call: Call) -> tuple[float, ...]:
    declared, given = _spellings(method), call.parameter_types or ()
    pairs = list(zip(declared, given, strict=False))
    return (
        len(declared) != len(given) and "..." not in syntax.field_text(method, "parameters"),
        sum(_distance(_parsed(ours), _parsed(theirs)) for ours, theirs in pairs),
        "private" in signature_of(method).text.split(),
        sum(_erased(ours) != _erased(theirs) for ours, theirs in pairs),
        len(list(_around(method))),
    )


def _parsed(spelling: str) -> Type:
    try:
        return parse_type(spelling, DIALECT)
    except InvalidValueError:  # a class of the program's own
        return types.NULL


def _distance(declared: Type, given: Type) -> int:
    if declared == given:
        return 0
    if declared.kind is Kind.OPTIONAL:
        return 1 + _distance(declared.items[0], given)
    if given.kind is Kind.OPTIONAL:
        return 1 + _distance(declared, given.items[0])
    if declared.kind is given.kind:
        narrower = (declared.bits or 128) < (given.bits or 128)
        resized = 20 if narrower else 2 * (declared.bits != given.bits)
        return resized + sum(map(_distance, declared.items, given.items))
    kinds = (declared.kind, given.kind)
    return 10 if Kind.ANY in kinds or kinds == (Kind.FLOAT, Kind.INT) else _UNFIT


def _erased(spelling: str) -> str:
    name = spelling.partition("<")[0].partition("[")[0].rpartition(".")[2].strip()
    return name + "[]" * spelling.rpartition(">")[2].count("[")
