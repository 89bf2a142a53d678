"""Go's types, and the functions that a program declares."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from eiplgrader.languages import syntax
from eiplgrader.languages.adapter import LanguageConfig, StandardAdapter
from eiplgrader.languages.syntax import Parameter, Signature
from eiplgrader.values import types
from eiplgrader.values.data import Value
from eiplgrader.values.spellings import Dialect
from eiplgrader.values.types import Kind, Type

if TYPE_CHECKING:
    from tree_sitter import Node

_KEYWORDS = """
    _ break case chan const continue default defer else fallthrough for func go goto if import init
    interface map package range return select struct switch type var
"""
_LAST_BYTE, _LAST_RUNE = 0xFF, 0x10FFFF
_BYTE = types.integer(8, signed=False)


def _map_of(key: Type = types.ANY, item: Type = types.ANY) -> Type:
    return types.set_of(key) if item == types.NULL else types.map_of(key, item)


def usual_form(value: Value, declared: Type) -> Value:
    """Go makes no difference between 'a' and 97, nor we between nil and an empty collection."""
    if value is None and declared.kind in (Kind.LIST, Kind.SET, Kind.MAP):
        return {} if declared.kind is Kind.MAP else []
    if declared.kind is Kind.CHAR and type(value) is int and 0 <= value <= _LAST_RUNE:
        return chr(value)
    if isinstance(value, str):
        if declared == _BYTE and len(value) == 1 and ord(value) <= _LAST_BYTE:
            return ord(value)
        if declared.kind is Kind.LIST and declared.items[0] == _BYTE:
            return list(value.encode(errors="surrogatepass"))
    return value


DIALECT = Dialect(
    names={
        **{f"int{bits}": types.integer(bits) for bits in (8, 16, 32, 64)},
        **{f"uint{bits}": types.integer(bits, signed=False) for bits in (8, 16, 32, 64)},
        "int": types.integer(64),
        "uint": types.integer(64, signed=False),
        "byte": _BYTE,
        "rune": types.CHAR,
        "float32": types.FLOAT32,
        "float64": types.FLOAT64,
        "Int": types.INT,  # of math/big
    },
    generics={"map": _map_of},
    ignored_words=frozenset({"error"}),  # (int, error) stands for its value
    usual_form=usual_form,
)


class GoAdapter(StandardAdapter):
    grammar = "tree_sitter_go"
    config = LanguageConfig(
        name="go",
        display_name="Go",
        file_extensions=(".go",),
        compile_command=("go",),
        aliases=("golang",),
        dialect=DIALECT,
        keywords=frozenset(_KEYWORDS.split()),
        prompt_notes="Write for Go 1.19, with the standard library alone.",
        self_test="func foo(a int, b int) int {\n\treturn a + b\n}\n",
        install_hint="Install Go, 1.19 or newer, such as Debian's golang-go.",
    )

    def signatures(self, root: "Node") -> Iterator[Signature]:
        for name, function in functions(root):
            head = syntax.head_text(function, function.child_by_field_name("body"))
            if function.type == "func_literal":
                head = f"func {name}{head.removeprefix('func')}"
            values = [spelling for spelling in results_of(function) if spelling != "error"]
            returns = f"({', '.join(values)})" if len(values) > 1 else (*values, "void")[0]
            yield Signature(name, parameters_of(function), returns, head)

    def is_pragma(self, comment: str) -> bool:
        return comment.startswith(("//go:", "//line ", "/*line ", "// +build "))


def functions(root: "Node") -> Iterator[tuple[str, "Node"]]:
    """By name: functions, variables that hold one, and then methods."""
    closed = ("block", "parameter_list", "type_declaration", "var_spec")
    nodes = list(syntax.walk(root, lambda node: node.type not in closed))
    for node in sorted(nodes, key=lambda node: node.type == "method_declaration"):
        if node.type in ("function_declaration", "method_declaration"):
            yield syntax.field_text(node, "name"), node
        elif node.type == "var_spec" and (values := node.child_by_field_name("value")):
            names = node.children_by_field_name("name")
            for name, value in zip(names, values.named_children, strict=False):
                if value.type == "func_literal":
                    yield syntax.text(name), value


def parameters_of(function: "Node", field: str = "parameters") -> tuple[Parameter, ...]:
    listed = function.child_by_field_name(field)
    found: list[Parameter] = []
    for node in listed.named_children if listed else ():
        if spelling := syntax.field_text(node, "type"):
            dots = "..." * (node.type == "variadic_parameter_declaration")
            names = [syntax.text(name) for name in node.children_by_field_name("name")]
            found += [Parameter(name, dots + spelling) for name in names or ["_"]]
    return tuple(found)


def results_of(function: "Node") -> list[str]:
    result = function.child_by_field_name("result")
    if result and result.type != "parameter_list":
        return [syntax.text(result)]
    return [str(parameter.type) for parameter in parameters_of(function, "result")]
