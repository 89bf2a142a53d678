"""Compiling in a warm javac, and running the classes in a JVM that was started ahead."""

from base64 import b64decode
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any

from eiplgrader import errors
from eiplgrader.languages.batch import Launch
from eiplgrader.languages.java import habits, overloads, toolchain
from eiplgrader.languages.java.adapter import JavaAdapter
from eiplgrader.languages.sandboxed import (
    COMPILE_SECONDS,
    CompiledLanguageExecutor,
    compile_failure,
    compiling,
)
from eiplgrader.languages.toolchain import Toolchain
from eiplgrader.sandbox.process import Process, ProcessEndedError
from eiplgrader.sandbox.scratch import Scratch
from eiplgrader.sandbox.spares import Servers
from eiplgrader.values import tokens
from eiplgrader.values.cases import Call

_SPARE_RUNTIMES = 2


class JavaExecutor(CompiledLanguageExecutor):
    adapter: JavaAdapter = JavaAdapter()

    def __init__(self, sandbox: bool = True) -> None:
        super().__init__(sandbox)
        self._compilers = Servers(self._start_compiler)

    def find_toolchain(self) -> Toolchain:
        return toolchain.find_jdk()

    def prepare_code(self, code: str, test_case: dict[str, Any]) -> str:
        root, function = self.adapter.parse(code).root_node, test_case.get("function_name", "foo")
        return habits.compilation_unit(code, root, function, self._standard_names).source

    def build(self, code: str, call: Call, scratch: Scratch) -> Launch:
        folder = self._harness.folder()
        command = self.program_command(*self._argv(folder, "Harness"), readable=[str(folder)])
        self.spares.stock(command, _SPARE_RUNTIMES)
        root = self.adapter.parse(code).root_node
        unit = habits.compilation_unit(code, root, call.function_name, self._standard_names)
        try:
            classes = self._classes(unit)
        except errors.CompilationError:
            if unit.base_module_only:
                raise
            # An added import may have hidden a class of the same name, such as java.sql.Date.
            none = replace(self._standard_names, classes={})
            classes = self._classes(habits.compilation_unit(code, root, call.function_name, none))
        preamble = classes + tokens.encode(overloads.target(root, call))
        return Launch(command, preamble, _SPARE_RUNTIMES, one_call_per_process=unit.may_change_jvm)

    def cleanup(self) -> None:
        super().cleanup()
        self._compilers.close()

    @cached_property
    def _harness(self) -> toolchain.Harness:
        return toolchain.Harness(self)

    @cached_property
    def _standard_names(self) -> toolchain.StandardNames:
        return toolchain.read_standard_names(self._harness.folder())

    def _argv(self, folder: Path, main: str) -> tuple[str, ...]:
        return toolchain.java_argv(self.toolchain, folder, main)

    def _start_compiler(self) -> Process:
        folder = self._harness.folder()
        argv = self._argv(folder, "Compiler")
        return Process(self.compiler_command(*argv, folder=None, readable=[str(folder)]))

    def _classes(self, unit: habits.Unit) -> bytes:
        """The compiled classes by name, as the tokens that the harness reads."""
        with self._compilers.borrow() as compiler, compiling():
            compiler.send(tokens.encode([unit.source, unit.base_module_only]))
            try:
                kind, _, content = compiler.read_line(COMPILE_SECONDS).partition(b" ")
            except ProcessEndedError as error:
                raise errors.GraderFaultError(f"The Java compiler {error}") from error
            if kind == b"exhausted":
                raise errors.CompilationError("the code is too large or too deeply nested")
        if kind == b"errors":
            raise compile_failure(b64decode(content).decode(errors="replace"))
        return b64decode(content)
