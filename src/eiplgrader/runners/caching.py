"""Remembers outcomes call by call, so that after an edit to one test only that test runs."""

import threading
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Protocol

from cachetools import LRUCache

from eiplgrader.cache import digest
from eiplgrader.runners.base import Job, Runner
from eiplgrader.values.outcomes import SKIPPED, Outcome, Status


class OutcomeCache(Protocol):
    def get_many(self, keys: Sequence[str]) -> Mapping[str, Outcome]:
        """Those of the keys that are known."""

    def put_many(self, outcomes: Mapping[str, Outcome]) -> None: ...


class MemoryCache:
    """Holds text, so that its size is known and nobody can change a value in it."""

    def __init__(self, most_bytes: int = 32 * 2**20) -> None:
        self._texts: LRUCache[str, str] = LRUCache(most_bytes, lambda text: len(text) + 400)
        self._lock = threading.Lock()

    def get_many(self, keys: Sequence[str]) -> Mapping[str, Outcome]:
        with self._lock:
            texts = {key: self._texts[key] for key in keys if key in self._texts}
        return {key: Outcome.from_json(text) for key, text in texts.items()}

    def put_many(self, outcomes: Mapping[str, Outcome]) -> None:
        texts = {key: outcome.to_json() for key, outcome in outcomes.items()}
        with self._lock:
            self._texts.update({k: t for k, t in texts.items() if len(t) < self._texts.maxsize / 8})


class CachingRunner:
    def __init__(self, runner: Runner, cache: OutcomeCache) -> None:
        self._runner, self._cache = runner, cache
        self.concurrency = runner.concurrency

    def fingerprint(self, language: str) -> str:
        return self._runner.fingerprint(language)

    def run(self, job: Job) -> list[Outcome]:
        if not (fingerprint := self.fingerprint(job.language)):
            return self._runner.run(job)
        program = digest(fingerprint, job.code)
        keys = [f"{program}-{digest(call.to_json())}" for call in job.calls]
        known = dict(self._cache.get_many(keys))
        missing = {}
        for key, call in zip(keys, job.calls, strict=True):
            if key not in known:
                missing[key] = call
            elif job.stop_at_timeout and known[key].status is Status.TIMEOUT:
                break
        if missing:
            outcomes = self._runner.run(replace(job, calls=tuple(missing.values())))
            fresh = dict(zip(missing, outcomes, strict=True))
            self._cache.put_many({key: o for key, o in fresh.items() if o.status.repeatable})
            known |= fresh
        return [known.get(key, SKIPPED) for key in keys]
