"""What JavaScript's source and type names look like. TypeScript's build on them."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from eiplgrader.languages import syntax
from eiplgrader.languages.adapter import LanguageConfig, StandardAdapter
from eiplgrader.languages.javascript import trees
from eiplgrader.languages.syntax import Parameter, Signature
from eiplgrader.values import types
from eiplgrader.values.spellings import Dialect

if TYPE_CHECKING:
    from tree_sitter import Node

TYPED_ARRAYS = {
    "Int8Array": types.integer(8),
    "Int16Array": types.integer(16),
    "Int32Array": types.integer(32),
    "BigInt64Array": types.integer(64),
    "Uint8Array": types.integer(8, signed=False),
    "Uint16Array": types.integer(16, signed=False),
    "Uint32Array": types.integer(32, signed=False),
    "BigUint64Array": types.integer(64, signed=False),
    "Float32Array": types.FLOAT32,
    "Float64Array": types.FLOAT64,
}

_DIALECT = Dialect(
    names={
        **dict.fromkeys(("number", "Number"), types.FLOAT64),
        **dict.fromkeys(("bigint", "BigInt"), types.INT),
        **dict.fromkeys(("boolean", "Boolean"), types.BOOL),
        **dict.fromkeys(("unknown", "object", "Object"), types.ANY),
        **{name: types.list_of(item) for name, item in TYPED_ARRAYS.items()},
        "String": types.STRING,
        "undefined": types.NULL,
    },
    generics={
        **dict.fromkeys(("Array", "ReadonlyArray", "Iterable"), types.list_of),
        **dict.fromkeys(("Set", "ReadonlySet"), types.set_of),
        **dict.fromkeys(("Map", "ReadonlyMap", "Record"), types.map_of),
        **dict.fromkeys(("Promise", "Readonly"), types.first_of),
    },
    ignored_words=frozenset({"readonly"}),
    dynamic=True,
)

_KEYWORDS = """
    await break case catch class const continue debugger default delete do else enum export extends
    false finally for function if import in instanceof let new null return super switch this throw
    true try typeof var void while with yield
"""


class JavaScriptAdapter(StandardAdapter):
    grammar = trees.JAVASCRIPT
    config = LanguageConfig(
        name="javascript",
        display_name="JavaScript",
        file_extensions=(".js", ".mjs", ".cjs"),
        run_command=("node",),
        aliases=("js", "node", "nodejs", "node.js", "ecmascript"),
        dialect=_DIALECT,
        keywords=frozenset(_KEYWORDS.split()),
        prompt_notes="Use no npm packages.",
        self_test="function foo(a, b) {\n  return a + b;\n}\n",
        install_hint="Install Node.js 18 or newer, such as Debian's package nodejs.",
    )

    def is_identifier(self, name: str) -> bool:
        return super().is_identifier(name.replace("$", "_"))

    def is_pragma(self, comment: str) -> bool:
        return comment.startswith(("/// <", "// @ts-", "//@ts-"))

    def signatures(self, root: "Node") -> Iterator[Signature]:
        for name, function in trees.definitions(root):
            parameters = tuple(
                Parameter(syntax.text(found.pattern), syntax.text(found.type) or None)
                for found in trees.parameters(function)
            )
            returns = syntax.text(trees.annotation(function, "return_type")) or None
            yield Signature(name, parameters, returns, self.declaration(name, function, root))

    def declaration(self, name: str, function: "Node", root: "Node") -> str:
        """As a plain function, whether it was written as one, as an arrow or as a method."""

        def part(field: str) -> str:
            node = function.child_by_field_name(field)
            return syntax.head_text(node, None) if node else ""

        marks = {child.type for child in function.children}
        keyword = "async " * ("async" in marks) + "function" + "*" * ("*" in marks)
        parameters = part("parameters") or f"({part('parameter')})"
        return f"{keyword} {name}{part('type_parameters')}{parameters}{part('return_type')}"
