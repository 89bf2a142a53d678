"""Compiling a Rust program, with a second try where its habits need one, and running it."""

import re
from dataclasses import replace
from pathlib import Path
from typing import cast

from eiplgrader import errors
from eiplgrader.languages.batch import Launch
from eiplgrader.languages.pinning import PinningExecutor
from eiplgrader.languages.rust.adapter import RustAdapter, parameters_of
from eiplgrader.languages.rust.entry import entries
from eiplgrader.languages.rust.program import Program
from eiplgrader.languages.rust.toolchain import FLAGS, Rustc, find_rustc, harness_folder
from eiplgrader.languages.sandboxed import COMPILE_SECONDS, compile_failure, compiling
from eiplgrader.sandbox import process
from eiplgrader.sandbox.command import MIB, Limits
from eiplgrader.sandbox.scratch import Scratch
from eiplgrader.values.cases import Call
from eiplgrader.values.outcomes import Outcome, Status

# These read rustc's messages.
_UNKNOWN_NAME = re.compile(r"error\[E0(?:404|405|412|422|423|425|432|433|531|599)\]|cannot find")
_UNKNOWN_CRATE = re.compile(r"(?:crate or module|module or unlinked crate|module or crate) `(\w+)`")
_BROKEN_LIBRARY = re.compile(r"error\[E0(?:46\d|514|786)\]|extern location for eiplgrader")
_OPTIONS = (
    *FLAGS,
    *("--crate-type=cdylib", "--emit=obj", "-Ccodegen-units=1", "--error-format=short"),
)


class RustExecutor(PinningExecutor):
    adapter = RustAdapter()
    limits = Limits(stack_bytes=256 * MIB)  # unoptimised frames are large

    def find_toolchain(self) -> Rustc:
        return find_rustc()

    def compile(self, source: str, call: Call, scratch: Scratch) -> Launch:
        harness = harness_folder(cast(Rustc, self.toolchain))
        program = Program(source, call.function_name)
        if program.function and not program.function.has_error:
            count = len(parameters_of(program.function))
            if count != len(call.arguments):
                raise errors.ParameterCountError(count, len(call.arguments))
        self._compile_object(program, call, scratch, harness)
        self._link(scratch)
        return Launch(
            self.program_command(str(harness / "host"), scratch=scratch, readable=[str(harness)]),
            one_call_per_process=program.has_state,
        )

    def parse_result(self, line: bytes, call: Call) -> Outcome:
        outcome = super().parse_result(line, call)
        if outcome.status is not Status.RETURNED:
            return outcome
        # Only an argument that was lent mutably can have changed.
        changed = outcome.argument if isinstance(outcome.argument, list) else []
        first = [*changed, *call.arguments][0] if call.wants_argument else None
        return replace(outcome, argument=first)

    def _compile_object(
        self, program: Program, call: Call, scratch: Scratch, harness: Path
    ) -> None:
        choices = entries(program, call)
        entry, prelude, edition = next(choices), False, 2021
        while True:
            scratch.write("solution.rs", program.source(prelude))
            exported = "[no_mangle]" if edition < 2024 else "[unsafe(no_mangle)]"
            scratch.write("entry.rs", entry.replace("[no_mangle]", exported))
            said = self._rustc(scratch, harness, edition)
            if said is None:
                return
            lines = said.splitlines()
            own = "\n".join(line for line in lines if line.startswith("solution.rs"))
            if _BROKEN_LIBRARY.search(said) and not _BROKEN_LIBRARY.search(own):
                raise errors.GraderFaultError(f"rustc could not load a library: {said[:500]}")
            if not prelude and _UNKNOWN_NAME.search(own):
                prelude = True
            elif edition == 2021 and "only allowed in Rust 2024" in own:
                edition = 2024
            elif own or not any(line.startswith("entry.rs") for line in lines):
                raise _failure(program, own or said)
            elif program.function is None:
                raise errors.FunctionNotFoundError(call.function_name)
            elif not (entry := next(choices, "")):
                spelt = f"fn({', '.join(call.parameter_types or ())}) -> {call.expected_type}"
                raise errors.ParameterTypeError(f"'{call.function_name}' cannot be used as {spelt}")

    def _rustc(self, scratch: Scratch, harness: Path, edition: int) -> str | None:
        """What it said, if it failed."""
        rustc = cast(Rustc, self.toolchain)
        command = self.compiler_command(
            *(rustc.programs["main"], "solution.rs", f"--edition={edition}", *_OPTIONS),
            *(f"--sysroot={rustc.sysroot}", f"--extern=eiplgrader={harness}/libeiplgrader.so"),
            folder=scratch.path,
            readable=[str(harness)],
        )
        with compiling():
            ending = process.run(command, COMPILE_SECONDS)
            if ending.status not in (0, 1):
                raise process.ProcessEndedError(ending)
        return ending.output if ending.status else None

    def _link(self, scratch: Scratch) -> None:
        """The host has loaded the libraries already, so the linker need not read them."""
        rustc = cast(Rustc, self.toolchain)
        command = self.compiler_command(
            *(rustc.programs["linker"], "-shared", "-Bsymbolic", "--eh-frame-hdr", "-znoexecstack"),
            *("solution.o", rustc.builtins, "-o", "solution.so"),
            folder=scratch.path,
        )
        with compiling():
            ending = process.run(command, COMPILE_SECONDS)
        if ending.status:
            raise errors.GraderFaultError(f"The linker failed: {ending.output[:500]}")


def _failure(program: Program, said: str) -> errors.TestingError:
    crates = [*_UNKNOWN_CRATE.findall(said), *program.missing_crates]
    if crates and _UNKNOWN_NAME.search(said):
        return errors.MissingImportError(crates[0])
    return compile_failure(said)
