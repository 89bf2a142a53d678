"""Runs programs on this machine."""

import logging
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path

from eiplgrader.cache import digest
from eiplgrader.errors import ConfigurationError, GraderFaultError
from eiplgrader.languages import LanguageExecutor, language_registry
from eiplgrader.languages.registry import Language
from eiplgrader.languages.sandboxed import SandboxedExecutor
from eiplgrader.runners.base import Job
from eiplgrader.sandbox.launchers import require_sandbox
from eiplgrader.sandbox.spares import core_count
from eiplgrader.values.outcomes import Outcome

logger = logging.getLogger(__name__)

_PROGRAMS_PER_CORE = 4  # so that a few endless loops hold nobody up
_PACKAGE = Path(__file__).parents[1]


class LocalRunner:
    def __init__(self, sandbox: bool = True) -> None:
        if sandbox:
            require_sandbox()
        self._sandbox = sandbox
        self.concurrency = _PROGRAMS_PER_CORE * core_count()
        self._slots = threading.Semaphore(self.concurrency)
        self._executors: dict[Language, LanguageExecutor] = {}
        self._fingerprints: dict[Language, str] = {}

    def run(self, job: Job) -> list[Outcome]:
        try:
            with self._slots, self._executor(job.language) as executor:
                return executor.run_calls(job.code, job.calls, job.stop_at_timeout)
        except (ConfigurationError, ValueError):
            raise
        except Exception as error:
            logger.error("Unexpected error during execution: %s", error, exc_info=True)
            fault = GraderFaultError(f"The {job.language} executor failed: {error!r}")
            return [Outcome.of_error(fault)] * len(job.calls)

    def fingerprint(self, language: str) -> str:
        classes = language_registry.classes(language)
        if classes not in self._fingerprints:
            try:
                with self._executor(language) as executor:
                    version = executor.toolchain_version()
            except Exception:
                return ""  # each run meets the same fault, and reports it
            names = (kind.__qualname__ for kind in classes)
            sources = map(_source_digest, _sources_of(classes[1]))
            self._fingerprints[classes] = digest(*names, version, self._sandbox, *sources)
        return self._fingerprints[classes]

    @contextmanager
    def _executor(self, language: str) -> Iterator[LanguageExecutor]:
        classes = language_registry.classes(language)
        executor = self._executors.get(classes)
        if executor is None:
            executor = language_registry.get_executor(language, self._sandbox)
        if isinstance(executor, SandboxedExecutor) and not executor.has_own_way:
            yield self._executors.setdefault(classes, executor)
            return
        # Any other promises nothing about threads, so each job gets its own.
        try:
            yield executor
        finally:
            executor.cleanup()


def _sources_of(kind: type[LanguageExecutor]) -> list[Path]:
    """The files and folders whose code decides this executor's outcomes."""
    sources = [_PACKAGE / "sandbox", _PACKAGE / "values", *sorted(_PACKAGE.glob("languages/*.py"))]
    for base in kind.__mro__:
        module = sys.modules.get(base.__module__)
        if issubclass(base, LanguageExecutor) and (file := getattr(module, "__file__", None)):
            own_folder = (
                module and module.__package__ and Path(file).parent != _PACKAGE / "languages"
            )
            sources.append(Path(file).parent if own_folder else Path(file))
    return sources


@cache
def _source_digest(source: Path) -> str:
    files = sorted(source.rglob("*")) if source.is_dir() else [source]
    return digest(*(f.read_bytes() for f in files if f.is_file() and f.suffix != ".pyc"))
