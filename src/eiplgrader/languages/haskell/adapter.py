"""What Haskell source looks like: its types and its signatures."""

from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING

from eiplgrader.languages import syntax
from eiplgrader.languages.adapter import LanguageConfig, StandardAdapter
from eiplgrader.languages.syntax import Parameter, Signature
from eiplgrader.values import types
from eiplgrader.values.data import Value
from eiplgrader.values.spellings import Dialect
from eiplgrader.values.types import Type

if TYPE_CHECKING:
    from tree_sitter import Node


def _as_letters(value: Value, declared: Type) -> Value:
    """A string is a list, so it fits `[a]`."""
    return list(value) if isinstance(value, str) and declared == types.list_of() else value


DIALECT = Dialect(
    names={
        "Int": types.integer(64),
        "Word": types.integer(64, signed=False),
        **{f"Int{bits}": types.integer(bits) for bits in (8, 16, 32, 64)},
        **{f"Word{bits}": types.integer(bits, signed=False) for bits in (8, 16, 32, 64)},
        **dict.fromkeys(("Integer", "Natural"), types.INT),
        **dict.fromkeys(("Double", "Rational"), types.FLOAT64),
        **dict.fromkeys(("String", "Text"), types.STRING),
        "Float": types.FLOAT32,
        "Bool": types.BOOL,
        "Char": types.CHAR,
        "IntSet": types.set_of(types.integer(64)),
    },
    generics={
        "Maybe": types.optional_of,
        "Set": types.set_of,
        "Map": types.map_of,
        "IntMap": lambda item: types.map_of(types.integer(64), item),
        "Either": lambda _, right: right,
        **dict.fromkeys(("Array", "UArray"), lambda _, item: types.list_of(item)),
        **dict.fromkeys(("Seq", "NonEmpty"), types.list_of),
        **dict.fromkeys(("IO", "IORef"), types.first_of),
    },
    usual_form=_as_letters,
)
_KEYWORDS = """case class data default deriving do else foreign if import in infix infixl infixr
    instance let module newtype of then type where _"""


class HaskellAdapter(StandardAdapter):
    grammar = "tree_sitter_haskell"
    config = LanguageConfig(
        name="haskell",
        display_name="Haskell",
        file_extensions=(".hs",),
        compile_command=("ghc",),
        aliases=("hs", "ghc"),
        dialect=DIALECT,
        keywords=frozenset(_KEYWORDS.split()),
        prompt_notes=(
            "Give the function a type signature. "
            "Use only the libraries that come with GHC, such as base and containers."
        ),
        self_test="foo :: Int -> Int -> Int\nfoo a b = a + b\n",
        install_hint="apt install ghc",
    )

    def is_identifier(self, name: str) -> bool:
        starts_well = name[:1] != "'" and not name[:1].isupper()
        return starts_well and super().is_identifier(name.replace("'", "_"))

    def signatures(self, root: "Node") -> Iterator[Signature]:
        declared: dict[str, Node] = {}
        clauses: dict[str, list[Node]] = {}
        synonyms: dict[str, str] = {}
        for node in declarations(root):
            written = node.child_by_field_name("type")
            for name in names_of(node):
                if node.type in ("function", "bind"):
                    clauses.setdefault(name, []).append(node)
                elif written and node.type == "signature":
                    declared[name] = written
                elif written and node.type == "type_synonym" and node.named_child_count == 2:
                    meaning = _spelling(written)
                    synonyms[name] = f"({meaning})" if written.type == "apply" else meaning
        for name, definition in clauses.items():
            yield _signature(name, declared.get(name), definition, synonyms)


def declarations(root: "Node") -> "Iterator[Node]":
    holders = ("haskell", "declarations", "imports", "ERROR")
    nodes = syntax.walk(root, lambda node: node.type in holders)
    return (node for node in nodes if node.is_named and node.type not in holders)


def names_of(declaration: "Node") -> list[str]:
    """What a declaration defines, or gives a type to."""
    if listed := declaration.child_by_field_name("names"):
        return list(map(syntax.text, listed.named_children))
    if name := declaration.child_by_field_name("name"):
        return [syntax.text(name)]
    head = declaration.named_child(0) if declaration.named_child_count else None
    if declaration.type == "function" and head and head.type == "infix":
        return [syntax.field_text(head, "operator").strip("`")]
    return []


def _signature(
    name: str, declared: "Node | None", clauses: "list[Node]", synonyms: Mapping[str, str]
) -> Signature:
    patterns = [_patterns(clause) for clause in clauses]
    parts = [syntax.expanded(_spelling(part), synonyms) for part in _arrow_parts(declared)]
    count = len(parts) - 1 if parts else len(patterns[0])
    names: list[str] = []
    for index in range(count):
        named = (row[index] for row in patterns if len(row) > index and row[index])
        names.append(next((n for n in named if n not in names), f"arg{index + 1}"))
    head = f"{' '.join([name, *names])} ="
    if declared is None:
        return Signature(name, tuple(map(Parameter, names)), None, head)
    text = f"{name} :: {syntax.expanded(syntax.head_text(declared, None), synonyms)}\n{head}"
    return Signature(name, tuple(map(Parameter, names, parts)), parts[-1], text)


def _patterns(clause: "Node") -> list[str]:
    """The name that each of a clause's patterns gives to its whole argument, if any."""
    listed = clause.child_by_field_name("patterns")
    patterns = [p for p in listed.named_children if not syntax.is_comment(p)] if listed else []
    return [
        syntax.text(p) if p.type == "variable" else syntax.field_text(p, "bind") for p in patterns
    ]


def _arrow_parts(node: "Node | None") -> "Iterator[Node]":
    while node and node.type in ("forall", "context", "function", "parens"):
        if parameter := node.child_by_field_name("parameter"):
            yield parameter
        node = node.child_by_field_name("result" if parameter else "type")
    if node:
        yield node


def _spelling(written: "Node") -> str:
    """A type as a test would give it."""
    edits = []
    for node in syntax.walk(written, lambda n: n.type != "qualified" and not syntax.is_comment(n)):
        word, new = syntax.text(node), None
        if syntax.is_comment(node):
            new = " "
        elif node.type == "variable":
            applied = node.parent and node.parent.child_by_field_name("constructor") == node
            new = "Seq" if applied else word[:1]  # the t of `Foldable t`, or any type at all
        if new is not None:
            start = node.start_byte - written.start_byte
            edits.append((start, start + node.end_byte - node.start_byte, new))
    return " ".join(syntax.edit(syntax.text(written), edits).split())
