"""Parse trees, and what is read from or cut out of them in every language."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cache
from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from tree_sitter import Language, Node, Tree

_UNQUALIFIED_WORD = re.compile(r"(?<![\w.'])(?<!::)\w+")
_DEEPEST_ALIAS, _LONGEST_EXPANDED = 8, 1000


@dataclass(frozen=True)
class Parameter:
    name: str
    type: str | None = None  # as the language spells it


@dataclass(frozen=True)
class Signature:
    name: str
    parameters: tuple[Parameter, ...]
    returns: str | None
    text: str  # the declaration without its body or comments, as a prompt shows it


@cache
def _language(grammar: str) -> "Language":
    from tree_sitter import Language

    module, _, function = grammar.partition(":")
    return Language(getattr(import_module(module), function or "language")())


def source_bytes(code: str) -> bytes:
    """The bytes to which a tree's offsets refer."""
    return code.encode(errors="replace")


def parse(grammar: str, code: str) -> "Tree":
    from tree_sitter import Parser

    return Parser(_language(grammar)).parse(source_bytes(code))


def text(node: "Node | None") -> str:
    return (node.text or b"").decode(errors="replace") if node else ""


def field_text(node: "Node", field: str) -> str:
    return text(node.child_by_field_name(field))


def walk(node: "Node", enter: "Callable[[Node], bool]" = lambda _: True) -> "Iterator[Node]":
    """The node and all below it, in source order, but not below those that `enter` refuses."""
    pending = [node]
    while pending:
        current = pending.pop()
        yield current
        if enter(current):
            pending.extend(reversed(current.children))


def is_comment(node: "Node") -> bool:
    return node.type.endswith("comment") or node.type == "haddock"


def unreferenced(
    root: "Node",
    candidates: "Iterable[Node]",
    ignored: "Iterable[Node]",
    names_of: "Callable[[Node], Iterable[str]]",
) -> "list[Node]":
    """The candidates that no other code names, even through one another, leaving `ignored` out."""
    left = list(candidates)
    closed, reached = {*left, *ignored}, [root]
    while left and reached:
        nodes = (n for top in reached for n in walk(top, lambda n: n not in closed))
        named = {text(node) for node in nodes if node.type == "identifier"}
        reached = [node for node in left if not named.isdisjoint(names_of(node))]
        closed.difference_update(reached)
        left = [node for node in left if node in closed]
    return left


def head_text(node: "Node", body: "Node | None") -> str:
    """A definition up to its body, on one line and without comments."""
    start = node.start_byte
    head = (node.text or b"")[: body.start_byte - start if body else None]
    comments = [n for n in walk(node, lambda n: n != body and not is_comment(n)) if is_comment(n)]
    edits = [(comment.start_byte - start, comment.end_byte - start, " ") for comment in comments]
    return " ".join(edit(head.decode(errors="replace"), edits).split())


def expanded(written: str, aliases: Mapping[str, str]) -> str:
    """A type or a signature with the program's own names for types spelt out."""
    for _ in range(_DEEPEST_ALIAS):
        words = _UNQUALIFIED_WORD.findall(written)
        if sum(len(aliases.get(word, word)) for word in words) > _LONGEST_EXPANDED:
            break  # aliases of aliases multiply
        written = _UNQUALIFIED_WORD.sub(lambda word: aliases.get(word[0], word[0]), written)
    return " ".join(written.split())


def edit(code: str, edits: Iterable[tuple[int, int, str]]) -> str:
    """Replace byte ranges, which must not overlap."""
    source, pieces, position = source_bytes(code), [], 0
    for start, end, replacement in sorted(edits):
        pieces += [source[position:start], replacement.encode()]
        position = end
    return b"".join([*pieces, source[position:]]).decode(errors="replace")


def blank(node: "Node") -> tuple[int, int, str]:
    """An edit that removes a node and leaves all else on its line and column."""
    spaces = "\n".join(" " * len(line) for line in text(node).split("\n"))
    return node.start_byte, node.end_byte, spaces


def without_comments(code: str, comments: "Iterable[Node]") -> str:
    source, edits, position = source_bytes(code), [], 0
    for comment in comments:
        start, end = comment.start_byte, comment.start_byte + len((comment.text or b"").rstrip())
        line_end = source.find(b"\n", end) % (len(source) + 1)
        if source[end:line_end].strip():  # code follows, whose column may matter
            edits.append(blank(comment))
            position = comment.end_byte
            continue
        start = position + len(source[position:start].rstrip(b" \t"))
        alone = start == 0 or source[start - 1 : start] == b"\n"
        position = line_end + 1 if alone else end
        edits.append((start, position, ""))
    return edit(code, edits)
