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
