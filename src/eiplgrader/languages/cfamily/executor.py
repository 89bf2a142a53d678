"""A program becomes a shared library, which a ready-made host loads anew for each test."""

import os
import re
import shutil
from abc import abstractmethod
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, ClassVar

from eiplgrader import cache, errors
from eiplgrader.languages import syntax
from eiplgrader.languages.batch import Launch
from eiplgrader.languages.cfamily import gcc, habits
from eiplgrader.languages.cfamily.adapter import CFamilyAdapter
from eiplgrader.languages.cfamily.compilers import LIBRARY, RejectedError, WaitingCompilers
from eiplgrader.languages.cfamily.dialect import as_text
from eiplgrader.languages.cfamily.targets import Target, first_array
from eiplgrader.languages.sandboxed import CompiledLanguageExecutor, compile_failure, run_compiler
from eiplgrader.languages.toolchain import Toolchain
from eiplgrader.sandbox.command import MIB, Command, Limits
from eiplgrader.sandbox.process import Exit
from eiplgrader.sandbox.scratch import Scratch
from eiplgrader.values import tokens
from eiplgrader.values.cases import Call
from eiplgrader.values.outcomes import Outcome
from eiplgrader.values.types import Kind

if TYPE_CHECKING:
    from tree_sitter import Node

OWN = "eiplgrader_own_"  # the prefix that keeps a program's name apart from a library's
_CALLER = "eiplgrader_caller"
_SHARED_HARNESS = Path(__file__).with_name("harness")
_INCLUDE = re.compile(r"^#include <(.+)>", re.MULTILINE)
_END_OF_INPUT = re.compile(r"^(input\.h|stdin):\d+:", re.MULTILINE)
_MOST_MISSING_HEADERS = 4
# These change the C library's own state, which loading a program anew does not reset.
_PROCESS_STATE = ("setenv", "putenv", "rand48", "setlocale", "locale::global", "fesetround")


@dataclass(frozen=True)
class Attempt:
    """One way to read a program."""

    prelude: str | None  # the precompiled headers; with None, the program's own includes
    renamed: bool = False  # its own names are set apart from the library's
    using_std: bool = False
    missing_headers: tuple[str, ...] = ()


