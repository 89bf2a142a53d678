"""Making a script safe to load: example calls go, and what the function does not need may fail."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING

from eiplgrader.languages import syntax
from eiplgrader.languages.javascript import trees
from eiplgrader.languages.javascript.modules import Edit, as_script, rewrite

if TYPE_CHECKING:
    from tree_sitter import Node

_DEFINITIONS = trees.FUNCTION_DECLARATIONS | {"class_declaration"}
_BINDING_FIELDS = {
    **dict.fromkeys(trees.FUNCTIONS, ("name", "parameter", "parameters")),
    **dict.fromkeys(("variable_declarator", "class_declaration", "class"), ("name",)),
    "for_in_statement": ("left",),
    "catch_clause": ("parameter",),
}
_DECLARING = frozenset({"const", "let", "var", "function", "*", "class", "enum"})
_FORGOTTEN_MODULES = frozenset({"assert", "crypto", "fs", "os", "path", "readline", "util"})


@dataclass(frozen=True)
class Script:
    source: str  # with every line where it was
    variables: tuple[str, ...]  # of the top level: the function is one, or is held by one
    forgotten_modules: tuple[str, ...]


@dataclass(frozen=True)
class _Statement:
    node: "Node"
    variables: frozenset[str]  # those that it declares at the top level
    provides: frozenset[str]  # those, and the functions that it defines anywhere
    uses: frozenset[str]


def without_broken_examples(code: str, root: "Node", function_name: str) -> str:
    """Cut off what follows a whole function, from the first statement that does not parse.

    Not where that might be a part of the function, or declare something that is used above it.
    """
    nodes = trees.parts(root)
    count = next((index for index, node in enumerate(nodes) if node.has_error), len(nodes))
    head, tail = nodes[:count], nodes[count:]
    if not tail or any(node.start_point.column for node in nodes[: count + 1]):
        return code
    sound = [_read(node) for node in head]
    used = {function_name}.union(*(statement.uses for statement in sound))
    words = [syntax.text(n) for node in tail for n in syntax.walk(node) if not n.child_count]
    if (
        any(function_name in statement.provides for statement in sound)
        and function_name in words
        and "return" not in words
        and not any(
            name in used and (before in _DECLARING or after == "=")
            for before, name, after in zip(["", *words], words, [*words[1:], ""], strict=False)
        )
    ):
        return syntax.edit(code, [(tail[0].start_byte, root.end_byte, "")])
    return code


def prepare_script(code: str, function_name: str) -> Script:
    code, root = as_script(code.removeprefix("\ufeff"))
    statements = [_read(node) for node in trees.parts(root)]
    variables = {name for statement in statements for name in statement.variables}
    used = {name for statement in statements for name in statement.uses}
    # What a broken tree calls a statement may be half of the function, so Node sees it all.
    if not root.has_error and not all(s.node.type in _DEFINITIONS for s in statements):
        code = syntax.edit(code, _edits(root, statements, variables, function_name))
    forgotten = used & _FORGOTTEN_MODULES - variables
    return Script(code, tuple(sorted(variables)), tuple(sorted(forgotten)))


def _read(statement: "Node") -> _Statement:
    mentioned, local, functions = set(), set[str](), set()
    for node in syntax.walk(statement):
        kind = node.type
        if kind in ("identifier", "shorthand_property_identifier"):
            mentioned.add(syntax.text(node))
        elif kind in _BINDING_FIELDS:
            for field in _BINDING_FIELDS[kind]:
                local.update(trees.bound_names(node.child_by_field_name(field)))
            if kind in trees.FUNCTIONS:
                functions.add(trees.name_of(node))
    declared = [statement] if statement.type in _DEFINITIONS else []
    if statement.type in trees.VARIABLE_DECLARATIONS:
        declared = trees.parts(statement)
    variables = frozenset(
        name for node in declared for name in trees.bound_names(node.child_by_field_name("name"))
    )
    return _Statement(statement, variables, variables | functions, frozenset(mentioned - local))


def _edits(
    root: "Node", statements: list[_Statement], variables: set[str], function_name: str
) -> Iterator[Edit]:
    needed = {function_name}
    while more := {n for s in statements if s.provides & needed for n in s.uses} - needed:
        needed |= more
    calls = [(name, _called(node, variables)) for name, node in trees.definitions(root)]
    defined = {name for name, _ in calls}
    own = defined | needed & variables
    callers = {function_name} | {"prompt"} - defined
    while more := {name for name, called in calls if called & callers} - callers:
        callers |= more

    for statement in statements:
        node = statement.node
        first = next(iter(trees.parts(node)), node)
        is_directive = node.type == "expression_statement" and first.type == "string"
        if node.type in _DEFINITIONS or is_directive or statement.variables & needed:
            continue
        assigned = trees.last_name(first.child_by_field_name("left"))
        # Where it fills what the function needs, its inner functions run only later.
        fills = assigned == function_name or _receiver(first) in needed & variables
        called = _called(node, variables, inner=not (fills or _is_function(node)))
        waits = _has(node, "await_expression") and not statement.uses & own
        is_example = (called & callers or waits) and not statement.provides & needed
        # CommonJS lets a module return early, which would hide its variables.
        if is_example or _has(node, "return_statement"):
            yield rewrite(node, ";")  # an example may hang, or change the function's state
            continue
        # `var` outlives the block around it, and may be declared twice.
        keyword = node.child_by_field_name("kind") if statement.variables else None
        first_token = next(n for n in syntax.walk(node) if not n.child_count)
        yield rewrite(first_token, "try{" + ("var" if keyword else syntax.text(first_token)))
        yield _end_of(node), _end_of(node), "}catch{}"


def _has(statement: "Node", kind: str) -> bool:
    return any(node.type == kind for node in trees.outside_functions(statement))


def _receiver(expression: "Node") -> str:
    """`table` of `table.set(key, value)`."""
    callee = expression.child_by_field_name("function")
    return syntax.field_text(callee, "object") if callee else ""


def _is_function(statement: "Node") -> bool:
    """Whether it only gives functions their names, and so runs none of them."""
    fields = ("value", "right")
    return all(
        any(
            (value := part.child_by_field_name(f)) and value.type in trees.FUNCTIONS for f in fields
        )
        for part in trees.parts(statement)
    )


def _called(node: "Node", variables: set[str], inner: bool = True) -> set[str]:
    called = set()
    for call in syntax.walk(node) if inner else trees.outside_functions(node):
        if call.type == "call_expression" and (callee := call.child_by_field_name("function")):
            name = trees.last_name(callee)
            # `seen.add(1)` is no call of a top-level function `add`.
            if callee.type == "identifier" or name not in variables:
                called.add(name)
    return called


def _end_of(node: "Node") -> int:
    """Where a statement has no semicolon, its node may take in the comment after it."""
    while code := [child for child in node.children if not syntax.is_comment(child)]:
        node = code[-1]
    return node.end_byte
