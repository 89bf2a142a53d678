"""What TypeScript's source looks like."""

from dataclasses import replace
from typing import TYPE_CHECKING

from eiplgrader.languages import syntax
from eiplgrader.languages.javascript import trees
from eiplgrader.languages.javascript.adapter import JavaScriptAdapter
from eiplgrader.languages.javascript.parameters import named_types

if TYPE_CHECKING:
    from tree_sitter import Node


class TypeScriptAdapter(JavaScriptAdapter):
    grammar = trees.TYPESCRIPT
    config = replace(
        JavaScriptAdapter.config,
        name="typescript",
        display_name="TypeScript",
        file_extensions=(".ts", ".mts", ".cts"),
        compile_command=("tsc",),
        aliases=("ts",),
        prompt_notes="Use no npm packages. Define any type or enum that the function needs.",
        self_test="function foo(a: number, b: number): number {\n  return a + b;\n}\n",
        install_hint="Install Debian's package node-typescript, or Node.js and npm's typescript.",
    )

    def declaration(self, name: str, function: "Node", root: "Node") -> str:
        """After the program's own types that it names, without which a model cannot use it."""
        unshown, shown = named_types(root), []
        fields = ("type_parameters", "parameters", "return_type")
        pending = [node for field in fields if (node := function.child_by_field_name(field))]
        while pending:
            for node in syntax.walk(pending.pop()):
                if node.type == "type_identifier" and syntax.text(node) in unshown:
                    shown.append(unshown.pop(syntax.text(node)))
                    pending.append(shown[-1])
        shown.sort(key=lambda node: node.start_byte)
        lines = [self.normalize_code(syntax.text(node)) for node in shown]
        return "\n".join([*lines, super().declaration(name, function, root)])
