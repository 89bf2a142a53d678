"""Python, run by the same interpreter as the grader, with its standard library alone."""

import keyword
import marshal
import os
import sys
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from eiplgrader.languages import syntax
from eiplgrader.languages.adapter import LanguageConfig, StandardAdapter
from eiplgrader.languages.batch import Launch
from eiplgrader.languages.sandboxed import InterpretedLanguageExecutor
from eiplgrader.languages.syntax import Parameter, Signature
from eiplgrader.languages.toolchain import Toolchain
from eiplgrader.sandbox.command import MIB, Command, Limits
from eiplgrader.sandbox.scratch import Scratch
from eiplgrader.values import types, wire
from eiplgrader.values.cases import Call
from eiplgrader.values.spellings import Dialect

if TYPE_CHECKING:
    from tree_sitter import Node

_DIALECT = Dialect(
    names={"str": types.STRING, "None": types.NULL}
    | dict.fromkeys(("Any", "object", "bytes"), types.ANY),
    generics={
        "Optional": types.optional_of,
        "Union": types.union_of,
        "Tuple": types.tuple_of,
        **dict.fromkeys(("List", "Sequence", "Iterable", "Iterator"), types.list_of),
        **dict.fromkeys(("Set", "frozenset", "FrozenSet"), types.set_of),
        **dict.fromkeys(("dict", "Dict", "Mapping"), types.map_of),
    },
    dynamic=True,
)


class PythonAdapter(StandardAdapter):
    grammar = "tree_sitter_python"
    config = LanguageConfig(
        name="python",
        display_name="Python",
        file_extensions=(".py",),
        aliases=("py", "python3"),
        dialect=_DIALECT,
        keywords=frozenset(keyword.kwlist),
        prompt_notes="Use only the standard library.",
        self_test="def foo(a, b):\n    return a + b\n",
    )

    def signatures(self, root: "Node") -> Iterator[Signature]:
        for node in syntax.walk(root, lambda node: node.type != "function_definition"):
            if node.type == "function_definition":
                head = syntax.head_text(node, node.child_by_field_name("body"))
                returns = syntax.field_text(node, "return_type") or None
                yield Signature(syntax.field_text(node, "name"), _parameters(node), returns, head)
            elif node.type == "assignment":
                name, value = syntax.field_text(node, "left"), node.child_by_field_name("right")
                if value and value.type == "lambda":
                    head = f"def {name}({syntax.field_text(value, 'parameters')}):"
                    yield Signature(name, _parameters(value), None, head)


def _parameters(function: "Node") -> tuple[Parameter, ...]:
    listed = function.child_by_field_name("parameters")
    found = [
        Parameter(syntax.text(name), syntax.field_text(node, "type") or None)
        for node in (listed.named_children if listed else ())
        if (name := next((n for n in syntax.walk(node) if n.type == "identifier"), None))
    ]
    return tuple(found[1:] if found and found[0].name in ("self", "cls") else found)


class PythonExecutor(InterpretedLanguageExecutor):
    adapter = PythonAdapter()
    limits = Limits(stack_bytes=100 * MIB)

    def find_toolchain(self) -> Toolchain:
        # The folder above the standard library holds the shared libraries that its modules load.
        libraries = Path(os.__file__).parents[1]
        return Toolchain({"main": sys.executable}, sys.version, (str(libraries),))

    @cached_property
    def _command(self) -> Command:
        return replace(
            self.program_command(str(Path(__file__).with_name("harness"))), python_package=True
        )

    def build(self, code: str, call: Call, scratch: Scratch) -> Launch:
        return Launch(self._command, marshal.dumps((code, call.function_name)), spares=2)

    def encode_calls(self, calls: Sequence[Call]) -> bytes:
        return marshal.dumps([(call.wants_argument, wire.dumps(call.arguments)) for call in calls])


LANGUAGE = (PythonAdapter, PythonExecutor)
