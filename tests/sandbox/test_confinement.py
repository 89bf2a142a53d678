"""Each denial and each limit, from a real program. test_ordinary_user.py runs this file again."""

import os
import signal
import socket
import subprocess
import sys
import time
from dataclasses import replace
from pathlib import Path

import psutil
import pytest

from eiplgrader.errors import ExecutionError, ExecutionTimeoutError, GraderFaultError
from eiplgrader.sandbox import supervisor
from eiplgrader.sandbox.command import COMPILER_LIMITS, MIB, PROGRAM_LIMITS, Command
from eiplgrader.sandbox.process import Process, run
from eiplgrader.sandbox.scratch import Scratch

either_role = pytest.mark.parametrize("compiler", [False, True], ids=["program", "compiler"])


@pytest.fixture(scope="module")
def probe(tmp_path_factory):
    path = tmp_path_factory.mktemp("probe") / "probe"
    source = Path(__file__).with_name("probe.c")
    subprocess.run(["cc", "-w", "-pthread", source, "-o", path], check=True)
    return str(path)


@pytest.fixture
def command(probe):
    scratches = []

    def make(*words, compiler=False, confined=True, **limits):
        scratches.append(Scratch())
        return Command(
            (probe, *map(str, words)),
            folder=str(scratches[-1].path),
            limits=replace(COMPILER_LIMITS if compiler else PROGRAM_LIMITS, **limits),
            compiler=compiler,
            confined=confined,
        )

    return make


@pytest.fixture
def allowed(command):
    return lambda *words, **options: run(command(*words, **options), 20).status == 0


@pytest.fixture
def denied(allowed):
    """True only if the same thing works unconfined, so that no check is idle."""
    return lambda *words, **options: (
        not allowed(*words, **options) and allowed(*words, confined=False, **options)
    )


@pytest.fixture
def private(tmp_path):
    (tmp_path / "private").write_text("secret")
    return tmp_path / "private"


@pytest.fixture
def bystander():
    with subprocess.Popen(["sleep", "60"]) as process:
        yield process
        process.kill()


def until(condition):
    deadline = time.monotonic() + 30
    while not (result := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.01)
    return result


def running(probe):
    return [p for p in psutil.process_iter(["cmdline"]) if (p.info["cmdline"] or [""])[0] == probe]


@either_role
def test_a_harmless_program_runs(allowed, compiler):
    assert allowed("nothing", compiler=compiler)


@either_role
@pytest.mark.parametrize("action", ["read", "write", "truncate", "remove", "link"])
def test_outside_files(denied, private, action, compiler):
    assert denied(action, private, compiler=compiler)


@either_role
def test_outside_folders_cannot_be_listed(denied, tmp_path, compiler):
    assert denied("read", tmp_path, compiler=compiler)


@either_role
@pytest.mark.parametrize("action", ["chmod", "chown", "utime"])
def test_outside_files_keep_their_mode_owner_and_times(allowed, private, action, compiler):
    before = private.stat()
    assert allowed(action, private, compiler=compiler) == compiler  # a compiler's does nothing
    assert private.stat().st_ctime_ns == before.st_ctime_ns


@either_role
def test_what_is_readable_cannot_be_changed(command, private, compiler):
    for action, status in (("read", 0), ("write", 1), ("truncate", 1), ("remove", 1)):
        lent = replace(command(action, private, compiler=compiler), readable=(str(private.parent),))
        assert run(lent, 20).status == status
    assert private.read_text() == "secret"


@either_role
def test_one_scratch_folder_cannot_read_another(denied, compiler):
    other = Scratch()
    assert denied("read", other.write("program", "x"), compiler=compiler)


@either_role
def test_sockets(denied, compiler):
    scratch = Scratch()
    path = str(scratch.path / "s")
    with (
        socket.create_server(("127.0.0.1", 0)) as tcp,
        socket.create_server(path, family=socket.AF_UNIX),
    ):
        assert denied("tcp", tcp.getsockname()[1], compiler=compiler)
        assert denied("unix", path, compiler=compiler)


@either_role
@pytest.mark.parametrize("action", ["signal", "signal-owner", "limit-another"])
def test_other_processes(denied, bystander, action, compiler):
    assert denied(action, bystander.pid, compiler=compiler)


@either_role
def test_another_process_environment(denied, bystander, compiler):
    assert denied("read", f"/proc/{bystander.pid}/environ", compiler=compiler)


@either_role
@pytest.mark.parametrize(
    "action",
    [
        *("udp", "datagram-pair", "trace", "outlive", "leave-group", "fifo"),
        *("shared-memory", "stack-mapping", "memfd"),
    ],
)
def test_denied_to_all(denied, action, compiler):
    assert denied(action, compiler=compiler)


