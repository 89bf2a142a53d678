"""Building with Go's compiler and linker directly, which needs no module and no build cache."""

import re
from dataclasses import replace
from typing import Any

from eiplgrader import errors
from eiplgrader.languages import protocol
from eiplgrader.languages.batch import Launch
from eiplgrader.languages.go import entry, habits, toolchain
from eiplgrader.languages.go.adapter import DIALECT, GoAdapter, usual_form
from eiplgrader.languages.go.repairs import PREPARED_FILE, repaired
from eiplgrader.languages.pinning import PinningExecutor
from eiplgrader.languages.sandboxed import COMPILE_SECONDS, compile_failure, compiling
from eiplgrader.languages.toolchain import Toolchain
from eiplgrader.sandbox import process
from eiplgrader.sandbox.command import Command
from eiplgrader.sandbox.scratch import Scratch
from eiplgrader.values.cases import Call
from eiplgrader.values.data import SEQUENCES, SETS, Value
from eiplgrader.values.outcomes import Outcome
from eiplgrader.values.spellings import parse_type
from eiplgrader.values.types import Kind, Type

_MOST_COMPILATIONS = 4
_ENTRY_FILE, _ARCHIVE, _EXECUTABLE = "entry.go", "main.a", "solution"
# Both tools end too soon for collecting garbage to be worth its time.
_TOOL_SETTINGS = {"GOGC": "off", "GOMEMLIMIT": "1GiB", "GOMAXPROCS": "1"}
_OWN_PLACE = re.compile(rf"^\S*({_ENTRY_FILE}|{PREPARED_FILE}):\d+:\d+: ", re.M)


class GoExecutor(PinningExecutor):
    adapter: GoAdapter = GoAdapter()

    def find_toolchain(self) -> Toolchain:
        return toolchain.find_go()

    def prepare_code(self, code: str, test_case: dict[str, Any]) -> str:
        root, function = self.adapter.parse(code).root_node, test_case.get("function_name", "foo")
        return habits.read_program(code, root, function).source

    def build(self, code: str, call: Call, scratch: Scratch) -> Launch:
        go, root = self.toolchain, self.adapter.parse(code).root_node
        program = habits.read_program(code, root, call.function_name)
        function = entry.function_value(root, call)
        library = toolchain.library_for(go, [each.path for each in program.imports])
        # The linker starts up while the compiler works, and then waits for its list of packages.
        options = ("-s", "-w", "-linkmode=internal", "-importcfg=/dev/stdin", "-o", _EXECUTABLE)
        with process.Process(self._tool("link", library, scratch, *options, _ARCHIVE)) as linker:
            self._compile(program, function or "nil", library, scratch)
            if function is None:
                raise errors.FunctionNotFoundError(call.function_name)
            with compiling():
                linker.send(library.import_config, last=True)
                if (ending := linker.wait(COMPILE_SECONDS)).status:
                    raise process.ProcessEndedError(ending)
        command = self.program_command(scratch.executable(_EXECUTABLE), scratch=scratch)
        return Launch(command, one_call_per_process=program.has_state)

    def parse_result(self, line: bytes, call: Call) -> Outcome:
        outcome = super().parse_result(line, call)
        value = _with_runes(outcome.value, parse_type(call.expected_type or "any", DIALECT))
        first = parse_type((*(call.parameter_types or ()), "any")[0], DIALECT)
        return replace(outcome, value=value, argument=_with_runes(outcome.argument, first))

    def describe_exit(self, ending: process.Exit) -> str:
        """The runtime's one line on what went wrong, without its addresses."""
        lines = ending.output.splitlines()
        cause = next((line for line in lines if line.startswith(("fatal error: ", "panic: "))), "")
        return protocol.shortened(cause) or super().describe_exit(ending)

    def _compile(
        self, program: habits.Program, function: str, library: toolchain.Library, scratch: Scratch
    ) -> None:
        options = ["-p=main", "-e", "-complete", "-dwarf=false", f"-trimpath={scratch.path}"]
        options += [f"-importcfg={library.folder}/importcfg", "-pack", "-o", _ARCHIVE]
        command = self._tool("compile", library, scratch, *options, PREPARED_FILE, _ENTRY_FILE)
        version = toolchain.minor_version(self.toolchain.version)
        for each in program.imports:
            if each.path not in library.packages or each.path.startswith("eiplgrader/"):
                raise errors.MissingImportError(each.path)
        for _ in range(_MOST_COMPILATIONS):
            scratch.write(PREPARED_FILE, program.source)
            scratch.write(_ENTRY_FILE, entry.entry_file(function, program.lacking, version))
            with compiling():
                ending = process.run(command, COMPILE_SECONDS)
            if not ending.status:
                return
            program, before = repaired(program, ending.output), program
            if program == before:
                break
        raise compile_failure(_OWN_PLACE.sub("", ending.output) or protocol.describe_exit(ending))

    def _tool(
        self, name: str, library: toolchain.Library, scratch: Scratch, *options: str
    ) -> Command:
        return self.compiler_command(
            self.toolchain.programs[name],
            *options,
            folder=scratch.path,
            readable=[str(library.folder)],
            environment=_TOOL_SETTINGS,
        )


def _with_runes(value: Value, declared: Type) -> Value:
    """A rune is a number at run time, so only the test's type can say that it is a character."""
    if declared.kind is Kind.CHAR:
        return usual_form(value, declared)
    if "char" not in str(declared):
        return value
    first, last = declared.items[0], declared.items[-1]
    if declared.kind is Kind.OPTIONAL:
        return _with_runes(value, first)
    if isinstance(value, dict):
        return {_with_runes(key, first): _with_runes(item, last) for key, item in value.items()}
    if not isinstance(value, SEQUENCES + SETS):
        return value
    positional = declared.kind is Kind.TUPLE and len(value) == len(declared.items)
    return type(value)(
        map(_with_runes, value, declared.items if positional else [first] * len(value))
    )
