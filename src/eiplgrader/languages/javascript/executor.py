"""Runs JavaScript in a Node process that was started ahead of need."""

import json
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from eiplgrader import errors
from eiplgrader.languages.batch import Launch
from eiplgrader.languages.javascript.adapter import JavaScriptAdapter
from eiplgrader.languages.javascript.habits import prepare_script, without_broken_examples
from eiplgrader.languages.javascript.parameters import read_parameters
from eiplgrader.languages.sandboxed import InterpretedLanguageExecutor
from eiplgrader.languages.toolchain import Toolchain, find_program, libraries_beside, probe
from eiplgrader.sandbox.command import MIB, Command, Limits
from eiplgrader.sandbox.process import Exit
from eiplgrader.sandbox.scratch import Scratch
from eiplgrader.values.cases import Call

if TYPE_CHECKING:
    from tree_sitter import Node

_HARNESS = Path(__file__).with_name("harness")
_OLDEST_NODE = 18
_STACK_MIB = 48  # a model's choice of recursion over a loop is not the student's fault
_OPTIONS = (
    f"--stack-size={(_STACK_MIB - 2) * 1024}",
    "--max-old-space-size=700",  # or the collector plans for the whole machine's memory
    "--v8-pool-size=1",  # each thread's stack counts against the memory limit
    "--no-rehash-snapshot",  # a tenth of the start-up, spent on a defence that only servers need
    "--no-warnings",
)


class JavaScriptExecutor(InterpretedLanguageExecutor):
    adapter: JavaScriptAdapter = JavaScriptAdapter()
    limits = Limits(stack_bytes=_STACK_MIB * MIB)

    def find_toolchain(self) -> Toolchain:
        shim = find_program("node", "nodejs", missing=errors.missing_runtime("node", "Node.js"))
        said = probe(shim, "-p", "process.versions.node + ' ' + process.execPath")
        version, _, node = said.splitlines()[-1].partition(" ")
        if int(version.partition(".")[0]) < _OLDEST_NODE:
            raise errors.ToolchainError(
                f"Node.js {version} is too old. Please install version {_OLDEST_NODE} or newer."
            )
        own_modules = Path(node).parents[1] / "share/nodejs"  # where Debian keeps parts of Node
        return Toolchain(
            {"main": node},
            f"node {version}",
            readable=(*libraries_beside(node), str(own_modules)),
            environment={"OPENSSL_CONF": "/dev/null"},  # Node stops if it may not read that file
        )

    def translate(self, code: str, root: "Node") -> tuple[str, str | None]:
        """The program as JavaScript, with a source map if its lines have moved."""
        return code, None

    def build(self, code: str, call: Call, scratch: Scratch) -> Launch:
        command = self._command
        root = self.adapter.parse(code).root_node
        if root.has_error:
            code = without_broken_examples(code, root, call.function_name)
            root = self.adapter.parse(code).root_node
        javascript, source_map = self.translate(code, root)
        script = prepare_script(javascript, call.function_name)
        arity, forms = read_parameters(root, call)
        program: dict[str, Any] = {
            "name": call.function_name,
            "source": script.source,
            "sourceMap": source_map,
            "variables": script.variables,
            "forgottenModules": script.forgotten_modules,
            "wrongArity": arity,
            "forms": forms,
        }
        return Launch(command, json.dumps(program).encode() + b"\n", spares=2)

    def describe_exit(self, ending: Exit) -> str:
        # What Node prints then is its own native stack, which tells a student nothing.
        if any(
            sign in ending.output for sign in ("out of memory", "bad_alloc", "Fatal JavaScript")
        ):
            return "out of memory"
        return super().describe_exit(ending)

    @cached_property
    def _command(self) -> Command:
        main = str(_HARNESS / "main.cjs")
        return self.program_command(self.interpreter, *_OPTIONS, main, readable=[str(_HARNESS)])
