"""A program and its inputs in, raw values out: on this machine, or on a cluster."""

import threading
from functools import cache

from eiplgrader.runners.base import Job, Runner
from eiplgrader.runners.caching import CachingRunner, MemoryCache, OutcomeCache
from eiplgrader.runners.local import LocalRunner

__all__ = ["CachingRunner", "Job", "MemoryCache", "OutcomeCache", "Runner", "open_runner"]

_opening = threading.Lock()


def open_runner(broker: str | None = None, sandbox: bool = True) -> Runner:
    """The process's one runner for these settings; it needs no closing."""
    with _opening:
        return _shared_runner(broker, sandbox)


@cache
def _shared_runner(broker: str | None, sandbox: bool) -> Runner:
    if broker is None:
        return LocalRunner(sandbox)
    from eiplgrader.runners.cluster.coordinator import ClusterRunner

    return ClusterRunner(broker)