@pytest.mark.parametrize("action", ["fork", "create"])
def test_denied_to_programs_alone(denied, allowed, action):
    assert denied(action)
    assert allowed(action, compiler=True)


@either_role
def test_nothing_is_inherited(allowed, monkeypatch, compiler):
    monkeypatch.setenv("COURSE_SECRET", "key")
    assert allowed("environment", "LANG", compiler=compiler)
    assert not allowed("environment", "COURSE_SECRET", compiler=compiler)
    for action in ("descriptor", "capabilities", "raise-limit"):
        assert not allowed(action, compiler=compiler)


@pytest.mark.parametrize(
    ("action", "within", "beyond", "options"),
    [
        ("memory", 32, 128, {"memory_bytes": 64 * MIB}),
        ("stack", 1, 4, {"stack_bytes": 2 * MIB}),
        ("open-files", 10, 40, {"open_files": 32}),
        ("one-file", 1, 8, {"disk_bytes": 4 * MIB, "compiler": True}),
    ],
)
def test_limits_that_the_kernel_keeps(allowed, action, within, beyond, options):
    assert allowed(action, within, **options)
    try:
        assert not allowed(action, beyond, **options)
    except ExecutionError as error:  # the supervisor may see it first
        assert "limit" in str(error)


@pytest.mark.parametrize(
    ("words", "options", "message"),
    [
        (("threads", 20), {"threads": 10}, "limit of 10 threads"),
        (("processes", 10), {"processes": 5, "compiler": True}, "limit of 5 processes"),
        (
            ("memory-together", 40),
            {"memory_bytes": 64 * MIB, "stack_bytes": MIB, "compiler": True},
            "memory limit of 64 MiB",
        ),
        (("many-files", 8), {"disk_bytes": 4 * MIB, "compiler": True}, "disk limit of 4 MiB"),
        (("empty-files", 600), {"disk_bytes": MIB, "compiler": True}, "disk limit of 1 MiB"),
        (("output", 2), {"output_bytes": MIB}, "output limit of 1 MiB"),
        (("output", 3), {"output_bytes": MIB}, "output limit of 1 MiB"),
    ],
)
def test_limits_that_the_supervisor_keeps(command, probe, words, options, message):
    with pytest.raises(ExecutionError, match=message):
        run(command(*words, **options), 20)
    until(lambda: not running(probe))


@pytest.mark.parametrize(
    ("action", "compiler"), [("spin", False), ("sleep", False), ("spin-in-child", True)]
)
def test_time(command, probe, action, compiler):
    with pytest.raises(ExecutionTimeoutError):
        run(command(action, compiler=compiler), 0.1)
    until(lambda: not running(probe))


def test_a_process_that_gets_no_cpu_is_the_graders_fault(command, probe, monkeypatch):
    monkeypatch.setattr(supervisor, "PATIENCE_SECONDS", 0)
    with Process(command("spin")) as process:
        until(lambda: running(probe))[0].suspend()
        with pytest.raises(GraderFaultError, match="too busy"):
            process.wait(0.05)
    until(lambda: not running(probe))


def test_a_process_killed_from_outside_is_the_graders_fault(command, probe):
    with Process(command("sleep")) as process:
        until(lambda: running(probe))[0].kill()
        with pytest.raises(GraderFaultError, match="killed from outside"):
            process.wait(20)


def test_a_command_that_cannot_start_is_the_graders_fault():
    with pytest.raises(GraderFaultError, match="could not start nothing"):
        run(Command(("/nowhere/nothing",)), 20)


def test_nothing_outlives_a_killed_grader(probe):
    script = f"""
from eiplgrader.sandbox.command import *
from eiplgrader.sandbox.process import run
from eiplgrader.sandbox.scratch import Scratch
scratch = Scratch()
print(scratch.path, flush=True)
run(Command(({probe!r}, "processes", "3"), limits=COMPILER_LIMITS, compiler=True), 60)
"""
    with subprocess.Popen([sys.executable, "-c", script], stdout=subprocess.PIPE) as grader:
        folder = Path(os.fsdecode(grader.stdout.readline().strip()))
        until(lambda: len(running(probe)) == 4)
        grader.send_signal(signal.SIGKILL)
    until(lambda: not running(probe) and not folder.parent.exists())


def test_the_host_follows_no_link_in_a_scratch_folder(private):
    scratch = Scratch()
    (scratch.path / "out").symlink_to(private)
    for use in (scratch.read, scratch.executable, lambda name: scratch.write(name, "x")):
        with pytest.raises(OSError, match="symbolic links"):
            use("out")
