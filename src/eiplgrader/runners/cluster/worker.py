"""The Celery worker, which runs each job in this machine's sandbox."""

import logging
import socket
import threading
import time
import uuid
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Any

from celery import current_task
from celery.worker import state

from eiplgrader.errors import ConfigurationError, GraderFaultError, ToolchainError
from eiplgrader.languages import language_registry
from eiplgrader.languages.sandboxed import SandboxedExecutor
from eiplgrader.runners.base import Job
from eiplgrader.runners.cluster import broker
from eiplgrader.runners.local import LocalRunner
from eiplgrader.values.outcomes import Outcome, Status

logger = logging.getLogger(__name__)

LONGEST_TIMEOUT = 60.0
MOST_CALLS = 10_000
_WAKE_SECONDS = 0.01


class Worker:
    def __init__(self, url: str, languages: Iterable[str] = (), slots: int | None = None) -> None:
        self._runner = LocalRunner(sandbox=True)
        self.broker = broker.Broker(url)
        self.broker.check()
        self.slots = slots or self._runner.concurrency
        self.fingerprints = {name: self._runner.fingerprint(name) for name in _served(languages)}
        self._name = f"{socket.gethostname()}-{uuid.uuid4().hex[:8]}"

    def serve(self) -> None:
        """Until Ctrl-C or SIGTERM, which let the jobs in hand finish."""
        celery = self.broker.celery

        def run_job(message: Mapping[str, Any]) -> None:
            job_id, outcomes = current_task.request.id, self.run(message)
            with suppress(*broker.BROKER_FAULTS):  # the coordinator will send the job again
                self.broker.reply(job_id, [outcome.to_json() for outcome in outcomes])

        celery.task(name=broker.TASK, shared=False)(run_job)
        worker = celery.Worker(
            hostname=self._name,
            queues=list(map(broker.queue_of, self.fingerprints)),
            pool="threads",  # they share one set of warm compilers
            concurrency=self.slots,
            quiet=True,
            without_gossip=True,
            without_mingle=True,
            without_heartbeat=True,
        )
        # Celery's loop learns that a thread is free only when it wakes, by default each second.
        worker.timer.call_repeatedly(_WAKE_SECONDS, lambda: None)
        threading.Thread(target=self._beat, daemon=True).start()
        worker.start()

    def run(self, message: Mapping[str, Any]) -> list[Outcome]:
        try:
            asked = Job.from_message(message)
            if (
                len(asked.calls) > MOST_CALLS
                or language_registry.canonical_name(asked.language) not in self.fingerprints
            ):
                raise ValueError(f"it has over {MOST_CALLS} calls, or a language not served here")
            calls = [replace(c, timeout=min(LONGEST_TIMEOUT, c.timeout)) for c in asked.calls]
            outcomes = self._runner.run(replace(asked, calls=tuple(calls)))
        except (ConfigurationError, ValueError, TypeError, KeyError) as error:
            refusal = GraderFaultError(f"The worker refused the job: {error}")
            return [Outcome.of_error(refusal)] * len(message.get("calls", ()))
        # A program that was given less time than its test allows has not failed that test.
        capped = GraderFaultError(f"Workers give a test at most {LONGEST_TIMEOUT:g} seconds")
        return [
            Outcome.of_error(capped)
            if outcome.status is Status.TIMEOUT and call.timeout > LONGEST_TIMEOUT
            else outcome
            for call, outcome in zip(asked.calls, outcomes, strict=True)
        ]

    def _beat(self) -> None:
        connected = True
        while True:
            held = broker.Heartbeat(self.fingerprints, self.slots, list(state.requests))
            try:
                self.broker.announce(self._name, held)
                connected = True
            except broker.BROKER_FAULTS as error:
                if connected:
                    logger.warning("%s (trying again)", self.broker.unreachable(error))
                connected = False
            time.sleep(broker.HEARTBEAT_SECONDS)


def _served(wanted: Iterable[str]) -> list[str]:
    """The languages asked for, which must work; or else all that do."""
    names, served = list(map(language_registry.canonical_name, wanted)), []
    for name in names or language_registry.list_languages():
        executor = language_registry.get_executor(name)
        try:
            if not isinstance(executor, SandboxedExecutor) or executor.has_own_way:
                raise ToolchainError("its plug-in runs tests itself, perhaps unconfined")
            executor.toolchain_version()
            served.append(name)
        except ToolchainError as error:
            if names:
                raise ConfigurationError(f"This worker cannot serve {name}: {error}") from error
            logger.warning("Not serving %s: %s", name, error)
    return served
