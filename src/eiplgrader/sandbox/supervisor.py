"""The limits that rlimits cannot give, checked while the grader waits for a process."""

import os
import sys
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from eiplgrader.errors import ExecutionError, ExecutionTimeoutError, GraderFaultError
from eiplgrader.sandbox.command import MIB, Command

# A process that has had neither its CPU time nor its sleep by then was starved.
PATIENCE_FACTOR, PATIENCE_SECONDS = 10, 30
_LONGEST_STEP = 0.2  # a longer gap between checks says nothing of what the process did in it


class LimitExceededError(ExecutionError):
    def __init__(self, limit: str) -> None:
        super().__init__(f"{limit} exceeded")
        self.limit = limit


@dataclass
class _Usage:
    cpu_seconds: float = 0
    memory_bytes: int = 0
    threads: int = 0
    processes: int = 0
    asleep: bool = True


class Supervisor:
    """Watches one step of a process's work, such as one test or one compilation."""

    def __init__(self, command: Command, cpu_seconds: float) -> None:
        self._command, self._allowed = command, cpu_seconds
        self._started = self.checked = time.monotonic()
        self._cpu_before: float | None = None
        self._slept = 0.0

    def check(self, pid: int | None) -> None:
        now = time.monotonic()
        step, self.checked = now - self.checked, now
        if pid is not None:
            usage = _measure(pid, alone=self._command.confined and not self._command.compiler)
            self._check_sizes(usage)
            # Quick steps, which are nearly all, end before this first look and cost nothing.
            if self._cpu_before is None:
                self._cpu_before = usage.cpu_seconds
            self._slept += min(step, _LONGEST_STEP) * usage.asleep
            if max(usage.cpu_seconds - self._cpu_before, self._slept) > self._allowed:
                raise ExecutionTimeoutError
        if now - self._started > PATIENCE_FACTOR * self._allowed + PATIENCE_SECONDS:
            raise GraderFaultError("The machine was too busy to give the program its time")

    def _check_sizes(self, usage: _Usage) -> None:
        limits, folder = self._command.limits, self._command.folder
        if usage.memory_bytes > limits.memory_bytes + limits.stack_bytes:
            raise LimitExceededError(f"memory limit of {limits.memory_bytes // MIB} MiB")
        if usage.processes > limits.processes:
            raise LimitExceededError(f"limit of {limits.processes} processes")
        if usage.threads > limits.threads:
            raise LimitExceededError(f"limit of {limits.threads} threads")
        if self._command.compiler and folder and _is_over(Path(folder), limits.disk_bytes):
            raise LimitExceededError(f"disk limit of {limits.disk_bytes // MIB} MiB")


def _measure(leader: int, alone: bool) -> _Usage:
    import psutil

    usage = _Usage()
    for pid in [leader] if alone else psutil.pids():
        with suppress(psutil.Error, ProcessLookupError, PermissionError, FileNotFoundError):
            if os.getpgid(pid) != leader:
                continue
            process = psutil.Process(pid)
            with process.oneshot():
                usage.cpu_seconds += sum(process.cpu_times()[:4])
                usage.memory_bytes += process.memory_info().rss
                usage.threads += (threads := process.num_threads())
                usage.processes += 1
                usage.asleep &= process.status() in (psutil.STATUS_SLEEPING, psutil.STATUS_ZOMBIE)
            if usage.asleep and threads > 1 and sys.platform == "linux":
                others = (psutil.Process(int(tid)) for tid in os.listdir(f"/proc/{pid}/task"))  # noqa: PTH208
                usage.asleep = all(thread.status() != psutil.STATUS_RUNNING for thread in others)
    usage.asleep &= usage.processes > 0
    return usage


def _is_over(folder: Path, allowed_bytes: int) -> bool:
    used = 0
    with suppress(FileNotFoundError):  # the compiler removed something as we looked
        for path in folder.rglob("*"):
            used += max(path.lstat().st_size, 4096)  # an empty file takes room too
            if used > allowed_bytes:
                return True
    return False
