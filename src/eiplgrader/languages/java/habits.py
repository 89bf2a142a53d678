"""Making a compilation unit of what a model writes, with every line kept in its place."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import takewhile
from typing import TYPE_CHECKING

from eiplgrader.languages import syntax
from eiplgrader.languages.java.adapter import methods
from eiplgrader.languages.java.toolchain import StandardNames

if TYPE_CHECKING:
    from tree_sitter import Node

_CLASSES = frozenset(
    f"{kind}_declaration" for kind in ("class", "interface", "enum", "record", "annotation_type")
)
_VARIABLE = "local_variable_declaration"  # as the grammar calls a field outside any class
_NAMES = ("identifier", "type_identifier")
_NOT_AT_TOP_LEVEL = frozenset({"static", "private", "protected"})
_JDK_PREFIXES = ("java.", "javax.")
_TEST_MARKS = ("@Test", "@ParameterizedTest", "@Before", "@After")
_STATIC_HOMES = ("java.lang.Math", "java.util.stream.Collectors")
_JVM_SETTINGS = frozenset({"setProperty", "setDefault", "setOut", "setErr", "setIn", "Thread"})


@dataclass(frozen=True)
class Unit:
    source: str
    base_module_only: bool  # which is much quicker to compile against
    may_change_jvm: bool  # in ways that a new class loader does not undo


def compilation_unit(code: str, root: "Node", function: str, standard: StandardNames) -> Unit:
    imports = [node for node in root.children if node.type == "import_declaration"]
    dropped = _demonstration(root, function)
    dropped += [node for node in root.children if node.type == "package_declaration"]
    skipped = {*imports, *dropped}
    nodes = [n for n in syntax.walk(root, lambda n: n not in skipped) if n not in skipped]
    used = {syntax.text(node) for node in nodes if node.type in _NAMES}
    declared = {syntax.field_text(node, "name") for node in nodes if node.type in _CLASSES}

    body = [n for n in root.named_children if n not in skipped and not syntax.is_comment(n)]
    start = body[0].start_byte if body else root.end_byte
    kept = [node for node in imports if _is_needed(node, used - declared)]
    late = [node for node in kept if node.start_byte > start]
    imported = {_path(node).rpartition(".")[2] for node in kept}
    missing = (used - declared - imported).intersection(standard.classes)
    head = "".join(f"import {standard.classes[name]}; " for name in sorted(missing))
    if _calls_what_it_lacks(nodes) and not any(n.children[1].type == "static" for n in kept):
        head += "".join(f"import static {home}.*; " for home in _STATIC_HOMES)
    head += "".join(f"{syntax.head_text(node, None)} " for node in late)

    edits = [syntax.blank(node) for node in (skipped - {*kept}) | {*late}]
    named = [node for node in methods(root) if syntax.field_text(node, "name") == function]
    if all(map(_needs_constructor_arguments, named)):  # it compiles only if they need no object
        edits += [(node.start_byte, node.start_byte, "static ") for node in named]
    tail = ""
    if not all(map(_stands_alone, body)):
        wrapper = next(n for n in ("Solution", "Main", "Solution$") if n not in declared)
        head, tail = f"{head}class {wrapper} {{ ", " }" if code.endswith("\n") else "\n}"
        for node in body:
            if node.type == "class_declaration" and "static" not in _modifiers(node):
                if node == body[0]:
                    head += "static "
                else:
                    edits.append((node.start_byte, node.start_byte, "static "))
    source = syntax.edit(code, [(start, start, head), *edits]) + tail

    qualified = [_path(node) for node in kept]
    qualified += (syntax.text(node) for node in nodes if _starts_a_full_name(node))
    base_module_only = all(_package(name) in standard.base_packages for name in qualified)
    return Unit(source, base_module_only, not _JVM_SETTINGS.isdisjoint(used))


def _needs_constructor_arguments(method: "Node") -> bool:
    body = method.parent
    if body is None or body.parent is None or "static" in _modifiers(method):
        return False
    # A record has its own list of parameters, and any other class has none.
    constructors = [n for n in body.children if n.type == "constructor_declaration"]
    lists = (n.child_by_field_name("parameters") for n in constructors or [body.parent])
    return all(each and each.named_children for each in lists)


def _calls_what_it_lacks(nodes: list["Node"]) -> bool:
    """Such as `max(a, b)`."""
    declared = {syntax.field_text(n, "name") for n in nodes if n.type == "method_declaration"}
    calls = (n for n in nodes if n.type == "method_invocation")
    bare = (call for call in calls if not call.child_by_field_name("object"))
    return any(syntax.field_text(call, "name") not in declared for call in bare)


def _demonstration(root: "Node", function: str) -> list["Node"]:
    """Main methods, unit tests, and statements outside any method with their variables."""
    found = [node for node in methods(root) if _is_demonstration(node, function)]
    if found:
        found += _helpers_of(root, found, function)
    outside = [node for node in root.named_children if _is_statement(node)]
    variables = [node for node in root.named_children if _may_be_for_show(node, function)]
    if root.has_error and not any(_is_sound(node, function) for node in methods(root)):
        return found  # those may be the remains of a method that does not parse
    return found + outside + syntax.unreferenced(root, variables, found + outside, _variable_names)


def _helpers_of(root: "Node", shown: list["Node"], function: str) -> list["Node"]:
    """Static methods that call the function, and that nothing but `shown` calls."""

    def names(method: "Node") -> list[str]:
        return [syntax.field_text(method, "name")]

    static = (m for m in methods(root) if m not in shown and "static" in _modifiers(m))
    calling = (m for m in static if f"{function}(" in syntax.text(m) and names(m) != [function])
    return syntax.unreferenced(root, calling, shown, names)


def _may_be_for_show(node: "Node", function: str) -> bool:
    """A static or private variable is a field, whose initialiser may be there for its effect."""
    return node.type == _VARIABLE and (
        _NOT_AT_TOP_LEVEL.isdisjoint(_modifiers(node))
        or any(part.text == function.encode() for part in syntax.walk(node))
    )


def _is_sound(method: "Node", function: str) -> bool:
    return syntax.field_text(method, "name") == function and not method.has_error


def _is_demonstration(method: "Node", function: str) -> bool:
    name = syntax.field_text(method, "name")
    takes = syntax.field_text(method, "parameters")
    is_main = name == "main" and syntax.field_text(method, "type") == "void"
    is_main &= "String" in takes or takes == "()"
    is_test = any(mark.startswith(_TEST_MARKS) for mark in _modifiers(method))
    return name != function and (is_main or is_test)


def _is_statement(node: "Node") -> bool:
    if node.type == "block":
        return syntax.text(node.prev_sibling) != "static"
    return node.type.endswith("_statement") or node.type == "switch_expression"


def _variable_names(node: "Node") -> Iterator[str]:
    return (syntax.field_text(part, "name") for part in node.children_by_field_name("declarator"))


def _modifiers(node: "Node") -> set[str]:
    listed = (child for child in node.children if child.type == "modifiers")
    return {syntax.text(word) for modifiers in listed for word in modifiers.children}


def _stands_alone(node: "Node") -> bool:
    return node.type in _CLASSES and _NOT_AT_TOP_LEVEL.isdisjoint(_modifiers(node))


def _path(declaration: "Node") -> str:
    parts = (n for n in syntax.walk(declaration) if n.type in ("identifier", "asterisk"))
    return ".".join(map(syntax.text, parts))


def _is_needed(declaration: "Node", used: set[str]) -> bool:
    """An import of what is not installed, such as JUnit, does no harm until it is used."""
    path = _path(declaration)
    name = path.rpartition(".")[2]
    return path.startswith(_JDK_PREFIXES) if name == "*" else name in used


def _starts_a_full_name(node: "Node") -> bool:
    dotted = ("scoped_type_identifier", "field_access")
    outermost = node.type in dotted and node.parent is not None and node.parent.type not in dotted
    return outermost and syntax.text(node).startswith(_JDK_PREFIXES)


def _package(name: str) -> str:
    return ".".join(takewhile(str.islower, name.split(".")))
