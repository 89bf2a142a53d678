"""The one interface through which programs are run."""

from dataclasses import dataclass
from typing import Protocol

from eiplgrader.values.cases import Call
from eiplgrader.values.outcomes import Outcome


@dataclass(frozen=True)
class Job:
    """A program and its inputs: no expected value, key or name of a student."""

    language: str
    code: str
    calls: tuple[Call, ...]
    stop_at_timeout: bool = False  # skip the calls after one that timed out


class Runner(Protocol):
    """Safe to call from any number of threads."""

    concurrency: int  # how many jobs are worth having in flight

    def run(self, job: Job) -> list[Outcome]:
        """One outcome for each call. A fault of the machinery is an outcome too.

        Raises ConfigurationError only where no program at all could run.
        """

    def fingerprint(self, language: str) -> str:
        """Changes with the toolchain, the harness and the limits."""
