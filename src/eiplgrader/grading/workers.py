"""What lets one event loop wait on many blocking calls."""

import asyncio
import threading
from collections.abc import Awaitable, Callable, Coroutine, Hashable, Iterable
from concurrent.futures import Executor, Future
from functools import partial
from queue import SimpleQueue
from typing import Any, Generic, TypeVar

from cachetools import LRUCache

from eiplgrader.errors import ConfigurationError, ToolchainError

T = TypeVar("T")


class Workers(Executor):
    """A thread pool that Python does not wait for at exit, so Ctrl-C never waits for a model."""

    def __init__(self, count: int, name: str) -> None:
        self.count, self._name = count, name
        self._started = 0
        self._work: SimpleQueue[tuple[Future[Any], Callable[[], Any]] | None] = SimpleQueue()

    async def run(self, function: Callable[..., T], *arguments: object) -> T:
        return await asyncio.get_running_loop().run_in_executor(self, function, *arguments)

    def submit(self, function: Callable[..., T], /, *args: Any, **kwargs: Any) -> Future[T]:
        future: Future[T] = Future()
        self._work.put((future, partial(function, *args, **kwargs)))
        if self._started < self.count:
            self._started += 1
            threading.Thread(target=self._serve, name=self._name, daemon=True).start()
        return future

    def shutdown(self, wait: bool = False, *, cancel_futures: bool = False) -> None:
        for _ in range(self._started):
            self._work.put(None)

    def _serve(self) -> None:
        for future, function in iter(self._work.get, None):
            if future.set_running_or_notify_cancel():
                try:
                    future.set_result(function())
                except Exception as error:
                    future.set_exception(error)


class Shared(Generic[T]):
    """Work that is done once for all who want it at the same time. Failures are never kept."""

    def __init__(self, *, keep: float = 0) -> None:
        self._kept: LRUCache[Hashable, T] = LRUCache(keep)
        self._tasks: dict[Hashable, asyncio.Task[T]] = {}

    async def get(self, key: Hashable, start: Callable[[], Coroutine[Any, Any, T]]) -> T:
        if key in self._kept:
            return self._kept[key]
        if key not in self._tasks:
            self._tasks[key] = asyncio.create_task(start())
            self._tasks[key].add_done_callback(partial(self._finish, key))
        return await asyncio.shield(self._tasks[key])

    def _finish(self, key: Hashable, task: asyncio.Task[T]) -> None:
        del self._tasks[key]
        if not task.cancelled() and not task.exception() and self._kept.maxsize:
            self._kept[key] = task.result()


async def together(awaitables: Iterable[Awaitable[T]]) -> list[T]:
    """Like `gather`, but one lost call lets the others finish, so that their replies are kept."""
    results = await asyncio.gather(*awaitables, return_exceptions=True)
    faults = [result for result in results if isinstance(result, BaseException)]
    if faults:
        raise max(faults, key=is_fatal)
    return [result for result in results if not isinstance(result, BaseException)]


def is_fatal(error: BaseException) -> bool:
    """Whether all other answers would fail too. A missing compiler spares other languages."""
    return isinstance(error, ConfigurationError) and not isinstance(error, ToolchainError)
