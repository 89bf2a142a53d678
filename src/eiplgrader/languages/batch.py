"""Running a built program's calls, so that a crash, exit or hang costs that call alone."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from eiplgrader import errors
from eiplgrader.languages import protocol
from eiplgrader.sandbox.command import Command
from eiplgrader.sandbox.process import Exit, Process, ProcessEndedError
from eiplgrader.sandbox.scratch import Scratch
from eiplgrader.sandbox.spares import Spares, core_count
from eiplgrader.values.cases import Call
from eiplgrader.values.outcomes import SKIPPED, Outcome, Status

_START_SECONDS = 30
_SLOW_SECONDS = 0.25  # after a call this slow, the others are worth a process and a core each


@dataclass(frozen=True)
class Launch:
    """How to run a program that has been built."""

    command: Command
    preamble: bytes = b""  # sent ahead of the calls, such as the program for a warm runtime
    # How many processes to keep started. Only for a command that is the same for every program.
    spares: int = 0
    # For a program with global state that its harness cannot renew between calls.
    one_call_per_process: bool = False
    scratch: Scratch | None = None  # kept for as long as the launch is


@dataclass(frozen=True)
class Batch:
    launch: Launch
    spares: Spares
    encode_calls: Callable[[Sequence[Call]], bytes]
    parse_result: Callable[[bytes, Call], Outcome]
    describe_exit: Callable[[Exit], str]

    def run(self, calls: Sequence[Call], stop_at_timeout: bool) -> list[Outcome]:
        outcomes: list[Outcome] = []
        while rest := calls[len(outcomes) :]:
            done, slow = self._in_one_process(
                rest[: 1 if self.launch.one_call_per_process else None]
            )
            outcomes += done
            if stop_at_timeout and done[-1].status is Status.TIMEOUT:
                return outcomes + [SKIPPED] * (len(calls) - len(outcomes))
            if slow:
                return outcomes + self._in_parallel(calls[len(outcomes) :], stop_at_timeout)
        return outcomes

    def _in_parallel(self, calls: Sequence[Call], stop_at_timeout: bool) -> list[Outcome]:
        from concurrent.futures import ThreadPoolExecutor

        timed_out = False

        def run_one(call: Call) -> Outcome:
            nonlocal timed_out
            if timed_out and stop_at_timeout:
                return SKIPPED
            (outcome,), _ = self._in_one_process([call])
            timed_out |= outcome.status is Status.TIMEOUT
            return outcome

        with ThreadPoolExecutor(core_count()) as pool:
            return list(pool.map(run_one, calls))

    def _in_one_process(self, calls: Sequence[Call]) -> tuple[list[Outcome], bool]:
        """The outcomes of one or more of the first calls, and whether the last was slow."""
        outcomes: list[Outcome] = []
        with self._start(calls) as process:
            for call in calls:
                started = time.monotonic()
                try:
                    outcomes.append(self.parse_result(process.read_line(call.timeout), call))
                except errors.ExecutionTimeoutError as error:
                    return [*outcomes, Outcome.of_error(error)], True
                except (ProcessEndedError, errors.ExecutionError) as error:
                    # An earlier call may have done the damage, so only a first call is blamed.
                    return outcomes or [self._crash(error)], False
                if time.monotonic() - started > _SLOW_SECONDS and core_count() > 1:
                    return outcomes, True
        return outcomes, False

    def _start(self, calls: Sequence[Call]) -> Process:
        launch = self.launch
        process = self.spares.take(launch.command) if launch.spares else Process(launch.command)
        process.send(launch.preamble + self.encode_calls(calls), last=True)
        if launch.spares:
            self.spares.stock(launch.command, launch.spares)
            try:
                if (line := process.read_line(_START_SECONDS)) != protocol.READY:
                    raise errors.GraderFaultError(repr(line[:100]))
            except (ProcessEndedError, errors.TestingError) as error:
                process.close()
                raise errors.GraderFaultError(f"The runtime did not start: {error}") from error
        return process

    def _crash(self, error: Exception) -> Outcome:
        if isinstance(error, ProcessEndedError):
            error = errors.ExecutionError(self.describe_exit(error.exit))
        return Outcome.of_error(error)
