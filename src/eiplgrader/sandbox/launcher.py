"""The process from which every sandbox is forked.

It starts with an empty environment and is sent only descriptors, so its forks inherit no key, test
or answer. When the grader goes, however it goes, it ends them all and removes their folders.
"""

import gc
import marshal
import os
import select
import signal
import socket
import sys
from collections.abc import Callable
from contextlib import suppress
from importlib import import_module
from typing import NoReturn

from eiplgrader.sandbox import confine

RESULTS = 3
_CONTROL = 4


def main(scratch_root: str, package: str) -> None:
    home, _, name = package.rpartition("/")
    sys.path.append(home)
    run_package = import_module(name).main if package else None
    del sys.path[-2:]  # the grader's own folders, in which programs have no business
    confine.adopt_orphans()
    gc.freeze()  # or each fork's collector would copy every page
    launcher = _Launcher(run_package)
    try:
        launcher.serve()
    finally:
        launcher.end_all()
        import shutil

        shutil.rmtree(scratch_root, ignore_errors=True)


class _Launcher:
    def __init__(self, run_package: Callable[[], None] | None) -> None:
        self._run_package = run_package
        self._requests = socket.socket(fileno=0)
        self._controls: dict[int, int] = {}  # by process id; closing one asks for the kill
        self._poll = select.poll()

    def serve(self) -> None:
        child_ended, wake = os.pipe()
        os.set_blocking(wake, False)
        signal.set_wakeup_fd(wake, warn_on_full_buffer=False)
        signal.signal(signal.SIGCHLD, lambda *_: None)
        signal.signal(signal.SIGTERM, lambda *_: sys.exit())
        self._poll.register(0, select.POLLIN)
        self._poll.register(child_ended, select.POLLIN)
        while True:
            ready = {descriptor for descriptor, _ in self._poll.poll()}
            for pid in [pid for pid, control in self._controls.items() if control in ready]:
                self._end(pid)
            if child_ended in ready:
                os.read(child_ended, 4096)
                self._reap()
            if 0 in ready:
                request, descriptors, _, _ = socket.recv_fds(self._requests, 1, 4)
                if not request:
                    return
                self._start(*descriptors)

    def end_all(self) -> None:
        for pid in list(self._controls):
            self._end(pid)
        with suppress(ChildProcessError):
            while True:
                os.wait()

    def _start(self, control: int, source: int, output: int, results: int) -> None:
        try:
            pid = os.fork()
        except OSError as error:
            _report(control, f"failed {error}")
            os.close(control)
        else:
            if pid == 0:
                _become(control, source, output, results, self._run_package)
            self._controls[pid] = control
            self._poll.register(control, select.POLLIN)
            _report(control, f"started {pid}")
        for descriptor in (source, output, results):
            os.close(descriptor)

    def _reap(self) -> None:
        with suppress(ChildProcessError):
            while (ended := os.waitpid(-1, os.WNOHANG))[0]:
                if ended[0] in self._controls:
                    _report(
                        self._controls[ended[0]], f"ended {os.waitstatus_to_exitcode(ended[1])}"
                    )
                    self._end(ended[0], reaped=True)

    def _end(self, pid: int, reaped: bool = False) -> None:
        for kill in (os.killpg,) if reaped else (os.kill, os.killpg):
            with suppress(ProcessLookupError, PermissionError):
                kill(pid, signal.SIGKILL)
        control = self._controls.pop(pid)
        self._poll.unregister(control)
        os.close(control)


def _report(control: int, line: str) -> None:
    with suppress(OSError):  # the grader has stopped listening
        os.write(control, line.encode() + b"\n")


def _become(
    control: int, source: int, output: int, results: int, run_package: Callable[[], None] | None
) -> NoReturn:
    """In the fork: read the orders from the head of the input, and carry them out."""
    try:
        signal.set_wakeup_fd(-1)
        for number in (signal.SIGCHLD, signal.SIGTERM, signal.SIGPIPE, signal.SIGXFSZ):
            signal.signal(number, signal.SIG_DFL)
        os.setsid()
        size = int.from_bytes(_read_exactly(source, 4))
        argv, environment, folder, compiler, rlimits, rules = marshal.loads(
            _read_exactly(source, size)
        )
        os.dup2(source, 0)
        if compiler:  # otherwise standard output stays the launcher's, which is the null device
            os.dup2(output, 1)
        os.dup2(output, 2)
        os.dup2(results, RESULTS)
        control = os.dup2(control, _CONTROL, inheritable=False)
        os.closerange(_CONTROL + 1, 2**20)
        os.chdir(folder)
        confine.limit(rlimits)
        if rules:
            confine.confine(*rules)
        if run_package is None:
            os.execve(argv[0], argv, environment)
        os.close(control)
    except BaseException as error:
        _report(control, f"failed {error!r}")
        os._exit(1)
    try:
        run_package()
        os._exit(0)
    finally:
        os._exit(1)


def _read_exactly(descriptor: int, size: int) -> bytes:
    data = b""
    while len(data) < size:
        data += os.read(descriptor, size - len(data)) or sys.exit("the grader has gone")
    return data
