"""The one interface through which programs are run."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Protocol, Self

from eiplgrader.values.cases import Call
from eiplgrader.values.outcomes import Outcome


@dataclass(frozen=True)
class Job:
    """A program and its inputs: no expected value, key or name of a student."""

    language: str
    code: str
    calls: tuple[Call, ...]
    stop_at_timeout: bool = False  # skip the calls after one that timed out

    def to_message(self) -> dict[str, Any]:
        """Plain JSON data."""
        return vars(self) | {"calls": [call.to_json() for call in self.calls]}

    @classmethod
    def from_message(cls, message: Mapping[str, Any]) -> Self:
        return cls(**{**message, "calls": tuple(map(Call.from_json, message["calls"]))})


class Runner(Protocol):
    """Safe to call from any number of threads."""

    concurrency: int  # how many jobs are worth having in flight

    def run(self, job: Job) -> list[Outcome]:
        """One outcome for each call. A fault of the machinery is an outcome too.

        Raises ConfigurationError only where no program at all could run.
        """

    def fingerprint(self, language: str) -> str:
        """Changes with the toolchain, the harness and the limits. Empty while they are missing."""
