"""Edits that forgive a model's habits. Each leaves every line where it was."""

from collections.abc import Collection, Iterator
from typing import TYPE_CHECKING

from eiplgrader.languages import syntax
from eiplgrader.languages.cfamily.declarations import (
    NAMES,
    Function,
    file_items,
    name_of,
    without_template,
)

if TYPE_CHECKING:
    from tree_sitter import Node

Edit = tuple[int, int, str]
_WORDS = (*NAMES, "field_identifier")


def words_in(node: "Node") -> set[str]:
    return {syntax.text(found) for found in syntax.walk(node) if found.type in _WORDS}


def without_demo(root: "Node", function_name: str) -> Iterator[Edit]:
    """Drop `main`, and example calls at the top level."""
    kept, examples = [], []
    for item in file_items(root):
        name = syntax.text(name_of(item))
        if item.type == "function_declarator" and name == "main" != function_name:
            # It is too broken to be parsed, so where it ends is unknown.
            yield (item.prev_sibling or item).start_byte, root.end_byte, ""
            break
        is_main = item.type == "function_definition" and name == "main" != function_name
        is_statement = item.type.endswith(("_statement", "static_assert_declaration"))
        if is_main or (is_statement and function_name in words_in(item)):
            yield syntax.blank(item)
        elif item.type == "declaration" and name != function_name and _calls(item, function_name):
            examples.append(item)
        else:
            kept.append(item)
    for example in examples:
        declared = example.children_by_field_name("declarator")
        if len(declared) == 1 and not _is_used(syntax.text(name_of(example)), kept + examples):
            yield syntax.blank(example)


def without_includes(root: "Node", headers: Collection[str]) -> Iterator[Edit]:
    for item in file_items(root):
        if item.type == "preproc_include" and syntax.field_text(item, "path")[1:-1] in headers:
            yield syntax.blank(item)


def prototypes(root: "Node") -> Iterator[Edit]:
    """Declare a helper ahead of an earlier function that uses it."""
    items = {item: without_template(item) for item in file_items(root)}
    if sum(inner.type == "function_definition" for inner in items.values()) < 2:
        return
    declared: set[str] = set()
    first_user: dict[str, Node] = {}
    for item, inner in items.items():
        name, body = syntax.text(name_of(inner)), inner.child_by_field_name("body")
        body = body if inner.type == "function_definition" else None
        if body and name in first_user and name not in declared and _can_be_declared(inner, body):
            start = first_user[name].start_byte
            yield start, start, f"{syntax.head_text(item, body)}; "
        declared.add(name)
        if body:
            first_user = dict.fromkeys(words_in(body), item) | first_user


def missing_return_trap(function: Function) -> Iterator[Edit]:
    """Reaching the end without `return` would give whatever a register happened to hold."""
    body, words = function.body, set(function.returns.replace("(", " ").split())
    is_plain = body and body.type == "compound_statement" and not body.children[-1].is_missing
    if body and is_plain and words and not words & {"void", "auto", "decltype"}:
        yield body.end_byte - 1, body.end_byte - 1, "eiplgrader_no_return();"


def _calls(node: "Node", name: str) -> bool:
    nodes = syntax.walk(node, lambda inner: inner.type != "lambda_expression")
    return any(inner.type == "call_expression" and name in words_in(inner) for inner in nodes)


def _is_used(variable: str, items: "list[Node]") -> bool:
    """Whether an item other than its declaration uses it, and has no local of that name."""
    for item in items:
        nodes = list(syntax.walk(item))
        local = (syntax.text(name_of(node)) for node in nodes if node.type.endswith("declaration"))
        if variable in words_in(item) and variable not in local:
            return True
    return False


def _can_be_declared(definition: "Node", body: "Node") -> bool:
    head = syntax.walk(definition, lambda node: node != body)
    unrepeatable = ("optional_parameter_declaration", "auto")
    name = name_of(definition)
    is_free = name is not None and name.type == "identifier"
    return is_free and not any(node.type in unrepeatable for node in head)
