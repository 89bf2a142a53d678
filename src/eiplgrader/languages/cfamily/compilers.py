"""Compilers that have started and loaded their headers before their program arrives."""

from collections import defaultdict, deque
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path

from eiplgrader.languages.cfamily import gcc
from eiplgrader.languages.sandboxed import COMPILE_SECONDS, compiling
from eiplgrader.sandbox.command import Command
from eiplgrader.sandbox.process import Process
from eiplgrader.sandbox.scratch import Scratch

LIBRARY = "solution.so"
_Started = tuple[Process, Scratch]


class RejectedError(Exception):
    """The compiler found errors, which another reading of the program may not have."""

    def __init__(self, complaint: str) -> None:
        self.complaint = complaint


class WaitingCompilers:
    """Each compiles one program, in a folder of its own."""

    def __init__(self, command: Callable[[Sequence[str], Path], Command]) -> None:
        self._command = command
        self._waiting: defaultdict[tuple[str, ...], deque[_Started]] = defaultdict(deque)

    def compile(self, arguments: tuple[str, ...], source: str) -> bytes:
        process, scratch = self._take(arguments)
        with process, compiling():
            process.send(source.encode(errors="replace"), last=True)
            self._waiting[arguments].append(self._start(arguments))
            ending = process.wait(COMPILE_SECONDS)
        if ending.status:
            raise RejectedError(gcc.complaint_in(ending.output))
        return scratch.read(LIBRARY)

    def close(self) -> None:
        self._waiting.clear()

    def _take(self, arguments: tuple[str, ...]) -> _Started:
        with suppress(IndexError):
            while True:
                process, scratch = self._waiting[arguments].popleft()
                if process.alive and scratch.path.is_dir():
                    return process, scratch
        return self._start(arguments)

    def _start(self, arguments: tuple[str, ...]) -> _Started:
        scratch = Scratch()
        return Process(self._command((*arguments, "-o", LIBRARY), scratch.path)), scratch
