"""What Rust source looks like: its types and its signatures."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from eiplgrader.languages import syntax
from eiplgrader.languages.adapter import LanguageConfig, StandardAdapter
from eiplgrader.languages.syntax import Parameter, Signature
from eiplgrader.values import types
from eiplgrader.values.spellings import Dialect

if TYPE_CHECKING:
    from tree_sitter import Node

_WIDTHS = {"8": 8, "16": 16, "32": 32, "64": 64, "128": 128, "size": 64}
DIALECT = Dialect(
    names={
        **{f"i{name}": types.integer(bits) for name, bits in _WIDTHS.items()},
        **{f"u{name}": types.integer(bits, signed=False) for name, bits in _WIDTHS.items()},
        **dict.fromkeys(("String", "str"), types.STRING),
        "f32": types.FLOAT32,
        "f64": types.FLOAT64,
    },
    generics={
        "Option": types.optional_of,
        **dict.fromkeys(("Vec", "VecDeque", "LinkedList", "BinaryHeap"), types.list_of),
        **dict.fromkeys(("HashSet", "BTreeSet"), types.set_of),
        "HashMap": types.map_of,
        "BTreeMap": types.map_of,
        **dict.fromkeys(("Box", "Rc", "Arc", "Cow", "Result"), types.first_of),
    },
    ignored_words=frozenset({"mut"}),
)
_KEYWORDS = """abstract as async await become box break const continue crate do dyn else enum extern
    false final fn for if impl in let loop macro match mod move mut override priv pub ref return
    self Self static struct super trait true try type typeof unsafe unsized use virtual where while
    yield _"""


class RustAdapter(StandardAdapter):
    grammar = "tree_sitter_rust"
    config = LanguageConfig(
        name="rust",
        display_name="Rust",
        file_extensions=(".rs",),
        compile_command=("rustc",),
        aliases=("rs",),
        dialect=DIALECT,
        keywords=frozenset(_KEYWORDS.split()),
        prompt_notes="Write a free function. Use only the standard library, and no crates.",
        self_test="fn foo(a: i32, b: i32) -> i32 {\n    a + b\n}\n",
        install_hint="apt install rustc",
    )

    def signatures(self, root: "Node") -> Iterator[Signature]:
        found = list(items(root))
        aliases = {
            syntax.field_text(item, "name"): meaning
            for item in found
            if item.type == "type_item" and not item.child_by_field_name("type_parameters")
            if (meaning := item.child_by_field_name("type"))
        }
        written = {name: syntax.head_text(node, None) for name, node in aliases.items()}
        meanings = {name: _spelling(node, set()) for name, node in aliases.items()}
        functions = [item for item in found if item.type == "function_item"]
        for function in sorted(functions, key=lambda function: function.parent != root):
            variables = type_variables(function)
            parameters = tuple(
                Parameter(
                    _name(node, place),
                    syntax.expanded(_spelling(type_of(node), variables), meanings),
                )
                for place, node in enumerate(parameters_of(function), 1)
            )
            returns = function.child_by_field_name("return_type")
            head = syntax.head_text(function, function.child_by_field_name("body"))
            yield Signature(
                syntax.field_text(function, "name"),
                parameters,
                syntax.expanded(_spelling(returns, variables), meanings) if returns else "()",
                syntax.expanded(head, written),
            )


def items(root: "Node") -> "Iterator[Node]":
    """What a program declares, in its modules and `impl` blocks too."""
    holders = ("source_file", "mod_item", "impl_item", "declaration_list", "ERROR")
    return syntax.walk(root, lambda node: node.type in holders)


def parameters_of(function: "Node") -> "list[Node]":
    listed = function.child_by_field_name("parameters")
    return [
        node
        for node in (listed.named_children if listed else ())
        if node.type == "parameter" and syntax.field_text(node, "pattern") != "self"
    ]


def type_of(parameter: "Node") -> "Node":
    return parameter.child_by_field_name("type") or parameter


def type_variables(function: "Node") -> set[str]:
    listed = function.child_by_field_name("type_parameters")
    return {
        syntax.field_text(node, "name")
        for node in (listed.named_children if listed else ())
        if node.type in ("type_parameter", "const_parameter")
    }


def iterated(written: "Node") -> "Node | None":
    """The T of `impl Iterator<Item = T>` and its like."""
    if written.type not in ("abstract_type", "dynamic_type", "bounded_type"):
        return None
    bindings = (node for node in syntax.walk(written) if node.type == "type_binding")
    return next((type_of(b) for b in bindings if syntax.field_text(b, "name") == "Item"), None)


def _name(parameter: "Node", place: int) -> str:
    name = syntax.field_text(parameter, "pattern")
    return name if name.isidentifier() and name != "_" else f"arg{place}"


def _spelling(written: "Node", variables: set[str]) -> str:
    """A type as a test would give it."""
    word = syntax.text(written)
    if item := iterated(written):
        return f"Vec<{_spelling(item, variables)}>"
    if written.type == "abstract_type" or (word in variables and len(word) > 1):
        return "any"
    parts = [child for child in written.named_children if not syntax.is_comment(child)]
    if written.type == "array_type" and not syntax.field_text(written, "length").isdigit():
        return f"[{_spelling(parts[0], variables)}]"
    if written.type == "generic_type" and syntax.text(parts[0]).endswith(("Result", "Cow")):
        held = (n for n in parts[-1].named_children if n.type != "lifetime")
        return f"{syntax.text(parts[0])}<{_spelling(next(held, parts[0]), variables)}>"
    start = written.start_byte
    edits = [
        (n.start_byte - start, n.end_byte - start, _spelling(n, variables) * (n in parts))
        for n in written.named_children
    ]
    return " ".join(syntax.edit(word, edits).split())
