"""A submitted program as a crate that exports one call, with its lines where they were."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from eiplgrader.languages import syntax
from eiplgrader.languages.rust.adapter import RustAdapter, items, parameters_of

if TYPE_CHECKING:
    from tree_sitter import Node

_OWN_CRATES = frozenset({"std", "core", "alloc", "crate", "self", "super"})
_STATEMENT_MACROS = frozenset({"println", "print", "eprintln", "dbg", "assert", "assert_eq"})
_STRICT = ("deny", "forbid", "no_std")
_PRELUDE = "use ::eiplgrader::prelude::*;"


class Program:
    def __init__(self, code: str, function_name: str) -> None:
        self._code = code = code.removeprefix("\ufeff")
        self._root = root = syntax.parse(RustAdapter.grammar, code).root_node
        self._name = function_name
        self._items = list(items(root))
        self._main = self._function("main") if function_name != "main" else None
        # A model may put the whole program inside its demo.
        demo = self._main.child_by_field_name("body") if self._main else None
        self._unwrapped = demo if demo and not self._function(function_name) else None
        if self._unwrapped:
            self._items += [item for n in self._unwrapped.named_children for item in items(n)]
        self.function = self._function(function_name)
        self._foreign = {node: crate for node in self._items if (crate := self._crate_of(node))}

    @property
    def missing_crates(self) -> list[str]:
        return list(self._foreign.values())

    @property
    def has_state(self) -> bool:
        """Whether a call could leave something behind for the next."""
        words = ("static", "extern", "set_var")
        if not any(word in self._code for word in words):
            return False
        nodes = syntax.walk(self._root, lambda node: node.type != "lifetime")
        return any(not node.child_count and syntax.text(node) in words for node in nodes)

    @property
    def callee(self) -> str:
        """An expression for the function, in a child of the module that holds it."""
        block = next((n for n in _ancestors(self.function) if n.type == "impl_item"), None)
        if block is None or self.function is None:
            return f"super::{self._name}"
        owner = _owner(block)
        listed = self.function.child_by_field_name("parameters")
        first = listed.named_child(0) if listed and listed.named_child_count else None
        if first is None or first.type != "self_parameter":
            return f"super::{owner}::{self._name}"
        return f"({self._instance(owner)}).{self._name}"

    def source(self, prelude: bool) -> str:
        """The function's module has a child in entry.rs, which sees private items."""
        imports = _PRELUDE * prelude
        child = 'include!("entry.rs");'
        if not self._declares("Solution") and "Solution" in map(_owner, self._blocks()):
            child += " struct Solution;"  # as on sites that declare it out of sight
        holder = next((n for n in _ancestors(self.function) if n.type == "mod_item"), None)
        edits = list(self._removals())
        for node in self._items:
            if node.type == "mod_item" and node.child_by_field_name("body"):
                edits.append(
                    (node.end_byte - 1, node.end_byte - 1, imports + child * (node == holder))
                )
        return f"{syntax.edit(self._code, edits)}\n{imports}{child * (holder is None)}"

    def _function(self, name: str) -> "Node | None":
        found = [
            node
            for node in self._items
            if node.type == "function_item" and syntax.field_text(node, "name") == name
        ]
        return min(found, key=lambda node: node.parent != self._root, default=None)

    def _declares(self, name: str) -> bool:
        return any(syntax.field_text(node, "name") == name for node in self._items)

    def _blocks(self) -> "list[Node]":
        return [node for node in self._items if node.type == "impl_item"]

    def _instance(self, owner: str) -> str:
        for node in self._items:
            if node.type == "function_item" and syntax.field_text(node, "name") == "new":
                blocks = (_owner(n) for n in _ancestors(node) if n.type == "impl_item")
                if owner in blocks and not parameters_of(node):
                    return f"super::{owner}::new()"
            elif node.type == "struct_item" and syntax.field_text(node, "name") == owner:
                fields = node.child_by_field_name("body")
                if not fields or not fields.named_child_count:
                    return f"super::{owner} {{}}"
        return f"super::{owner}::default()" if self._declares(owner) else f"super::{owner}"

    def _crate_of(self, node: "Node") -> str | None:
        """The crate that an item imports from, if it is not one that we have."""
        if node.type not in ("use_declaration", "extern_crate_declaration"):
            return None
        path = node.child_by_field_name("argument") or node.child_by_field_name("name") or node
        words = (part for part in syntax.walk(path) if part.is_named and not part.child_count)
        crate = syntax.text(next(words, None))
        if crate in _OWN_CRATES or not crate[:1].islower():
            return None
        if node.type == "use_declaration" and crate in self._local_modules():
            return None
        return crate

    def _local_modules(self) -> set[str]:
        """The program's own modules, and every word after the start of a path that it imports."""
        names = set()
        for node in self._items:
            if node.type == "mod_item":
                names.add(syntax.field_text(node, "name"))
            elif node.type == "use_declaration":
                words = [syntax.text(n) for n in syntax.walk(node) if n.type == "identifier"]
                names.update(set(words) - set(words[:1]))
        return names

    def _removals(self) -> Iterator[tuple[int, int, str]]:
        doomed = list(self._foreign)
        # After a stray brace, what looks like an example call may be the rest of a function.
        top = self._root.named_children
        statements = [] if any(node.is_error for node in top) else top
        if self._main and self._unwrapped:
            doomed += [n for n in self._main.children if n != self._unwrapped]
            doomed += [n for n in self._unwrapped.children if not n.is_named]
            doomed += _attributes(self._main)
            doomed += [n for n in self._unwrapped.named_children if not _is_item(n)]
        elif self._main and self._is_closed(self._main):
            doomed.append(self._main)
        doomed += [node for node in statements if not _is_item(node)]
        doomed += [
            node
            for node in self._root.named_children
            if node.type == "inner_attribute_item" and syntax.text(node)[3:].startswith(_STRICT)
        ]
        attributes = [found for node in doomed if node.is_named for found in _attributes(node)]
        return map(syntax.blank, {*doomed, *attributes})

    def _is_closed(self, function: "Node") -> bool:
        """Whether the parser found its end, and so has not taken other items to be part of it."""
        body = function.child_by_field_name("body")
        return bool(body and not body.children[-1].is_missing)


def _ancestors(node: "Node | None") -> "Iterator[Node]":
    while node and (node := node.parent):
        yield node


def _owner(block: "Node") -> str:
    return syntax.field_text(block, "type").partition("<")[0]


def _attributes(item: "Node") -> "Iterator[Node]":
    """Attributes and documentation, which may not be left with nothing after them."""
    before = item.prev_named_sibling
    while before and (before.type == "attribute_item" or syntax.is_comment(before)):
        yield before
        before = before.prev_named_sibling


def _is_item(node: "Node") -> bool:
    inner = node.named_child(0) if node.type == "expression_statement" else node
    if inner and inner.type == "macro_invocation":
        return syntax.field_text(inner, "macro") not in _STATEMENT_MACROS
    return not node.type.endswith(("expression", "expression_statement", "let_declaration"))
