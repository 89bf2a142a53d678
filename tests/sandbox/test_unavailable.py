import subprocess
import sys

import pytest

from eiplgrader.errors import SandboxUnavailableError
from eiplgrader.runners import Job, LocalRunner
from eiplgrader.sandbox import launchers
from eiplgrader.values.cases import Call


def test_without_landlock_only_an_explicit_choice_runs_code(monkeypatch):
    monkeypatch.setattr(launchers, "landlock_version", lambda: 0)
    with pytest.raises(SandboxUnavailableError, match="--no-sandbox"):
        LocalRunner()
    calls = tuple(Call("foo", (size,), ("size",)) for size in (1, 2**32))
    small, huge = LocalRunner(sandbox=False).run(Job("python", "foo = bytearray", calls))
    assert small.value == b"\0"
    assert "MemoryError" in huge.message


def test_a_system_without_posix_limits_is_told_what_to_do(tmp_path):
    as_on_windows = "import sys; sys.modules.update(resource=None, fcntl=None)"
    script = f"{as_on_windows}; from eiplgrader.cli.main import main; sys.exit(main())"
    command = [sys.executable, "-c", script, "grade", "q.yaml", "a.csv", "--out", "out"]
    run = subprocess.run(command, capture_output=True, text=True, cwd=tmp_path)
    assert run.returncode == 2
    assert "WSL 2" in run.stderr and "Traceback" not in run.stderr
