"""Executors that build a program once and run all of its tests in the sandbox."""

import errno
import logging
import os
import re
import threading
from abc import abstractmethod
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any, ClassVar

from cachetools import LRUCache

from eiplgrader import errors
from eiplgrader.languages import protocol
from eiplgrader.languages.adapter import LanguageAdapter
from eiplgrader.languages.batch import Batch, Launch
from eiplgrader.languages.executor import LanguageExecutor, ResultWithOutcome
from eiplgrader.languages.toolchain import Toolchain, find_program, libraries_beside
from eiplgrader.sandbox import process
from eiplgrader.sandbox.command import COMPILER_LIMITS, PROGRAM_LIMITS, Command, Limits
from eiplgrader.sandbox.scratch import Scratch
from eiplgrader.sandbox.spares import Spares
from eiplgrader.sandbox.supervisor import LimitExceededError
from eiplgrader.values import tokens
from eiplgrader.values.cases import UNSET, Call
from eiplgrader.values.judge import refusal_of, result_of
from eiplgrader.values.outcomes import SKIPPED, Outcome, Status

logger = logging.getLogger(__name__)

COMPILE_SECONDS = 30
LONGEST_PROGRAM = 1_000_000
_KEPT_BUILDS = 32
_SCRATCH_PATH = re.compile(r"(?:/[^/\s'\"`‘(]+)*/eiplgrader-\w{8}/tmp\w{8}/?")


