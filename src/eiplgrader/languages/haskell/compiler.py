"""A warm GHCi that turns modules into object files, and what it says when it cannot."""

import json
import os
import re
import secrets
import weakref
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from eiplgrader import errors
from eiplgrader.languages.haskell.toolchain import Ghc
from eiplgrader.languages.sandboxed import COMPILE_SECONDS, compile_failure, compiling
from eiplgrader.sandbox.process import Process, ProcessEndedError
from eiplgrader.sandbox.scratch import Scratch
from eiplgrader.sandbox.spares import Servers

if TYPE_CHECKING:
    from eiplgrader.languages.haskell.executor import HaskellExecutor

_FLAGS = """--interactive -v1 -w -i -ignore-dot-ghci -fno-ghci-history -fobject-code -fforce-recomp
    -fno-diagnostics-show-caret -fno-show-valid-hole-fits -fdiagnostics-color=never
    -dppr-cols=1000 +RTS -A16m -I0 -qg -RTS"""
_ERROR = re.compile(r"^(?=\S.*: error)", re.MULTILINE)
_GAVE_UP = re.compile(r"^\S.*(?:panic!|stack overflow|heap overflow)", re.MULTILINE)
_LINE = re.compile(r":\(?(\d+)[:,]")


@dataclass(frozen=True)
class Complaint:
    line: int
    text: str


class RefusedError(Exception):
    """GHC would not compile the module."""

    def __init__(self, output: str) -> None:
        texts = [text.strip() for text in _ERROR.split(output) if text.strip()]
        self.complaints = [
            Complaint(int(found[1]) if (found := _LINE.search(text)) else 0, text) for text in texts
        ]


class Compiler:
    """It is only told to load files, and `Module` lets nothing in one ask it to run code."""

    def __init__(self, executor: "HaskellExecutor", ghc: Ghc, harness: Path) -> None:
        self.harness = harness
        known = json.loads((harness / "names.json").read_bytes())
        self.homes: dict[str, str] = known["homes"]
        self.extensions = frozenset(known["extensions"])
        self._executor, self._ghc = weakref.proxy(executor), ghc
        self._prompt = secrets.token_hex(16)
        self._folders: weakref.WeakKeyDictionary[Process, Scratch] = weakref.WeakKeyDictionary()
        self._servers = Servers(self._start, uses=500)

    def compile(self, source: str) -> bytes:
        """The object file, or RefusedError."""
        with compiling(), self._servers.borrow() as server:
            scratch = self._folders[server]
            scratch.write("Solution.hs", source)
            output = self._ask(server, ":load Solution.hs")
            made = scratch.read("Solution.o") if (scratch.path / "Solution.o").exists() else None
            for file in scratch.path.glob("Solution*"):
                file.unlink()
            if made is None and _GAVE_UP.search(output):
                raise compile_failure(output)  # which also ends this server
            if made is None and ("Solution.hs:" not in output or "failed in phase" in output):
                raise errors.GraderFaultError(f"GHC failed: {output.strip()[:500]}")
        if made is None:
            raise RefusedError(output)
        return made

    def close(self) -> None:
        self._servers.close()

    def _start(self) -> Process:
        ghc, scratch = self._ghc, Scratch()
        shell, assembler = os.path.realpath("/bin/sh"), Path(ghc.programs["assembler"])
        command = self._executor.compiler_command(
            *(shell, "-c", 'exec "$@" >&3', "sh"),  # its prompt is the line that we wait for
            *(ghc.programs["main"], f"-B{ghc.library_folder}", *_FLAGS.split()),
            *ghc.package_flags,
            *("-package-db", str(self.harness / "db"), "-package", "eiplgrader"),
            folder=scratch.path,
            readable=[str(self.harness)],
            environment={"PATH": f"{assembler.parent}{os.pathsep}{os.defpath}"},
        )
        server = Process(command)
        self._folders[server] = scratch
        try:
            self._ask(server, f':set prompt "\\n{self._prompt}\\n"')
        except (ProcessEndedError, errors.TestingError) as error:
            server.close()
            raise errors.GraderFaultError(f"GHC did not start: {error}") from error
        return server

    def _ask(self, server: Process, command: str) -> str:
        server.send(f"{command}\n".encode())
        while server.read_line(COMPILE_SECONDS) != self._prompt.encode():
            pass
        server.alive  # noqa: B018 - takes in the last of what it printed
        return server.take_output()