class GccExecutor(CompiledLanguageExecutor):
    adapter: CFamilyAdapter
    limits = Limits(stack_bytes=256 * MIB)
    gcc_language: ClassVar[str]
    harness: ClassVar[Path]
    caller_header: ClassVar[str]  # what the calling code needs, and every prelude includes
    host_sources: ClassVar[tuple[str, ...]] = ()

    def __init__(self, sandbox: bool = True) -> None:
        super().__init__(sandbox)
        self._compilers = WaitingCompilers(self._gcc)

    @abstractmethod
    def language_options(self, prelude: str | None) -> tuple[str, ...]: ...

    @abstractmethod
    def first_attempt(self, root: "Node", call: Call) -> Attempt: ...

    @abstractmethod
    def next_attempt(self, failed: Attempt, complaint: str) -> Attempt | None:
        """Another reading, with a prelude, that may compile."""

    @abstractmethod
    def caller(self, root: "Node", target: Target, call: Call) -> str:
        """The source of `eiplgrader_call`, which takes its values from the host."""

    @abstractmethod
    def adapted(self, source: str, root: "Node", attempt: Attempt) -> str:
        """The program and its caller, with the attempt's names."""

    def language_edits(self, root: "Node") -> Iterable[habits.Edit]:
        return ()

    def find_toolchain(self) -> Toolchain:
        config = self.adapter.config
        (name,) = config.compile_command or ()
        return gcc.find_gcc(name, config.display_name, self.gcc_language)

    def compile(self, source: str, call: Call, scratch: Scratch) -> Launch:
        source = source.removeprefix("\ufeff")
        root = self.adapter.parse(source).root_node
        if demo := list(habits.without_demo(root, call.function_name)):
            source = syntax.edit(source, demo)
            root = self.adapter.parse(source).root_node
        try:
            target = self.adapter.target(root, call)
        except errors.StructuralError:
            if root.has_error:  # a syntax error may be what hides the function
                self._library(source, root, None, call)
            raise
        scratch.write(LIBRARY, self._library(source, root, target, call))
        host = str(self._product("host", self._build_host) / "host")
        result = self.adapter.type_of(call.expected_type).kind
        points_to = [result is Kind.OPTIONAL, result is Kind.STRING]
        plan = tokens.encode([target.size_at, target.row_sizes_at, *points_to])
        return Launch(
            self.program_command(host, f"./{LIBRARY}", scratch=scratch),
            plan,
            one_call_per_process=any(word in source for word in _PROCESS_STATE),
        )

    def encode_calls(self, calls: Sequence[Call]) -> bytes:
        return tokens.encode([[int(c.inplace), *_lengths(c), c.arguments] for c in calls])

    def parse_result(self, line: bytes, call: Call) -> Outcome:
        outcome = super().parse_result(line, call)
        if outcome.message:
            return replace(outcome, message=outcome.message.replace(OWN, ""))
        first = (*(call.parameter_types or ()), None)[0]
        return replace(
            outcome,
            value=as_text(outcome.value, self.adapter.type_of(call.expected_type)),
            argument=as_text(outcome.argument, self.adapter.type_of(first)),
        )

    def describe_exit(self, ending: Exit) -> str:
        said = ending.output.replace(OWN, "").replace("host: solution.", "solution.")
        return super().describe_exit(replace(ending, output=said))

    def cleanup(self) -> None:
        super().cleanup()
        self._compilers.close()

    def _library(self, source: str, root: "Node", target: Target | None, call: Call) -> bytes:
        def compiled(attempt: Attempt, target: Target | None = target) -> bytes:
            unit = self._unit(source, root, attempt, target, call)
            return self._compilers.compile(self._arguments(attempt.prelude), unit)

        attempt: Attempt | None = self.first_attempt(root, call)
        while attempt:
            try:
                return compiled(attempt)
            except RejectedError as rejection:
                last, complaint = attempt, rejection.complaint
                attempt = self._after(last, complaint)
        try:
            return compiled(Attempt(None, missing_headers=last.missing_headers))
        except RejectedError:
            if last.missing_headers:
                raise errors.MissingImportError(last.missing_headers[0]) from None
        # The caller may be at fault, or be swallowed by an unclosed brace.
        if target and (root.has_error or _CALLER in complaint or self.caller_header in complaint):
            try:
                compiled(last, target=None)
            except RejectedError as rejection:
                complaint = rejection.complaint
            else:
                text = target.function.signature.text
                raise errors.ParameterTypeError(f"{text} cannot be called with the test's values")
        last_line = source.rstrip().count("\n") + 1
        complaint = _END_OF_INPUT.sub(f"{self._file_name}:{last_line}:", complaint)
        raise compile_failure(complaint.replace(OWN, ""))

    def _after(self, failed: Attempt, complaint: str) -> Attempt | None:
        header, missing = gcc.missing_header(complaint), failed.missing_headers
        if header and header not in missing and len(missing) < _MOST_MISSING_HEADERS:
            return replace(failed, missing_headers=(*missing, header))  # it may well be unused
        return None if "fatal error" in complaint else self.next_attempt(failed, complaint)

    def _unit(
        self, source: str, root: "Node", attempt: Attempt, target: Target | None, call: Call
    ) -> str:
        headers = {*attempt.missing_headers, *(self._standard_headers if attempt.prelude else ())}
        edits = list(habits.without_includes(root, headers))
        if attempt.prelude:
            edits += [*habits.prototypes(root), *self.language_edits(root)]
        if target and call.inplace != "1":
            edits += habits.missing_return_trap(target.function)
        unit = f'#line 1 "{self._file_name}"\n{syntax.edit(source, edits)}\n'
        if target:
            unit += f'\n#line 1 "{_CALLER}"\n{self.caller(root, target, call)}\n'
        return self.adapted(unit, root, attempt)

    def _options(self, prelude: str | None) -> tuple[str, ...]:
        # A variable that is read before it is set must give the same verdict on every run.
        zeroed = ("-ftrivial-auto-var-init=zero",) * (gcc.major_version(self.toolchain) >= 12)
        common = ("-pipe", "-O0", "-fPIC", "-fsigned-char", "-fwrapv", "-ffp-contract=off")
        return (*common, *zeroed, *self.language_options(prelude))

    def _arguments(self, prelude: str | None) -> tuple[str, ...]:
        header = prelude or self.caller_header

        def precompile(folder: Path) -> None:
            options = (*self._options(prelude), "-x", f"{self.gcc_language}-header")
            if prelude:
                run_compiler(self._gcc((*options, header), folder))

        folder = self._product(header.partition(".")[0], precompile)
        return (
            *self._options(prelude),
            *("-fno-diagnostics-show-caret", "-fno-show-column", "-fmax-errors=10"),
            *("-shared", "-nodefaultlibs", "-fno-use-linker-plugin", "-Wl,-Bsymbolic"),
            *("-include", str(folder / header), "-x", self.gcc_language, str(folder / "input.h")),
            "-lgcc",
        )

    def _build_host(self, folder: Path) -> None:
        shared = ("host.c", "reading.c", "writing.c")
        for name in shared:
            options = ("-x", "c", "-std=gnu11", "-O1", "-fPIC", "-fno-builtin", "-fexceptions")
            run_compiler(self._gcc((*options, "-c", name), folder))
        objects = [Path(name).with_suffix(".o").name for name in shared]
        # The program's library is linked to nothing, and finds all that it needs in the host.
        linking = ("-rdynamic", "-pthread", "-Wl,--no-as-needed", "-lm", "-ldl", "-o", "host")
        sources = (*self._options(None), *self.host_sources, *objects)
        run_compiler(self._gcc((*sources, *linking), folder))
        (folder / "host").chmod(0o700)

    def _product(self, name: str, build: Callable[[Path], None]) -> Path:
        def filled(folder: Path) -> None:
            for file in self._harness_files:
                shutil.copy(file, folder)
            try:
                build(folder)
            except errors.CompilationError as error:
                language = self.adapter.config.display_name
                raise errors.ToolchainError(
                    f"The {language} harness does not build with this compiler. {error}"
                ) from error

        return cache.product(f"{self.adapter.config.name}-{name}", [self._key], filled)

    def _gcc(self, arguments: Sequence[str], folder: Path) -> Command:
        programs = self.toolchain.programs
        path = os.pathsep.join(str(Path(programs[name]).parent) for name in ("as", "ld"))
        product = arguments[arguments.index("-include") + 1] if "-include" in arguments else None
        return self.compiler_command(
            programs["main"],
            *arguments,
            folder=folder,
            readable=[str(Path(product).parent)] if product else [],
            environment={"PATH": path, "LC_ALL": "C"},
        )

    @property
    def _file_name(self) -> str:
        return f"solution{self.adapter.config.file_extensions[0]}"

    @cached_property
    def _harness_files(self) -> list[Path]:
        return sorted([*_SHARED_HARNESS.iterdir(), *self.harness.iterdir()])

    @cached_property
    def _key(self) -> str:
        sources = [file.read_text("utf-8") for file in self._harness_files]
        options = [self._options(file.name) for file in self._harness_files]
        return cache.digest(self.toolchain.version, sources, options)

    @cached_property
    def _standard_headers(self) -> frozenset[str]:
        """Those that some prelude supplies, which a program therefore need not load."""
        preludes = (file.read_text("utf-8") for file in self.harness.glob("prelude*"))
        # Including assert.h again is how a program turns its assertions on or off.
        return frozenset(_INCLUDE.findall("".join(preludes))) - {"assert.h", "cassert"}


def _lengths(call: Call) -> tuple[int | None, int | None, list[int]]:
    """The test's `result_length`, and the lengths of its first array and of that array's rows."""
    array = first_array(call)
    rows = [len(row) for row in array or () if isinstance(row, list)]
    return call.result_length, None if array is None else len(array), rows
