"""Calling a C++ function, wherever it is declared and however little its file includes."""

import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from eiplgrader.languages import syntax
from eiplgrader.languages.cfamily import declarations, gcc
from eiplgrader.languages.cfamily.executor import OWN, Attempt, GccExecutor
from eiplgrader.languages.cfamily.targets import Target
from eiplgrader.languages.cpp import names, templates
from eiplgrader.languages.cpp.adapter import CppAdapter
from eiplgrader.languages.pinning import PinningExecutor
from eiplgrader.values.cases import Call

if TYPE_CHECKING:
    from tree_sitter import Node

_NUMBERS, _CONTAINERS, _LIBRARY = _PRELUDES = tuple(
    f"prelude_{name}.hpp" for name in ("numbers", "containers", "library")
)
_CLASH = re.compile(r"ambigu|redeclared|redefinition|conflict")
# Templates that a prelude brings unasked, and that would beat a program's own on ints.
_OUTBID = frozenset({"gcd", "lcm", "clamp", "midpoint"})
# GCC would put its own code for these in place of a call to the program's.
_INLINED = ("abs", "labs", "llabs", "fabs", "isdigit", "isascii", "strlen", "strcmp", "strcpy")


class CppExecutor(GccExecutor, PinningExecutor):
    adapter = CppAdapter()
    gcc_language = "c++"
    harness = Path(__file__).with_name("harness")
    caller_header = "caller.hpp"
    host_sources = ("host.cpp",)

    def language_options(self, prelude: str | None) -> tuple[str, ...]:
        version = gcc.major_version(self.toolchain)
        newest = "gnu++2b" if version >= 11 else "gnu++2a"
        return (
            f"-std={newest if prelude == _LIBRARY else 'gnu++17'}",
            "-w",
            "-fno-access-control",  # a method of a `class` is often left private
            "-fno-gnu-unique",  # or the library could not be unloaded
            *(f"-fno-builtin-{name}" for name in _INLINED),
            # A helper that lacks its `return` is harmless while nobody uses the result.
            *("-fno-unreachable-traps",) * (version >= 13),
            *("-D_GLIBCXX_NO_ASSERTIONS",) * (version >= 15),
        )

    def first_attempt(self, root: "Node", call: Call) -> Attempt:
        words, needs_std = set(), False
        own = declarations.own_names(root)
        for node in syntax.walk(root):
            if node.type in declarations.NAMES:
                words.add(word := syntax.text(node))
                needs_std = needs_std or (word not in own and names.asks_for_std(node))
        prelude = _CONTAINERS if words & names.CONTAINER_NAMES else _NUMBERS
        if (words - own) & names.LIBRARY_NAMES:
            prelude = _LIBRARY
        return Attempt(prelude, using_std=needs_std)

    def next_attempt(self, failed: Attempt, complaint: str) -> Attempt | None:
        if _CLASH.search(complaint) and not failed.renamed:
            return replace(failed, renamed=True)
        if not failed.using_std:
            return replace(failed, using_std=True)
        if failed.prelude in _PRELUDES[:-1]:
            return replace(failed, prelude=_PRELUDES[_PRELUDES.index(failed.prelude) + 1])
        return None

    def adapted(self, source: str, root: "Node", attempt: Attempt) -> str:
        own = declarations.own_names(root) if attempt.prelude else set()
        if own := own if attempt.renamed else own & _OUTBID:
            parse = self.adapter.parse
            source = syntax.edit(source, names.renaming(parse(source).root_node, own, OWN, parse))
        return "using namespace std;\n" * attempt.using_std + source

    def caller(self, root: "Node", target: Target, call: Call) -> str:
        function, scope = target.function, target.function.scope
        known = declarations.class_names(root) if scope.classes else set()
        namespaces = [*scope.namespaces, *(name for name in scope.classes if name not in known)]
        owner = "::".join(["", *namespaces, *(name for name in scope.classes if name in known)])
        is_method = not known.isdisjoint(scope.classes)
        callee = f"{owner}::{function.name}"
        if is_method and not function.is_static:
            callee = f"(new {owner}())->{function.name}"

        lines, arguments = [], []
        for index, written in enumerate(self._parameter_types(target, call)):
            variable, kind = f"eiplgrader_{index}", f"eiplgrader_type_{index}"
            lines += [f"using {kind} = {written};", f"EIPLGRADER_ARGUMENT({variable}, {kind});"]
            # An argument that is looked at afterwards is copied, where others are moved.
            moved = "" if index == 0 and call.wants_argument else "&&"
            arguments.append(f"static_cast<{kind}{moved}>({variable})")
        # Inside the function's own namespace and class, its types have the names that it uses.
        return "\n".join(
            [
                *(f"namespace {name} {{" for name in namespaces),
                f"struct eiplgrader_scope {f': {owner}' * is_method} {{",
                "static void eiplgrader_run() {",
                *lines,
                f"::eiplgrader::Result(), {callee}({', '.join(arguments)});",
                "eiplgrader_finish();",
                "}};" + "}" * len(namespaces),
                'extern "C" void eiplgrader_call() {',
                "::".join(["", *namespaces, "eiplgrader_scope::eiplgrader_run(); }"]),
            ]
        )

    def language_edits(self, root: "Node") -> Iterator[tuple[int, int, str]]:
        """The caller derives from the function's class."""
        for node in syntax.walk(root, lambda node: node.type != "function_definition"):
            if node.type == "virtual_specifier" and node.text == b"final":
                yield syntax.blank(node)

    def _parameter_types(self, target: Target, call: Call) -> list[str]:
        variables = (*target.function.scope.type_variables, "auto")
        bound: dict[str, str] = {}
        each: list[dict[str, str]] = [{} for _ in target.parameters]
        tests = zip(target.parameters, call.parameter_types or (), strict=False)
        for index, (parameter, spelling) in enumerate(tests):
            declared, given = declarations.spelling(parameter), self.adapter.type_of(spelling)
            if len(variables) > 1 or "auto" in declared:
                found = templates.bindings(variables, declared, given, self.adapter.dialect)
                each[index] = {"auto": found.pop("auto")} if "auto" in found else {}
                # A variable that stands for both 2 and 2.5 must be able to hold them.
                bound = found | bound | {k: v for k, v in found.items() if v == "double"}
        return [
            declarations.exact_type(parameter, bound | own)
            for parameter, own in zip(target.parameters, each, strict=True)
        ]
