"""Reading functions and names from a parse tree of JavaScript or TypeScript."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING

from eiplgrader.languages import syntax

if TYPE_CHECKING:
    from tree_sitter import Node

JAVASCRIPT = "tree_sitter_javascript"
TYPESCRIPT = "tree_sitter_typescript:language_typescript"

FUNCTION_DECLARATIONS = frozenset({"function_declaration", "generator_function_declaration"})
VARIABLE_DECLARATIONS = frozenset({"lexical_declaration", "variable_declaration"})
_NAMED_FUNCTIONS = FUNCTION_DECLARATIONS | {"method_definition"}
FUNCTIONS = _NAMED_FUNCTIONS | {"function_expression", "generator_function", "arrow_function"}

_WRAPPERS = frozenset({"parenthesized_expression", "as_expression", "satisfies_expression"})
# The field that names the function, in each thing that can hold one.
_NAME_FIELDS = {
    "variable_declarator": "name",
    "assignment_expression": "left",
    "pair": "key",
    "field_definition": "property",
    "public_field_definition": "name",
}


@dataclass(frozen=True)
class FormalParameter:
    pattern: "Node"  # a name, a destructuring or a rest
    type: "Node | None"
    optional: bool


def parts(node: "Node | None") -> "list[Node]":
    return [child for child in node.named_children if not syntax.is_comment(child)] if node else []


def annotation(node: "Node", field: str = "type") -> "Node | None":
    return next(iter(parts(node.child_by_field_name(field))), None)


def outside_functions(root: "Node") -> "Iterator[Node]":
    return syntax.walk(root, lambda node: node.type not in FUNCTIONS)


def definitions(root: "Node") -> "Iterator[tuple[str, Node]]":
    """Each function that has a name, be it declared, assigned, or a member of something."""
    for node in outside_functions(root):
        if node.type in FUNCTIONS and (name := name_of(node)):
            yield name, node


def name_of(function: "Node") -> str:
    holder = function.parent
    while holder and holder.type in _WRAPPERS:
        holder = holder.parent
    if function.type in _NAMED_FUNCTIONS or not holder or holder.type not in _NAME_FIELDS:
        return syntax.field_text(function, "name")
    target = holder.child_by_field_name(_NAME_FIELDS[holder.type])
    if syntax.text(target) == "module.exports":
        return syntax.field_text(function, "name")
    return last_name(target).strip("'\"")


def last_name(node: "Node | None") -> str:
    """`c` of `a.b.c`, or of `c`."""
    return syntax.text(node and (node.child_by_field_name("property") or node))


def parameters(function: "Node") -> list[FormalParameter]:
    lone = function.child_by_field_name("parameter")
    found = []
    for node in [lone] if lone else parts(function.child_by_field_name("parameters")):
        pattern = node.child_by_field_name("pattern") or node.child_by_field_name("left") or node
        optional = node.type in ("assignment_pattern", "optional_parameter")
        if pattern.type != "this":
            has_default = node.child_by_field_name("value") is not None
            found.append(FormalParameter(pattern, annotation(node), optional or has_default))
    return found


def bound_names(pattern: "Node | None") -> Iterator[str]:
    """The variables that a name, a destructuring or a list of parameters brings in."""
    pending = [pattern] if pattern else []
    while pending:
        node = pending.pop()
        if node.type in ("identifier", "shorthand_property_identifier_pattern"):
            yield syntax.text(node)
        only = node.child_by_field_name("left") or node.child_by_field_name("value")
        pending += [only] if only else node.named_children
