"""The grader's side of its launchers: starting them, and writing their orders."""

import atexit
import marshal
import os
import resource
import socket
import subprocess
import sys
import tempfile
import threading
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path

from eiplgrader.errors import SandboxUnavailableError
from eiplgrader.sandbox.command import Command
from eiplgrader.sandbox.confine import landlock_version
from eiplgrader.sandbox.syscalls import compiled_filter

_SYSTEM_READABLE = ("/lib", "/lib64", "/usr/lib", "/usr/lib64", "/etc/ld.so.cache", "/dev/urandom")
_ENVIRONMENT = {"LANG": "C.UTF-8", "TZ": "UTC0"}
_BOOT = (
    "import sys; sys.path.append(sys.argv.pop());"
    "from eiplgrader.sandbox.launcher import main; main(*sys.argv[1:])"
)


def require_sandbox() -> None:
    if not landlock_version():
        raise SandboxUnavailableError(
            "This machine cannot confine generated code: that takes Linux 5.13 or newer with "
            "Landlock turned on. Use such a machine, a virtual machine or WSL 2. To run students' "
            "programs unconfined, with access to your files, pass --no-sandbox (sandbox=False)."
        )
    compiled_filter(compiler=False)


@lru_cache(maxsize=32)
def orders(command: Command) -> bytes:
    """What a new fork reads first, to learn what to become."""
    limits, folder = command.limits, command.folder
    rlimits = [
        (resource.RLIMIT_CORE, 0),
        (resource.RLIMIT_DATA, limits.memory_bytes),
        (resource.RLIMIT_STACK, limits.stack_bytes),
        (resource.RLIMIT_FSIZE, limits.disk_bytes),
        (resource.RLIMIT_NOFILE, limits.open_files),
    ]
    environment = dict(_ENVIRONMENT)
    if command.compiler:
        environment["PATH"] = os.defpath
        environment |= dict.fromkeys(("HOME", "TMPDIR"), folder) if folder else {}
    rules = None
    if command.confined:
        require_sandbox()
        own = [folder] if folder else []
        executable = [] if command.python_package else [command.argv[0]]
        readable = [*_SYSTEM_READABLE, *executable, *command.readable, *own]
        writable = [os.devnull, *(own if command.compiler else [])]
        rules = (readable, writable, compiled_filter(compiler=command.compiler))
    environment.update(command.environment)
    data = marshal.dumps(
        (command.argv, environment, folder or "/", command.compiler, rlimits, rules)
    )
    return len(data).to_bytes(4) + data


class _Launcher:
    def __init__(self, package: str) -> None:
        self.scratch_root = Path(tempfile.mkdtemp(prefix="eiplgrader-")).resolve()
        self.requests, theirs = socket.socketpair()
        arguments = (self.scratch_root, package, Path(__file__).parents[2])
        # A Python built with a shared library may need to be told where that is.
        inherited = {name: os.environ[name] for name in ("LD_LIBRARY_PATH",) if name in os.environ}
        with theirs:
            self.process = subprocess.Popen(
                [sys.executable, "-SsPB", "-c", _BOOT, *map(str, arguments)],
                stdin=theirs.fileno(),
                stdout=subprocess.DEVNULL,
                cwd="/",
                env=_ENVIRONMENT | inherited | {"PYTHONHASHSEED": "0"},
                start_new_session=True,  # Ctrl-C is the grader's to handle
            )

    def stop(self) -> None:
        self.requests.close()
        self.process.wait()


_launchers: dict[str, _Launcher] = {}
_lock = threading.Lock()


def _launcher(package: str) -> _Launcher:
    with _lock:
        if package not in _launchers or _launchers[package].process.poll() is not None:
            _launchers[package] = _Launcher(package)
        return _launchers[package]


def launch(command: Command, descriptors: Sequence[int]) -> None:
    launcher = _launcher(command.argv[0] if command.python_package else "")
    socket.send_fds(launcher.requests, [b"+"], descriptors)


def scratch_root() -> Path:
    """A private folder that goes when the grader does, even after `kill -9`."""
    root = _launcher("").scratch_root
    root.mkdir(mode=0o700, exist_ok=True)  # a cleaner of old files may have taken it
    return root


@atexit.register
def _stop_all() -> None:
    for launcher in _launchers.values():
        launcher.stop()


def _disown() -> None:
    global _lock
    _lock = threading.Lock()
    while _launchers:
        _launchers.popitem()[1].requests.close()


os.register_at_fork(after_in_child=_disown)