class SandboxedExecutor(LanguageExecutor):
    """Safe to share between threads, and worth keeping: it holds warm processes."""

    adapter: LanguageAdapter  # the registry supplies it where a subclass does not
    limits: ClassVar[Limits] = PROGRAM_LIMITS
    compiler_limits: ClassVar[Limits] = COMPILER_LIMITS

    def __init__(self, sandbox: bool = True) -> None:
        self.sandbox = sandbox
        self.spares = Spares()

    def find_toolchain(self) -> Toolchain:
        """The config's compiler or interpreter, as "main". ToolchainError if it is missing."""
        config = self.adapter.get_config()
        name = (config.compile_command or config.run_command)[0]
        message = errors.missing_compiler if config.compile_command else errors.missing_runtime
        program = os.path.realpath(find_program(name, missing=message(name, config.display_name)))
        version = f"{program} {Path(program).stat().st_mtime_ns}"
        prefixes = (Path(program).parent.parent, Path("/usr"))
        own = (str(prefix / part) for prefix in prefixes for part in ("bin", "include", "libexec"))
        return Toolchain({"main": program}, version, libraries_beside(program), tuple(own))

    @abstractmethod
    def build(self, code: str, call: Call, scratch: Scratch) -> Launch:
        """Make the program ready for calls with this one's name, types and in-place mode.

        Raises a TestingError for a fault of the program's, such as CompilationError.
        """

    @property
    def has_own_way(self) -> bool:
        """Whether a subclass runs each test itself, and so promises nothing about threads."""
        return type(self).execute_test is not SandboxedExecutor.execute_test

    @cached_property
    def toolchain(self) -> Toolchain:
        return self.find_toolchain()

    def toolchain_version(self) -> str:
        config = self.adapter.get_config()
        if self.has_own_way and not (config.compile_command or config.run_command):
            return ""  # it names no tool
        return f"{self.toolchain.version} {self.limits} {self.compiler_limits}"

    def prepare_code(self, code: str, test_case: dict[str, Any]) -> str:
        return code

    def encode_calls(self, calls: Sequence[Call]) -> bytes:
        """A token list of calls, each [send the first argument back?, result_length, arguments]."""
        return tokens.encode([[c.wants_argument, c.result_length, c.arguments] for c in calls])

    def parse_result(self, line: bytes, call: Call) -> Outcome:
        return protocol.read_report(line, call)

    def describe_exit(self, ending: process.Exit) -> str:
        """The details of the runtime error, when a process ends in the middle of a call."""
        return protocol.describe_exit(ending)

    def execute_test(self, code: str, test_case: dict[str, Any]) -> dict[str, Any]:
        try:
            # None, which stands in for a value that the core keeps back, need not fit its type.
            expected = {"expected": UNSET} if test_case.get("expected", UNSET) is None else {}
            case = self.adapter.read_case({**test_case, **expected})
            self.adapter.check_call(code, case.call)
        except errors.InplaceModeError as error:
            return refusal_of(test_case, error)
        except ValueError as error:
            logger.info("Test case validation error: %s", error)
            raise
        (outcome,) = self._run_group(code, [case.call], False)
        result = result_of(replace(case, expected=None) if expected else case, outcome)
        return ResultWithOutcome(result, outcome)

    def run_calls(
        self, code: str, calls: Sequence[Call], stop_at_timeout: bool = False
    ) -> list[Outcome]:
        if self.has_own_way:
            return super().run_calls(code, calls, stop_at_timeout)
        groups: defaultdict[object, list[int]] = defaultdict(list)
        for index, call in enumerate(calls):
            groups[self._build_key(code, call)].append(index)
        outcomes: dict[int, Outcome] = {}
        for indices in groups.values():
            group = self._run_group(code, [calls[index] for index in indices], stop_at_timeout)
            outcomes.update(zip(indices, group, strict=True))
            if stop_at_timeout and any(outcome.status is Status.TIMEOUT for outcome in group):
                break
        return [outcomes.get(index, SKIPPED) for index in range(len(calls))]

    def cleanup(self) -> None:
        self.spares.close()
        self._folders.clear()

    def program_command(
        self, *argv: str, scratch: Scratch | None = None, readable: Sequence[str] = ()
    ) -> Command:
        return Command(
            argv,
            readable=(*self.toolchain.readable, *readable),
            folder=str(scratch.path) if scratch else None,
            environment=tuple(self.toolchain.environment.items()),
            limits=self.limits,
            confined=self.sandbox,
        )

    def compiler_command(
        self,
        *argv: str,
        folder: Path | None,
        readable: Sequence[str] = (),
        environment: Mapping[str, str] | None = None,
    ) -> Command:
        command = self.program_command(
            *argv, readable=(*self.toolchain.compiler_readable, *readable)
        )
        return replace(
            command,
            folder=str(folder) if folder else None,
            environment=(*command.environment, *(environment or {}).items()),
            limits=self.compiler_limits,
            compiler=True,
        )

    def write_source_file(self, source: str, scratch: Scratch | None = None) -> Path:
        """Without `scratch`, in a folder of its own that lasts until `cleanup`."""
        if scratch is None:
            self._folders.append(scratch := Scratch())
        return scratch.write(f"solution{self.adapter.get_config().file_extensions[0]}", source)

    @cached_property
    def _folders(self) -> list[Scratch]:
        return []

    def _prepared(self, code: str, call: Call) -> str:
        return self.prepare_code(code, call.as_dict())

    def _build_key(self, code: str, call: Call) -> object:
        """Calls with equal keys share a build. `prepare_code` may write in a test's values."""
        if type(self).build in (InterpretedLanguageExecutor.build, CompiledLanguageExecutor.build):
            with suppress(errors.TestingError, errors.ToolchainError):  # `build` will report it
                return self._prepared(code, call), _shape(call)
        return code, _shape(call)

    def _launch(self, code: str, call: Call) -> Launch:
        scratch = Scratch()
        return replace(self.build(code, call, scratch), scratch=scratch)

    def _run_group(self, code: str, calls: Sequence[Call], stop_at_timeout: bool) -> list[Outcome]:
        try:
            if len(code) > LONGEST_PROGRAM:
                raise errors.CompilationError(f"the code is over {LONGEST_PROGRAM:,} characters")
            if not self.adapter.is_identifier(calls[0].function_name):  # it goes into source
                raise errors.FunctionNotFoundError(calls[0].function_name)
            launch = self._launch(code, calls[0])
            batch = Batch(
                launch, self.spares, self.encode_calls, self.parse_result, self.describe_exit
            )
            outcomes = batch.run(calls, stop_at_timeout)
        except (errors.TestingError, errors.ToolchainError, OSError) as error:
            outcomes = [Outcome.of_error(error)] * len(calls)
        return list(map(_without_paths, outcomes))


