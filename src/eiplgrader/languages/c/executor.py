"""Calling a C function."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from eiplgrader.languages import syntax
from eiplgrader.languages.c.adapter import CAdapter
from eiplgrader.languages.cfamily import gcc
from eiplgrader.languages.cfamily.declarations import exact_type, file_items, name_of, own_names
from eiplgrader.languages.cfamily.executor import OWN, Attempt, GccExecutor
from eiplgrader.languages.cfamily.habits import Edit
from eiplgrader.languages.cfamily.targets import Target
from eiplgrader.values.cases import Call

if TYPE_CHECKING:
    from tree_sitter import Node


class CExecutor(GccExecutor):
    adapter = CAdapter()
    gcc_language = "c"
    harness = Path(__file__).with_name("harness")
    caller_header = "caller.h"

    def language_options(self, prelude: str | None) -> tuple[str, ...]:
        # GCC 14 made errors of old warnings; a verdict should not depend on the version.
        lenient = ("-fpermissive",) * (gcc.major_version(self.toolchain) >= 14)
        # A function that is never declared would have its result cut to an int.
        return ("-std=gnu17", "-fgnu89-inline", *lenient, "-Werror=implicit-function-declaration")

    def first_attempt(self, root: "Node", call: Call) -> Attempt:
        return Attempt("prelude.h", renamed=True)

    def next_attempt(self, failed: Attempt, complaint: str) -> None:
        return None

    def language_edits(self, root: "Node") -> Iterator[Edit]:
        """A home-made `bool` gives way to the real one, or its values would be numbers."""
        for item in file_items(root):
            name = item.child_by_field_name("declarator")
            if item.type == "type_definition" and name and name.text == b"bool":
                yield name.start_byte, name.end_byte, f"{OWN}bool"
            elif item.type == "preproc_def" and syntax.field_text(item, "name") == "bool":
                yield syntax.blank(item)

    def adapted(self, source: str, root: "Node", attempt: Attempt) -> str:
        names = sorted(own_names(root) - {"bool"}) if attempt.renamed else []
        return "".join(f"#undef {name}\n#define {name} {OWN}{name}\n" for name in names) + source

    def caller(self, root: "Node", target: Target, call: Call) -> str:
        lines, arguments = ["void eiplgrader_call(void) {"], []
        earlier: dict[str, str] = {}  # an array's dimensions may name other parameters
        for index, parameter in enumerate(target.parameters):
            variable = f"eiplgrader_{index}"
            lines.append(f"EIPLGRADER_ARGUMENT({variable}, {exact_type(parameter, earlier)});")
            arguments.append(f"(*{variable})")
            earlier[syntax.text(name_of(parameter))] = arguments[-1]
        invoked = f"{call.function_name}({', '.join(arguments)})"
        returns = target.function.returns != "void"
        lines.append(f"EIPLGRADER_RESULT({invoked});" if returns else f"{invoked};")
        return "\n".join([*lines, "eiplgrader_finish();", "}"])
