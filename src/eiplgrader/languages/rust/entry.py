"""The call to a program's function. Inference types its arguments, unless they are generic."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache
from itertools import product
from pathlib import Path
from string import Template
from typing import TYPE_CHECKING

from eiplgrader.languages import syntax
from eiplgrader.languages.rust.adapter import (
    DIALECT,
    iterated,
    parameters_of,
    type_of,
    type_variables,
)
from eiplgrader.languages.rust.program import Program
from eiplgrader.values import types
from eiplgrader.values.cases import Call
from eiplgrader.values.spellings import parse_type
from eiplgrader.values.types import Kind, Type

if TYPE_CHECKING:
    from tree_sitter import Node

# What a type variable becomes where the test says only "int" or "string", in the order tried.
# The last is for an empty list, whose items are only guessed to be integers.
_CHOICES = (
    ("i64", "String"),
    ("i32", "&str"),
    *((n, "String") for n in ("f64", "usize", "String")),
)
_CONTAINERS = {
    Kind.LIST: "Vec",
    Kind.OPTIONAL: "Option",
    Kind.SET: "::std::collections::HashSet",
    Kind.MAP: "::std::collections::HashMap",
}
_WRAPPERS = ("Box", "Rc", "Arc", "Result")


@cache
def _template() -> Template:
    return Template((Path(__file__).parent / "harness/entry.rs.in").read_text("utf-8"))


def entries(program: Program, call: Call) -> Iterator[str]:
    """The texts of entry.rs to try, until one satisfies the function's trait bounds."""
    tried = set()
    for hide_error, choice in product((False, True), _CHOICES):
        if (entry := _entry(program, call, *choice, hide_error)) not in tried:
            tried.add(entry)
            yield entry


def _entry(program: Program, call: Call, integer: str, string: str, hide_error: bool) -> str:
    """`hide_error` is for a Result whose error type lacks Debug, and so cannot be shown."""
    names = [f"eiplgrader_{index}" for index in range(len(call.arguments))]
    spelt, returns, passed, changed = ["_"] * len(names), "_", names.copy(), ""
    before, after = "", ""
    if function := program.function:
        written = list(map(type_of, parameters_of(function)))
        result = function.child_by_field_name("return_type")
        generics = _Generics(function, integer, string)
        for node, spelling in zip(written, call.parameter_types or (), strict=False):
            generics.bind(node, parse_type(spelling, DIALECT))
        spelt = [*map(generics.spelling, written), *spelt]
        if "async" in syntax.head_text(function, function.child_by_field_name("name")).split():
            before, after = "::eiplgrader::finish(", ")"
        if result and any(map(iterated, _outer_types(result))):
            after += ".into_iter().collect::<Vec<_>>()"
        elif result and hide_error and syntax.field_text(result, "type").endswith("Result"):
            after += ".map_err(|_| ..)"
        elif result:
            generics.bind(result, parse_type(call.expected_type or "any", DIALECT), late=True)
            returns = generics.spelling(result)
        lent = written and any(child.type == "mutable_specifier" for child in written[0].children)
        if lent and call.wants_argument:
            spelt[0] = "&mut _" if spelt[0] == "_" else spelt[0]
            passed[0], changed = f"&mut *{names[0]}", f"eiplgrader_call.changed({names[0]});"
    return _template().substitute(
        arguments=" ".join(
            f"let {name}: {spelt[index]} = eiplgrader_call.argument({index});"
            for index, name in enumerate(names)
        ),
        returns=returns,
        call=f"{before}{program.callee}({', '.join(passed)}){after}",
        changed=changed,
    )


def _outer_types(written: "Node") -> "Iterator[Node]":
    """A type, and what it holds if it is a Box."""
    yield written
    if written.type == "generic_type" and syntax.field_text(written, "type") == "Box":
        yield from _parts(written)


def _is_wrapper(written: "Node", tested: Type) -> bool:
    """Whether the test's type describes what this one holds."""
    name = syntax.field_text(written, "type")
    unmentioned_option = name == "Option" and tested.kind is not Kind.OPTIONAL
    return written.type == "reference_type" or name in _WRAPPERS or unmentioned_option


