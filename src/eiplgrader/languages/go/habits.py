"""Making a main package of what a model writes, with every line kept in its place."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING

from eiplgrader.languages import syntax
from eiplgrader.languages.go.toolchain import COMMON_PACKAGES

if TYPE_CHECKING:
    from tree_sitter import Node

SOURCE_FILE = "solution.go"
MAIN_RENAMED = "_own"  # as long as "main", so that nothing moves
_BY_NAME = {path.rpartition("/")[2]: path for path in COMMON_PACKAGES}
_STAND_INS = {f"golang.org/x/exp/{name}": name for name in ("slices", "constraints")}
_PACKAGES_WITH_STATE = frozenset({"os", "math/rand"})
_SPECS = ("var_spec", "const_spec", "type_spec", "type_alias", "function_declaration")


@dataclass(frozen=True)
class Import:
    name: str
    path: str


@dataclass(frozen=True)
class Program:
    imports: tuple[Import, ...]
    body: str  # without a package clause or imports
    lacking: frozenset[str]  # the names that it uses and does not declare at its top level
    has_state: bool

    @property
    def source(self) -> str:
        """One line for the package, one for each import, and then the body from line 1."""
        imports = "".join(f'import {each.name} "{each.path}"\n' for each in self.imports)
        return f"package main\n{imports}//line {SOURCE_FILE}:1:1\n{self.body}"


def read_program(code: str, root: "Node", function: str) -> Program:
    headers = [n for n in root.children if n.type in ("package_clause", "import_declaration")]
    dropped = {*headers, *_demonstration(root, function)}
    dropped |= {node for node in root.children if _is_left_over(node, dropped)}
    nodes = [n for n in syntax.walk(root, lambda n: n not in dropped) if n not in dropped]
    declarations = [node for node in root.named_children if node not in dropped]
    declared = {name for node in declarations for name in declared_names(node)}
    qualifiers = {_qualifier(node) for node in nodes} - declared

    imports = {name: _BY_NAME[name] for name in sorted(qualifiers & {*_BY_NAME})}
    unqualified = []
    for found in (found for header in headers for found in _imports(header)):
        if found.name == ".":
            unqualified.append(found)
        elif found.name in qualifiers:
            imports[found.name] = _STAND_INS.get(found.path, found.path)

    identifiers = [node for node in nodes if node.type == "identifier"]
    edits = list(map(syntax.blank, dropped))
    if "main" in declared:
        own = (node for node in identifiers if node.text == b"main")
        edits += [(node.start_byte, node.end_byte, MAIN_RENAMED) for node in own]
    return Program(
        imports=(*(Import(*pair) for pair in imports.items()), *unqualified),
        body=syntax.edit(code, edits),
        lacking=frozenset(map(syntax.text, identifiers)) - declared,
        has_state=any(_holds_state(node, function) for node in declarations)
        or not _PACKAGES_WITH_STATE.isdisjoint(imports.values()),
    )


def _holds_state(declaration: "Node", function: str) -> bool:
    if declaration.type == "method_declaration":  # its receiver is made once
        return syntax.field_text(declaration, "name") == function
    return declaration.type == "var_declaration"


def _demonstration(root: "Node", function: str) -> list["Node"]:
    """main, tests, and statements outside any function, with what only they use."""
    if root.has_error and not any(
        function in declared_names(node) and not node.has_error for node in root.named_children
    ):
        return [node for node in root.named_children if "main" in declared_names(node)]
    statements = [node for node in root.named_children if _is_statement(node)]
    candidates = [node for node in root.named_children if _may_be_for_show(node, function)]
    return statements + syntax.unreferenced(root, candidates, statements, declared_names)


def _is_left_over(node: "Node", dropped: set["Node"]) -> bool:
    if node.type == "comment":
        return syntax.text(node).startswith("//go:build")
    return node.type == ";" and node.prev_sibling in dropped


def _is_statement(node: "Node") -> bool:
    return node.type.endswith("_statement") or node.type in ("short_var_declaration", "block")


def _may_be_for_show(node: "Node", function: str) -> bool:
    names = list(declared_names(node))
    if function in names:
        return False
    if node.type == "function_declaration":
        shows = any(word.encode() in (node.text or b"") for word in (f"{function}(", "testing."))
        return names[0] == "main" or (shows and names[0] != "init")
    if node.type != "var_declaration":
        return False
    # `var ready = prepare()` is there for its effect.
    parts = list(syntax.walk(node))
    return any(part.text == function.encode() for part in parts) or not any(
        part.type == "call_expression" for part in parts
    )


def declared_names(declaration: "Node") -> Iterator[str]:
    if declaration.type != "method_declaration":
        for node in syntax.walk(declaration, lambda node: node.type not in _SPECS):
            if node.type in _SPECS:
                yield from map(syntax.text, node.children_by_field_name("name"))


def _qualifier(node: "Node") -> str:
    """The name before the dot, which may be that of a package."""
    field = {"selector_expression": "operand", "qualified_type": "package"}.get(node.type)
    before = node.child_by_field_name(field) if field else None
    return syntax.text(before) if before and not before.child_count else ""


def _imports(declaration: "Node") -> Iterator[Import]:
    for node in syntax.walk(declaration):
        if node.type == "import_spec":
            path = syntax.field_text(node, "path")[1:-1]
            name = path.removesuffix("/v2").rpartition("/")[2]
            yield Import(syntax.field_text(node, "name") or name, path)
