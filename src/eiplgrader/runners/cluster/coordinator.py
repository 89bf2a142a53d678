"""The runner that sends jobs to workers, and sends them again when a worker or Redis loses them."""

import threading
import time
import uuid
from collections.abc import Callable
from contextlib import nullcontext
from typing import TypeVar

from cachetools import TTLCache, cached

from eiplgrader.errors import GraderFaultError
from eiplgrader.languages import language_registry
from eiplgrader.runners.base import Job
from eiplgrader.runners.cluster.broker import BROKER_FAULTS, HEARTBEAT_SECONDS, Broker
from eiplgrader.values.outcomes import Outcome

T = TypeVar("T")

BROKER_PATIENCE_SECONDS = 60
WORKER_PATIENCE_SECONDS = 20
_LOST_AFTER_SECONDS = 2  # of being neither queued nor held by a living worker
_MOST_SENDINGS = 3
_LONGEST_WAIT_SECONDS = 900
_MOST_IN_FLIGHT = 512
_IN_FLIGHT_PER_SLOT = 2


class ClusterRunner:
    concurrency = _MOST_IN_FLIGHT

    def __init__(self, url: str) -> None:
        self._broker = Broker(url)
        self._broker.check()
        # One look at Redis serves every waiting job.
        self._workers = _briefly_cached(self._broker.workers)
        self._queued_ids = _briefly_cached(self._broker.queued_ids)
        self._in_flight, self._room = 0, threading.Condition()
        self._slots = 1
        self._one_suspect = threading.Lock()
        self._unserved_since: dict[str, float] = {}

    def fingerprint(self, language: str) -> str:
        return " ".join(sorted(self._await_workers(language_registry.canonical_name(language))))

    def run(self, job: Job) -> list[Outcome]:
        with self._room:
            self._room.wait_for(lambda: self._in_flight < self._most_in_flight())
            self._in_flight += 1
        try:
            return self._run(job)
        except GraderFaultError as error:
            return [Outcome.of_error(error)] * len(job.calls)
        finally:
            with self._room:
                self._in_flight -= 1
                self._room.notify(self._most_in_flight() - self._in_flight)

    def _most_in_flight(self) -> int:
        return min(_IN_FLIGHT_PER_SLOT * self._slots, _MOST_IN_FLIGHT)

    def _run(self, job: Job) -> list[Outcome]:
        language = language_registry.canonical_name(job.language)
        message = job.to_message()
        job_id = uuid.uuid4().hex  # the same for each sending, so the first reply settles it
        for sending in range(_MOST_SENDINGS):
            # Lost jobs go again one by one, so that one that kills workers takes no other with it.
            with self._one_suspect if sending else nullcontext():
                self._require_workers(language)
                self._patiently(lambda: self._broker.send(job_id, language, message))
                if (reply := self._await_reply(job, job_id, language)) is not None:
                    return list(map(Outcome.from_json, reply))
        raise GraderFaultError(f"The program was lost with its worker {_MOST_SENDINGS} times")

    def _await_reply(self, job: Job, job_id: str, language: str) -> list[str] | None:
        seen = time.monotonic()
        deadline = seen + _LONGEST_WAIT_SECONDS + sum(call.timeout for call in job.calls)
        while (reply := self._patiently(lambda: self._broker.await_reply(job_id, 1))) is None:
            if time.monotonic() > deadline:
                raise GraderFaultError("No worker finished the program in time")
            if job_id in self._patiently(lambda: self._queued_ids(language)):
                self._require_workers(language)
                seen = time.monotonic()
            elif any(job_id in worker.job_ids for worker in self._patiently(self._workers)):
                seen = time.monotonic()
            elif time.monotonic() - seen > _LOST_AFTER_SECONDS:
                return None
        return reply

    def _require_workers(self, language: str) -> None:
        if not self._await_workers(language):
            raise GraderFaultError(
                f"No worker on {self._broker.name} serves {language}. "
                f"Run `eiplgrader worker` on a machine that has its tools."
            )

    def _await_workers(self, language: str) -> set[str]:
        """The fingerprints of the language's workers; none, if it has long had none."""
        while True:
            workers = self._patiently(self._workers)
            self._slots = max(1, sum(worker.slots for worker in workers))
            if found := {w.fingerprints[language] for w in workers if language in w.fingerprints}:
                self._unserved_since.pop(language, None)
                return found
            since = self._unserved_since.setdefault(language, time.monotonic())
            if time.monotonic() - since > WORKER_PATIENCE_SECONDS:
                return set()
            time.sleep(HEARTBEAT_SECONDS)

    def _patiently(self, step: Callable[[], T]) -> T:
        """Outlast a restart of Redis."""
        deadline = time.monotonic() + BROKER_PATIENCE_SECONDS
        while True:
            try:
                return step()
            except BROKER_FAULTS as error:
                if time.monotonic() > deadline:
                    raise self._broker.unreachable(error) from None
                self._unserved_since.clear()  # the workers could not announce themselves either
                time.sleep(HEARTBEAT_SECONDS)


def _briefly_cached(look: Callable[..., T]) -> Callable[..., T]:
    return cached(TTLCache(64, HEARTBEAT_SECONDS), condition=threading.Condition())(look)
