"""A running command: feeding it, reading its results, and learning how it ended."""

import os
import select
import signal
import socket
import time
import weakref
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import Self

from eiplgrader.errors import GraderFaultError
from eiplgrader.sandbox import launchers
from eiplgrader.sandbox.command import MIB, Command
from eiplgrader.sandbox.supervisor import LimitExceededError, Supervisor

_CHECK_SECONDS = 0.02
_COMPILER_CHECK_SECONDS = 0.1  # a look at a compiler walks all processes and its folder
_CHUNK = 65536
_KEPT_OUTPUT = 65536


@dataclass(frozen=True)
class Exit:
    status: int  # the exit status, or minus the signal
    output: str  # the start of what it wrote to standard error, and a compiler to standard output


class ProcessEndedError(Exception):
    """The process ended where a line was awaited."""

    def __init__(self, ending: Exit) -> None:
        super().__init__(f"ended with status {ending.status}: {ending.output}")
        self.exit = ending


class Process:
    """Starts at once, in the background, and is killed on `close`. For one thread at a time.

    Waiting raises ExecutionTimeoutError or LimitExceededError when the command breaks a limit, and
    GraderFaultError when it could not start, was starved, or was killed from outside.
    """

    def __init__(self, command: Command) -> None:
        self.command = command
        orders = launchers.orders(command)
        ours, theirs = socket.socketpair()
        self._control = ours.detach()
        self._open = {self._control}
        self._closer = weakref.finalize(self, _close_all, self._open)
        _processes.add(self)
        lent = [theirs.detach()]
        try:
            self._input = self._pipe(lent, writing=True)
            self._output, self._results = self._pipe(lent), self._pipe(lent)
            launchers.launch(command, lent)
        finally:
            for descriptor in lent:
                os.close(descriptor)
        os.set_blocking(self._input, False)
        self._poll = select.poll()
        self._received = {fd: bytearray() for fd in (self._control, self._output, self._results)}
        for descriptor in self._received:
            self._poll.register(descriptor, select.POLLIN)
        self._unsent, self._last_input = memoryview(b""), False
        self._written_bytes = self._whole_lines = 0
        self.send(orders)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._closer()

    @property
    def alive(self) -> bool:
        """Whether a process that nobody is waiting on is still there."""
        if self._closer.alive:
            self._exchange(0)
        return self._control in self._open and self._reported("ended") is None

    def send(self, data: bytes, *, last: bool = False) -> None:
        """Queue input; what does not fit the pipe goes while a result is awaited."""
        self._unsent, self._last_input = memoryview(bytes(self._unsent) + data), last
        if self._input in self._open:
            self._poll.register(self._input, select.POLLOUT)
            self._write()

    def read_line(self, cpu_seconds: float) -> bytes:
        """The next line on the results descriptor, or ProcessEndedError."""
        if not self._whole_lines:
            self._wait(lambda: self._whole_lines > 0 or self._finished(), cpu_seconds)
        if not self._whole_lines:
            raise ProcessEndedError(self._exit())
        results = self._received[self._results]
        line = bytes(results[: results.index(b"\n")])
        del results[: len(line) + 1]
        self._whole_lines -= 1
        return line

    def wait(self, cpu_seconds: float) -> Exit:
        self._wait(self._finished, cpu_seconds)
        return self._exit()

    def take_output(self) -> str:
        """What has been printed since this was last asked."""
        output = self._received[self._output]
        text = output.decode(errors="replace")
        output.clear()
        return text

    def _pipe(self, lent: list[int], writing: bool = False) -> int:
        read_end, write_end = os.pipe()
        ours, theirs = (write_end, read_end) if writing else (read_end, write_end)
        self._open.add(ours)
        lent.append(theirs)
        return ours

    def _finished(self) -> bool:
        return self._open.isdisjoint(self._received)

    def _wait(self, done: Callable[[], bool], cpu_seconds: float) -> None:
        supervisor = Supervisor(self.command, cpu_seconds)
        allowed = self.command.limits.output_bytes
        self._written_bytes = len(self._received[self._results])
        interval = _COMPILER_CHECK_SECONDS if self.command.compiler else _CHECK_SECONDS
        while not done():
            self._exchange(interval)
            if self._written_bytes > allowed:
                raise LimitExceededError(f"output limit of {allowed / MIB:g} MiB")
            if time.monotonic() - supervisor.checked >= interval and not done():
                pid = self._reported("started")
                supervisor.check(int(pid) if pid else None)

    def _exchange(self, seconds: float) -> None:
        for descriptor, _ in self._poll.poll(seconds * 1000):
            if descriptor == self._input:
                self._write()
                continue
            try:
                data = os.read(descriptor, _CHUNK)
            except ConnectionResetError:
                data = b""
            if not data:
                self._drop(descriptor)
            self._written_bytes += len(data)
            if descriptor == self._results:
                self._whole_lines += data.count(b"\n")
            if descriptor != self._output or len(self._received[descriptor]) < _KEPT_OUTPUT:
                self._received[descriptor] += data

    def _write(self) -> None:
        try:
            with suppress(BlockingIOError):
                self._unsent = self._unsent[os.write(self._input, self._unsent) :]
        except BrokenPipeError:
            self._unsent, self._last_input = memoryview(b""), True
        if not self._unsent:
            if self._last_input:
                self._drop(self._input)
            else:
                self._poll.unregister(self._input)

    def _drop(self, descriptor: int) -> None:
        self._poll.unregister(descriptor)
        self._open.remove(descriptor)
        os.close(descriptor)

    def _reported(self, event: str) -> str | None:
        lines = (line.partition(" ") for line in self._received[self._control].decode().split("\n"))
        return next((detail for name, _, detail in lines if name == event), None)

    def _exit(self) -> Exit:
        if (failure := self._reported("failed")) is not None:
            name = self.command.argv[0].rpartition("/")[2]
            raise GraderFaultError(f"The sandbox could not start {name}: {failure}")
        status = self._reported("ended")
        # Our own kills are never waited for, so this one came from the kernel or a person.
        if status is None or int(status) == -signal.SIGKILL:
            raise GraderFaultError("The sandbox was killed from outside")
        return Exit(int(status), self.take_output())


def run(command: Command, cpu_seconds: float, source: bytes = b"") -> Exit:
    """Run a command to its end."""
    with Process(command) as process:
        process.send(source, last=True)
        return process.wait(cpu_seconds)


def _close_all(descriptors: set[int]) -> None:
    while descriptors:
        os.close(descriptors.pop())


def _disown() -> None:
    # A fork of the grader that kept these open would keep the processes alive and waiting.
    for process in list(_processes):
        process.close()


_processes: weakref.WeakSet[Process] = weakref.WeakSet()
os.register_at_fork(after_in_child=_disown)