class InterpretedLanguageExecutor(SandboxedExecutor):
    """By default, runs what `prepare_code` gives with the config's `run_command`."""

    @property
    def interpreter(self) -> str:
        return self.toolchain.programs["main"]

    def write_temp_file(self, source: str, scratch: Scratch | None = None) -> Path:
        return self.write_source_file(source, scratch)

    def build(self, code: str, call: Call, scratch: Scratch) -> Launch:
        options = self.adapter.get_config().run_command[1:]
        name = self.write_temp_file(self._prepared(code, call), scratch).name
        return Launch(self.program_command(self.interpreter, *options, name, scratch=scratch))

    def _prepared(self, code: str, call: Call) -> str:
        return self.prepare_code(code, self.validate_or_infer_types(call.as_dict()))


class CompiledLanguageExecutor(SandboxedExecutor):
    """Compiles what `prepare_code` gives, once for all tests, and keeps the latest builds.

    They are made from students' words, so they are kept for the life of the process alone.
    """

    def __init__(self, sandbox: bool = True) -> None:
        super().__init__(sandbox)
        self._builds: LRUCache[object, Launch] = LRUCache(_KEPT_BUILDS)
        self._builds_lock = threading.Lock()

    def compile(self, source: str, call: Call, scratch: Scratch) -> Launch:
        """Turn prepared source into something to launch, or raise CompilationError.

        By default the config's `compile_command` gets the source file's name, and must write the
        executable that its `run_command` names.
        """
        config, toolchain = self.adapter.get_config(), self.toolchain
        argv = [toolchain.programs["main"], *(config.compile_command or ())[1:]]
        argv.append(self.write_source_file(source, scratch).name)
        run_compiler(
            self.compiler_command(*argv, folder=scratch.path, readable=os.get_exec_path({}))
        )
        executable, *options = config.run_command
        return Launch(
            self.program_command(scratch.executable(executable), *options, scratch=scratch)
        )

    def build(self, code: str, call: Call, scratch: Scratch) -> Launch:
        self.toolchain  # noqa: B018 - a missing compiler is reported before any fault in the code
        return self.compile(self._prepared(code, call), call, scratch)

    def cleanup(self) -> None:
        super().cleanup()
        with self._builds_lock:
            self._builds.clear()

    def _launch(self, code: str, call: Call) -> Launch:
        key = self._build_key(code, call)
        with self._builds_lock:
            launch = self._builds.get(key)
        if launch is None or not os.access(launch.command.argv[0], os.X_OK):
            launch = super()._launch(code, call)
            with self._builds_lock:
                self._builds[key] = launch
        return launch


@contextmanager
def compiling() -> Iterator[None]:
    """Within this, a compiler that breaks a limit is a compilation error."""
    try:
        yield
    except errors.ExecutionTimeoutError:
        raise errors.CompilationError(f"it took more than {COMPILE_SECONDS} seconds") from None
    except LimitExceededError as error:
        raise errors.CompilationError(f"the compiler's {error.limit} was exceeded") from None
    except process.ProcessEndedError as error:
        raise compile_failure(error.exit.output or protocol.describe_exit(error.exit)) from None


def run_compiler(command: Command, source: bytes = b"") -> str:
    """Gives the compiler's output, or raises CompilationError with it."""
    with compiling():
        ending = process.run(command, COMPILE_SECONDS, source)
        if ending.status:
            raise process.ProcessEndedError(ending)
    return ending.output


def compile_failure(output: str) -> errors.TestingError:
    if any(
        os.strerror(number).lower() in output.lower() for number in (errno.ENOSPC, errno.EDQUOT)
    ):
        return errors.GraderFaultError("The compiler had no room left on the disk")
    return errors.CompilationError(protocol.shortened(_SCRATCH_PATH.sub("", output).strip()))


def _shape(call: Call) -> object:
    """All of a call on which a build may depend."""
    types = (call.parameter_types, call.expected_type, call.result_length is None)
    return (call.function_name, len(call.arguments), call.inplace, *types)


def _without_paths(outcome: Outcome) -> Outcome:
    if outcome.message is None:
        return outcome
    return replace(outcome, message=_SCRATCH_PATH.sub("", outcome.message))
