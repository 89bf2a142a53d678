"""Finding a language's tools on this machine."""

import os
import shutil
import subprocess
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from eiplgrader.errors import ToolchainError

_PROBE_SECONDS = 120


@dataclass(frozen=True)
class Toolchain:
    programs: Mapping[str, str]  # real paths by name, never shims, which need the user's files
    version: str
    readable: tuple[str, ...] = ()  # what a running program needs
    compiler_readable: tuple[str, ...] = ()  # what the compiler needs besides
    environment: Mapping[str, str] = field(default_factory=dict)


def find_program(*names: str, missing: str) -> str:
    """The first of these on PATH. It may be a shim: `probe` it for the real thing."""
    for name in names:
        if found := shutil.which(name):
            return os.path.abspath(found)  # noqa: PTH100 - a shim goes by the name it is called
    raise ToolchainError(missing)


def probe(
    *argv: str,
    environment: Mapping[str, str] | None = None,
    folder: Path | None = None,
    seconds: float = _PROBE_SECONDS,
) -> str:
    """Ask a tool about itself, unconfined and in the user's environment, as shims need.

    With an environment and a folder, it also builds products that hold nothing of any program's.
    """
    try:
        answer = subprocess.run(
            argv,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            errors="replace",
            timeout=seconds,
            env=environment,
            cwd=folder,
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        raise ToolchainError(f"{Path(argv[0]).name} does not run: {error}") from error
    if answer.returncode:
        raise ToolchainError(f"{Path(argv[0]).name} does not work: {answer.stderr.strip()[:500]}")
    return (answer.stdout or answer.stderr).strip()


def libraries_beside(program: str) -> tuple[str, ...]:
    """The library folders of the prefix in which a program is installed."""
    prefix = Path(program).resolve().parent.parent
    return (str(prefix / "lib"), str(prefix / "lib64"))
