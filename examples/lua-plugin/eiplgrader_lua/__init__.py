"""Lua 5.4 for eiplgrader."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from tree_sitter import Node

from eiplgrader.languages import InterpretedLanguageExecutor, LanguageConfig, StandardAdapter
from eiplgrader.languages.syntax import Parameter, Signature, blank, edit, field_text, text, walk
from eiplgrader.values import types
from eiplgrader.values.spellings import Dialect

_KEYWORDS = """and break do else elseif end false for function goto if in local nil not or repeat
return then true until while"""
_TYPES = {"int": types.integer(64), "number": types.FLOAT64, "boolean": types.BOOL}


class LuaAdapter(StandardAdapter):
    grammar = "tree_sitter_lua"
    config = LanguageConfig(
        name="lua",
        display_name="Lua",
        file_extensions=(".lua",),
        run_command=("lua5.4",),
        dialect=Dialect(names=_TYPES, dynamic=True),
        keywords=frozenset(_KEYWORDS.split()),
        prompt_notes="Use Lua 5.4, and declare the function as `function name(...)`.",
        self_test="function foo(a, b)\n  return a + b\nend\n",
    )

    def signatures(self, root: Node) -> Iterator[Signature]:
        for node in (child for child in root.children if child.type == "function_declaration"):
            name, listed = field_text(node, "name"), node.child_by_field_name("parameters")
            names = [text(n) for n in walk(listed or node) if n.type == "identifier"]
            head = f"function {name}({', '.join(names)})"
            yield Signature(name.rpartition(".")[2], tuple(map(Parameter, names)), None, head)


class LuaExecutor(InterpretedLanguageExecutor):
    def prepare_code(self, code: str, test_case: dict[str, Any]) -> str:
        """The harness, after the program as a string. The tests' values come later, as input."""
        name, tree = test_case["function_name"], self.adapter.parse(code)
        if tree and not tree.root_node.has_error:
            code = edit(code, (blank(n) for s in tree.root_node.children for n in _cut(s, name)))
        source = "".join(f"\\{byte}" for byte in code.encode(errors="replace"))
        harness = Path(__file__).with_name("harness.lua").read_text("utf-8")
        return f'local SOURCE, NAME = "{source}", "{name}"\n{harness}'


def _cut(statement: Node, name: str) -> list[Node]:
    """A `local` would hide the function from the harness, and an example call may hang."""
    nodes = list(walk(statement, lambda node: not node.type.startswith("function_de")))
    if any(n.type == "function_call" and field_text(n, "name") == name for n in nodes):
        return [statement]
    declared = next((text(node) for node in walk(statement) if node.type == "identifier"), None)
    hiding = [node for node in statement.children if node.type == "local" and declared == name]
    return [statement] if hiding and text(statement).split() == ["local", name] else hiding


LANGUAGE = (LuaAdapter, LuaExecutor)
