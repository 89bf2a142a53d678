"""A folder for one program or one compiler."""

import os
import shutil
import tempfile
import weakref
from functools import cached_property
from pathlib import Path

from eiplgrader.sandbox.launchers import scratch_root


class Scratch:
    """Made on first use, and removed when nothing refers to it any more."""

    @cached_property
    def path(self) -> Path:
        path = Path(tempfile.mkdtemp(dir=scratch_root()))
        weakref.finalize(self, _remove, path, os.getpid())
        return path

    def write(self, name: str, content: str | bytes) -> Path:
        data = content.encode(errors="replace") if isinstance(content, str) else content
        with open(self.path / name, "wb", opener=_no_links) as file:
            file.write(data)
        return self.path / name

    def read(self, name: str) -> bytes:
        with open(self.path / name, "rb", opener=_no_links) as file:
            return file.read()

    def executable(self, name: str) -> str:
        """Let a linker's output run, since a confined linker cannot set its mode."""
        with open(self.path / name, "rb", opener=_no_links) as file:
            os.fchmod(file.fileno(), 0o700)
        return str(self.path / name)


def _no_links(path: str, flags: int) -> int:
    return os.open(path, flags | os.O_NOFOLLOW | os.O_NONBLOCK, 0o600)


def _remove(path: Path, owner: int) -> None:
    if os.getpid() == owner:  # not in a fork of the grader
        shutil.rmtree(path, ignore_errors=True)