def _parts(written: "Node") -> "list[Node]":
    if written.type == "array_type":
        return written.named_children[:1]
    holder = written.child_by_field_name("type_arguments") or written
    return [n for n in holder.named_children if n.type not in ("lifetime", "mutable_specifier")]


@dataclass
class _Generics:
    """The test's type for each type variable and each `impl Trait` of a function."""

    function: "Node"
    integer: str
    string: str
    bound: dict[str, Type] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self._variables = type_variables(self.function)

    def bind(self, written: "Node", tested: Type, late: bool = False) -> None:
        """`late` binds only what the arguments have left open."""
        name, parts = syntax.text(written), _parts(written)
        if name in self._variables or (written.type == "abstract_type" and not late):
            if name not in self.bound or (tested.kind is Kind.FLOAT and not late):
                self.bound[name] = tested
                for bounds in self._bounds(written):
                    for binding in syntax.walk(bounds):
                        if binding.type == "type_binding" and tested.items:
                            self.bind(type_of(binding), tested.items[0], late)
        elif _is_wrapper(written, tested):
            self.bind(parts[0], tested, late)
        elif written.type in ("generic_type", "array_type", "tuple_type"):
            length = syntax.field_text(written, "length")
            if length in self._variables and tested.length is not None:
                self.bound[length] = tested
            items = tested.items or (types.CHAR,) * (tested.kind is Kind.STRING)
            for part, item in zip(parts, items, strict=False):
                self.bind(part, item, late)

    def spelling(self, written: "Node") -> str:
        """The type with its variables filled in, and `_` for all that needs no help."""
        name = syntax.text(written)
        if name in self.bound:
            tested = self.bound[name]
            words = {
                syntax.text(n) for bounds in self._bounds(written) for n in syntax.walk(bounds)
            }
            if tested.kind is Kind.LIST and any(
                w.endswith("Iterator") for w in words - {"IntoIterator"}
            ):
                return f"::std::vec::IntoIter<{self._concrete(tested.items[0])}>"
            return self._concrete(tested)
        if written.type == "abstract_type" or not any(
            syntax.text(node) in self.bound for node in syntax.walk(written)
        ):
            return "_"
        start = written.start_byte
        edits = [(n, self.spelling(n)) for n in _parts(written)]
        if (length := written.child_by_field_name("length")) and syntax.text(length) in self.bound:
            edits.append((length, str(self.bound[syntax.text(length)].length)))
        holder = written.child_by_field_name("type_arguments") or written
        edits += [(n, "'_") for n in holder.named_children if n.type == "lifetime"]
        if written.type not in ("reference_type", "generic_type", "array_type", "tuple_type"):
            return "_"
        return syntax.edit(name, [(n.start_byte - start, n.end_byte - start, t) for n, t in edits])

    def _bounds(self, written: "Node") -> "Iterator[Node]":
        if written.type == "abstract_type":
            yield written
        body = self.function.child_by_field_name("body")
        for node in syntax.walk(self.function, lambda node: node != body):
            name = syntax.field_text(node, "name") or syntax.field_text(node, "left")
            if name == syntax.text(written) and (bounds := node.child_by_field_name("bounds")):
                yield bounds

    def _concrete(self, tested: Type) -> str:
        items = "".join(f"{self._concrete(item)}," for item in tested.items)
        match tested.kind:
            case kind if kind in _CONTAINERS:
                return f"{_CONTAINERS[kind]}<{items}>"
            case Kind.TUPLE | Kind.NULL:
                return f"({items})"
            case Kind.INT if tested.bits and self.integer == "i64":
                return f"{'i' if tested.signed else 'u'}{tested.bits}"
            case Kind.FLOAT:
                return f"f{tested.bits}"
            case Kind.BOOL | Kind.CHAR:
                return str(tested)
            case Kind.STRING:
                return self.string
        return self.integer
