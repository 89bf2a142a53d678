"""Java's types, and the methods that a program declares."""

from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING

from eiplgrader.languages import syntax
from eiplgrader.languages.adapter import LanguageConfig, StandardAdapter
from eiplgrader.languages.syntax import Parameter, Signature
from eiplgrader.values import types
from eiplgrader.values.spellings import Dialect
from eiplgrader.values.types import Kind, Type

if TYPE_CHECKING:
    from tree_sitter import Node

_PRIMITIVES = {
    ("boolean", "Boolean"): types.BOOL,
    ("byte", "Byte"): types.integer(8),
    ("short", "Short"): types.integer(16),
    ("int", "Integer"): types.integer(32),
    ("long", "Long"): types.integer(64),
    ("float", "Float"): types.FLOAT32,
    ("double", "Double"): types.FLOAT64,
    ("char", "Character"): Type(Kind.CHAR, bits=16),
}
_LISTS = """
    List ArrayList LinkedList Vector Stack Collection Iterable Queue Deque ArrayDeque PriorityQueue
    Stream Iterator
"""
_SETS = "Set HashSet LinkedHashSet TreeSet SortedSet NavigableSet"
_MAPS = "Map HashMap LinkedHashMap TreeMap SortedMap NavigableMap Hashtable ConcurrentHashMap"
_KEYWORDS = """
    _ abstract assert boolean break byte case catch char class const continue default do double else
    enum extends false final finally float for goto if implements import instanceof int interface
    long native new null package private protected public return short static strictfp super switch
    synchronized this throw throws transient true try void volatile while
"""


def _map_of(key: Type = types.ANY, item: Type = types.ANY) -> Type:
    # A key is boxed because it must be, not because it may be null.
    return types.map_of(key.items[0] if key.kind is Kind.OPTIONAL else key, item)


_GENERICS: tuple[tuple[str, Callable[..., Type]], ...] = (
    (_LISTS, types.list_of),
    (_SETS, types.set_of),
    (_MAPS, _map_of),
    ("Entry SimpleEntry SimpleImmutableEntry Pair", types.tuple_of),
    ("Optional", types.optional_of),
    ("Future CompletableFuture", types.first_of),
)
DIALECT = Dialect(
    names={
        **{primitive: held for (primitive, _), held in _PRIMITIVES.items()},
        **{box: types.optional_of(held) for (_, box), held in _PRIMITIVES.items()},
        **dict.fromkeys(("String", "CharSequence", "StringBuilder", "StringBuffer"), types.STRING),
        **dict.fromkeys(("Object", "Number"), types.ANY),
        "BigInteger": types.optional_of(types.INT),
        "BigDecimal": types.optional_of(types.FLOAT64),
        "OptionalInt": types.optional_of(types.integer(32)),
        "OptionalLong": types.optional_of(types.integer(64)),
        "OptionalDouble": types.optional_of(types.FLOAT64),
        "IntStream": types.list_of(types.integer(32)),
        "Void": types.NULL,
    },
    generics={name: build for names, build in _GENERICS for name in names.split()},
    ignored_words=frozenset({"final"}),
    nullable=frozenset({Kind.STRING, Kind.LIST, Kind.SET, Kind.MAP, Kind.TUPLE}),
)


class JavaAdapter(StandardAdapter):
    grammar = "tree_sitter_java"
    config = LanguageConfig(
        name="java",
        display_name="Java",
        file_extensions=(".java",),
        compile_command=("javac",),
        run_command=("java",),
        dialect=DIALECT,
        keywords=frozenset(_KEYWORDS.split()),
        prompt_notes="Write a method of a class named Solution, in Java 17, with the JDK alone.",
        self_test="public static int foo(int a, int b) {\n    return a + b;\n}\n",
        install_hint="Install a JDK, 17 or newer, such as Debian's default-jdk-headless.",
    )

    def signatures(self, root: "Node") -> Iterator[Signature]:
        return map(signature_of, methods(root))


def methods(root: "Node") -> Iterator["Node"]:
    """Those with a body, outside anonymous and local classes."""
    closed = ("method_declaration", "block", "constructor_body", "variable_declarator")
    for node in syntax.walk(root, lambda node: node.type not in closed):
        if node.type == "method_declaration" and node.child_by_field_name("body"):
            yield node


def signature_of(method: "Node") -> Signature:
    listed = method.child_by_field_name("parameters")
    parameters = (
        _parameter(node)
        for node in (listed.named_children if listed else ())
        if node.type in ("formal_parameter", "spread_parameter")
    )
    head = syntax.head_text(method, method.child_by_field_name("body"))
    return Signature(syntax.field_text(method, "name"), tuple(parameters), _type_of(method), head)


def _parameter(node: "Node") -> Parameter:
    if node.type == "formal_parameter":
        return Parameter(syntax.field_text(node, "name"), _type_of(node))
    *_, item, name = (child for child in node.named_children if not syntax.is_comment(child))
    return Parameter(syntax.text(name), f"{syntax.text(item)}[]")


def _type_of(node: "Node") -> str:
    """With the brackets that may follow the name, as in `int xs[]`."""
    return syntax.field_text(node, "type") + syntax.field_text(node, "dimensions")
