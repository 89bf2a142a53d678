"""Processes that are kept ready, so that nobody waits for a runtime to start."""

import os
import threading
from collections import defaultdict, deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from eiplgrader.sandbox.command import Command
from eiplgrader.sandbox.process import Process


def core_count() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _first_alive(waiting: deque[Process]) -> Process | None:
    with suppress(IndexError):
        while not (process := waiting.popleft()).alive:
            process.close()
        return process
    return None


class Spares:
    """Unused processes, each of which will run one program and then end."""

    def __init__(self) -> None:
        self._waiting: defaultdict[Command, deque[Process]] = defaultdict(deque)

    def take(self, command: Command) -> Process:
        return _first_alive(self._waiting[command]) or Process(command)

    def stock(self, command: Command, count: int) -> None:
        waiting = self._waiting[command]
        while len(waiting) < count:
            waiting.append(Process(command))

    def close(self) -> None:
        self._waiting.clear()


class Servers:
    """Long-lived compilers. Each serves many programs in turn, so it must run none of them."""

    def __init__(self, start: Callable[[], Process], most: int | None = None, uses: int = 1000):
        self._start, self._most_uses = start, uses
        self._slots = threading.Semaphore(most or min(core_count(), 8))
        self._idle: deque[Process] = deque()
        self._uses: dict[Process, int] = {}

    @contextmanager
    def borrow(self) -> Iterator[Process]:
        """An exception inside the block ends the server, whose state is then unknown."""
        with self._slots:
            server = _first_alive(self._idle) or self._start()
            uses = self._uses.pop(server, 0) + 1
            try:
                yield server
            except BaseException:
                server.close()
                raise
            if uses < self._most_uses:
                self._uses[server] = uses
                self._idle.appendleft(server)  # the warmest serves next
            else:
                server.close()

    def close(self) -> None:
        self._idle.clear()
        self._uses.clear()
