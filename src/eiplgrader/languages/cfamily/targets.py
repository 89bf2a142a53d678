"""Which function a test calls, and where the length of a returned array comes from."""

import re
from contextlib import suppress
from dataclasses import dataclass
from typing import TYPE_CHECKING

from eiplgrader import errors
from eiplgrader.languages import syntax
from eiplgrader.languages.cfamily.declarations import Function, functions, name_of, spelling
from eiplgrader.values import types
from eiplgrader.values.cases import Call
from eiplgrader.values.spellings import Dialect, parse_type
from eiplgrader.values.types import Kind, Type

if TYPE_CHECKING:
    from tree_sitter import Node

_SIZE_NAME = re.compile(r"(size|len|length|count)(_?(out|ptr))?$", re.IGNORECASE)
_ROW_SIZES_NAME = re.compile(r"(sizes|lens|lengths)$", re.IGNORECASE)


class UnknownLengthError(errors.ParameterTypeError):
    why = (
        "the length of the returned array is unknown. "
        "Give the test a 'result_length', or the function a last parameter 'int* size'"
    )

    def __init__(self) -> None:
        super().__init__(self.why)


@dataclass(frozen=True)
class Target:
    function: Function
    parameters: "tuple[Node, ...]"  # those that the call fills
    size_at: int | None = None  # the parameter that receives a returned array's length
    row_sizes_at: int | None = None  # and the one that receives its rows' lengths


def choose_target(root: "Node", call: Call, dialect: Dialect) -> Target:
    named = [function for function in functions(root) if function.name == call.function_name]
    if not named:
        raise errors.FunctionNotFoundError(call.function_name)
    given = [parse_type(written, dialect) for written in call.parameter_types or ()]
    targets = [target for function in named if (target := _target(function, given, dialect))]
    if not targets:
        raise errors.ParameterCountError(len(named[0].parameters), len(call.arguments))
    target = max(targets, key=lambda target: _fit(target, given, dialect))
    has_length = target.size_at is not None or call.result_length is not None
    if (
        _returns_array(target.function, dialect)
        and parse_type(call.expected_type or "any", dialect).kind is Kind.LIST
        and not (has_length or call.inplace == "1" or first_array(call) is not None)
    ):
        raise UnknownLengthError
    return target


def first_array(call: Call) -> list[object] | None:
    return next((argument for argument in call.arguments if isinstance(argument, list)), None)


def _declared(written: str, dialect: Dialect) -> Type:
    with suppress(errors.InvalidValueError):  # a name of the program's own
        return parse_type(written, dialect)
    return types.list_of() if written.endswith(("*", "]")) else types.ANY


def _returns_array(function: Function, dialect: Dialect) -> bool:
    is_pointer = function.returns.endswith("*")
    return is_pointer and _declared(function.returns, dialect).kind is Kind.LIST


def _target(function: Function, given: list[Type], dialect: Dialect) -> Target | None:
    """A test may leave out the parameters that receive sizes, and those with defaults."""
    parameters = function.parameters
    last = len(parameters) - 1
    if _returns_array(function, dialect) and len(given) <= len(parameters):
        if last > 0 and _is_row_sizes(parameters[last]) and len(given) >= last - 1:
            if _is_size(parameters[last - 1], given[last - 1 :], dialect):
                return Target(function, parameters, last - 1, last)
        elif 0 <= last <= len(given) and _is_size(parameters[last], given[last:], dialect):
            return Target(function, parameters, last)
    if function.required <= len(given) <= len(parameters):
        return Target(function, parameters[: len(given)])
    return None


def _is_size(parameter: "Node", given: list[Type], dialect: Dialect) -> bool:
    written = spelling(parameter)
    if "const" in written.split() or not written.endswith(("*", "&")):
        return False
    if _declared(written[:-1], dialect).kind is not Kind.INT:
        return False
    if given and given[0].kind is Kind.STRING:
        return False
    # A list for the last parameter is usually an input, and a number for a reference may be one.
    if given and (given[0].kind is Kind.LIST or written.endswith("&")):
        return bool(_SIZE_NAME.search(syntax.text(name_of(parameter))))
    return True


def _is_row_sizes(parameter: "Node") -> bool:
    name = syntax.text(name_of(parameter))
    return spelling(parameter) == "int**" and bool(_ROW_SIZES_NAME.search(name))


def _fit(target: Target, given: list[Type], dialect: Dialect) -> tuple[int, ...]:
    """Ranks overloads: the closest types, and then the plainest definition."""
    declared = [_declared(target.function.type_of(node), dialect) for node in target.parameters]
    pairs = list(zip(declared, given, strict=False))
    scope = target.function.scope
    return (
        sum(types.same_family(*pair) for pair in pairs),
        sum(str(one) == str(other) for one, other in pairs),
        sum(one == other for one, other in pairs),
        -len(target.function.parameters),
        -len(scope.classes + scope.namespaces + scope.type_variables),
    )
