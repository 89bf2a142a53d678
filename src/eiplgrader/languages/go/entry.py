"""The file that hands a program's function to the harness."""

from collections.abc import Collection
from functools import cache
from string import Template
from typing import TYPE_CHECKING

from eiplgrader.languages import syntax
from eiplgrader.languages.go.adapter import DIALECT, GoAdapter, functions, parameters_of, results_of
from eiplgrader.languages.go.habits import MAIN_RENAMED, declared_names
from eiplgrader.languages.go.toolchain import HARNESS
from eiplgrader.values.cases import Call
from eiplgrader.values.spellings import parse_type
from eiplgrader.values.types import Kind, Type

if TYPE_CHECKING:
    from tree_sitter import Node

_SPELLINGS = {Kind.BOOL: "bool", Kind.CHAR: "rune", Kind.STRING: "string"}
_BUILT_IN_SINCE = {"clear": 21, "min": 21, "max": 21, "_upTo": 22}


def function_value(root: "Node", call: Call) -> str | None:
    """A Go expression for the function, if the program has it."""
    found = next((node for name, node in functions(root) if name == call.function_name), None)
    if found is None:
        declared = (name for node in root.named_children for name in declared_names(node))
        return call.function_name if call.function_name in declared else None
    if found.type == "method_declaration":
        receiver = "".join(str(each.type) for each in parameters_of(found, "receiver"))
        return f"{_instance(root, receiver.lstrip('*'))}.{call.function_name}"
    name = MAIN_RENAMED if call.function_name == "main" else call.function_name
    return name + _type_arguments(found, call)


def entry_file(function: str, lacking: Collection[str], go_version: int) -> str:
    wanted = [n for n, since in _BUILT_IN_SINCE.items() if n in lacking and go_version < since]
    backports = (_backports()[name] for name in ["_ordered", *wanted] if wanted)
    return "\n".join([_template().substitute(function=function), *backports])


def _instance(root: "Node", type_name: str) -> str:
    """From a constructor that takes nothing, since the zero value may hold a nil map."""
    for name, node in functions(root):
        result = ", ".join(results_of(node))
        is_plain = node.type == "function_declaration" and not parameters_of(node)
        if is_plain and result.lstrip("*") == type_name:
            return f"[]{result}{{{name}()}}[0]"  # an item has an address, which a result has not
    return f"new({type_name})"


@cache
def _template() -> Template:
    return Template((HARNESS / "main.go.in").read_text(encoding="utf-8"))


@cache
def _backports() -> dict[str, str]:
    source = (HARNESS / "backports" / "builtins.go").read_text(encoding="utf-8")
    nodes = GoAdapter().parse(source).root_node.named_children
    declarations = (node for node in nodes if node.type.endswith("_declaration"))
    return {_first_name(node): syntax.text(node) for node in declarations}


def _first_name(node: "Node") -> str:
    return next(syntax.text(part) for part in syntax.walk(node) if part.type.endswith("identifier"))


def _type_arguments(function: "Node", call: Call) -> str:
    """A generic function has no value until its type parameters are filled from the test's."""
    variables = parameters_of(function, "type_parameters")
    if not variables:
        return ""
    bound: dict[str, Type] = {}
    given = (parse_type(spelling, DIALECT) for spelling in call.parameter_types or ())
    for parameter, type_ in zip(parameters_of(function), given, strict=False):
        _bind(str(parameter.type), type_, bound)
    for variable in variables:  # [S ~[]E, E any]
        if variable.name in bound:
            _bind(str(variable.type).lstrip("~"), bound[variable.name], bound)
    return f"[{', '.join(_spelled(bound.get(v.name, Type(Kind.INT))) for v in variables)}]"


def _bind(spelling: str, given: Type, bound: dict[str, Type]) -> None:
    """Match a spelling with a type, part by part, and note what each name stands for."""
    spelling = spelling.replace("...", "[]").lstrip("* ")
    given = given.items[0] if given.kind is Kind.OPTIONAL else given
    inside, _, rest = spelling.removeprefix("map").partition("]")
    if not rest:
        bound.setdefault(spelling, given)
    elif given.items:
        parts = (inside[1:], rest) if spelling.startswith("map[") else (rest,)
        for part, item in zip(parts, given.items, strict=False):
            _bind(part, item, bound)
    else:
        _bind(rest, given, bound)


def _spelled(given: Type) -> str:
    items = list(map(_spelled, given.items))
    match given.kind:
        case Kind.INT:
            width = "" if given.bits in (None, 64) else given.bits
            return f"{'' if given.signed else 'u'}int{width}"
        case Kind.FLOAT:
            return f"float{given.bits}"
        case Kind.LIST:
            return f"[{given.length or ''}]{items[0]}"
        case Kind.MAP:
            return f"map[{items[0]}]{items[1]}"
    return _SPELLINGS.get(given.kind, "any")
