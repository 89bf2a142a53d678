"""Turning an ES module into a plain script, with every line where it was."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from eiplgrader.languages import syntax
from eiplgrader.languages.javascript import trees

if TYPE_CHECKING:
    from tree_sitter import Node

Edit = tuple[int, int, str]

_STATEMENTS = frozenset({"import_statement", "export_statement", "hash_bang_line"})


def module_edits(root: "Node") -> Iterator[Edit]:
    """The names that start with `$` are the harness's."""
    for statement in root.children:
        if statement.type not in _STATEMENTS or statement.has_error:
            continue
        kept = statement.child_by_field_name("declaration")
        if value := statement.child_by_field_name("value"):
            yield rewrite(statement, ";$module.exports.default = ", before=value)
        elif statement.type == "import_statement":
            yield rewrite(statement, "".join(_imports(statement)))
        else:
            yield rewrite(statement, ";" if kept else "".join(_exports(statement)), before=kept)
    if b"import" in (root.text or b""):
        for node in syntax.walk(root, lambda node: node.type != "import_statement"):
            if node.type == "import" and node.is_named:
                yield rewrite(node, "$import")
            elif node.type == "meta_property" and syntax.text(node).startswith("import"):
                yield rewrite(node, "$meta")


def rewrite(node: "Node", replacement: str, before: "Node | None" = None) -> Edit:
    """Replace a node, or its part before a child, and keep its line breaks."""
    end = before.start_byte if before else node.end_byte
    breaks = (node.text or b"").count(b"\n", 0, end - node.start_byte)
    return node.start_byte, end, replacement + "\n" * breaks


def _renamings(statement: "Node") -> Iterator[tuple[str, str]]:
    for node in syntax.walk(statement):
        if node.type in ("import_specifier", "export_specifier"):
            name = syntax.field_text(node, "name")
            yield name, syntax.field_text(node, "alias") or name


def _imports(statement: "Node") -> Iterator[str]:
    # One declaration for each name, so that a name which is never used may fail alone.
    module = f"$require({syntax.field_text(statement, 'source')})"
    yield ";"
    for node in syntax.walk(statement, lambda node: node.type != "named_imports"):
        if node.type == "identifier":
            yield f"var {syntax.text(node)} = {module};"
    for name, alias in _renamings(statement):
        yield (
            f"var {alias} = {module};"
            if name == "default"
            else f"var {{{name}: {alias}}} = {module};"
        )


def _exports(statement: "Node") -> Iterator[str]:
    yield ";"
    if not statement.child_by_field_name("source"):
        for name, alias in _renamings(statement):
            yield f"Object.assign($module.exports, {{{alias}: {name}}});"


def as_script(code: str) -> "tuple[str, Node]":
    root = syntax.parse(trees.JAVASCRIPT, code).root_node
    if edits := list(module_edits(root)):
        code = syntax.edit(code, edits)
        root = syntax.parse(trees.JAVASCRIPT, code).root_node
    return code, root
