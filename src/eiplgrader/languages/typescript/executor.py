"""Transpiles TypeScript with the user's own compiler, and runs the result as JavaScript."""

import json
import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from eiplgrader import errors
from eiplgrader.languages import syntax
from eiplgrader.languages.javascript.executor import JavaScriptExecutor
from eiplgrader.languages.javascript.modules import Edit, rewrite
from eiplgrader.languages.sandboxed import COMPILE_SECONDS, compile_failure, compiling, run_compiler
from eiplgrader.languages.toolchain import Toolchain, find_program, probe
from eiplgrader.languages.typescript.adapter import TypeScriptAdapter
from eiplgrader.sandbox.process import Process, ProcessEndedError
from eiplgrader.sandbox.scratch import Scratch
from eiplgrader.sandbox.spares import Servers

if TYPE_CHECKING:
    from tree_sitter import Node

_HERE = Path(__file__).parent
_LIBRARY, _NATIVE = "typescript.js", "tsc"  # TypeScript 7 is a native program, with no library
_PLACE = re.compile(r"(solution\.ts)\((\d+),(\d+)\)")


class TypeScriptExecutor(JavaScriptExecutor):
    adapter = TypeScriptAdapter()

    def __init__(self, sandbox: bool = True) -> None:
        super().__init__(sandbox)
        self._servers = Servers(self._start_server)

    def find_toolchain(self) -> Toolchain:
        node = super().find_toolchain()
        compiler = _find_compiler()
        status = compiler.stat()
        return replace(
            node,
            programs={**node.programs, "compiler": str(compiler)},
            version=f"{node.version} {compiler} {status.st_size} {status.st_mtime}",
            compiler_readable=(str(compiler.parents[1]), str(_HERE)),
        )

    def translate(self, code: str, root: "Node") -> tuple[str, str]:
        code = syntax.edit(code, _portable(root))
        is_library = self.toolchain.programs["compiler"].endswith(_LIBRARY)
        try:
            javascript, source_map = (self._ask_server if is_library else self._run_native)(code)
        except errors.CompilationError as error:
            error.args = (_PLACE.sub(r"\1:\2:\3", str(error)),)
            raise
        # Only some versions add this, and the verdict must not depend on which.
        return javascript.removeprefix('"use strict";'), source_map

    def cleanup(self) -> None:
        super().cleanup()
        self._servers.close()

    def _start_server(self) -> Process:
        argv = (self.interpreter, str(_HERE / "transpile.cjs"), self.toolchain.programs["compiler"])
        return Process(self.compiler_command(*argv, folder=None))

    def _ask_server(self, code: str) -> tuple[str, str]:
        with compiling(), self._servers.borrow() as server:
            server.send(json.dumps(code).encode() + b"\n")
            try:
                answer = json.loads(server.read_line(COMPILE_SECONDS))
            except ProcessEndedError as error:
                raise errors.GraderFaultError(f"The TypeScript compiler {error}") from error
        if answer["errors"]:
            raise compile_failure(answer["errors"])
        return answer["javascript"], answer["sourceMap"]

    def _run_native(self, code: str) -> tuple[str, str]:
        scratch = _project(code)
        argv = (self.toolchain.programs["compiler"], "--noCheck", "--pretty", "false")
        run_compiler(self.compiler_command(*argv, folder=scratch.path))
        return scratch.read("solution.js").decode(), scratch.read("solution.js.map").decode()


def _project(code: str) -> Scratch:
    scratch = Scratch()
    scratch.write("solution.ts", code)
    scratch.write("tsconfig.json", (_HERE / "tsconfig.json").read_bytes())
    return scratch


def _find_compiler() -> Path:
    command = find_program("tsc", missing=errors.missing_compiler("tsc", "TypeScript"))
    library = Path(command).resolve().parent.parent / "lib" / _LIBRARY
    if library.is_file():
        return library
    # Behind a shim or not, the compiler keeps its standard declarations beside itself.
    project = _project("")
    listed = probe(command, "--project", str(project.path), "--listFilesOnly")
    folder = Path(listed.splitlines()[0]).parent
    for name in (_LIBRARY, _NATIVE):
        if (folder / name).is_file():
            return folder / name
    raise errors.ToolchainError(f"{command} is not a TypeScript compiler that can be used")


def _portable(root: "Node") -> Iterator[Edit]:
    """Rewrites what only some versions or module settings accept."""
    for node in syntax.walk(root):
        kind = node.type
        if kind == "satisfies_expression":
            yield from (rewrite(word, "as") for word in node.children if word.type == "satisfies")
        elif kind == "type_parameter" and node.children[0].type == "const":
            yield syntax.blank(node.children[0])
        elif kind == "import_require_clause" and node.prev_sibling:  # import fs = require("fs")
            yield rewrite(node.prev_sibling, "var")
        elif kind == "export_statement" and node.children[1].type == "=":
            yield rewrite(node.children[0], "module.exports")
