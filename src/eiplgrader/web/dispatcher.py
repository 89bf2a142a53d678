"""Hands stored answers to the grader, and hands them over again until each has a verdict."""

import asyncio
import logging
import threading
from collections import defaultdict
from collections.abc import Callable, Mapping
from concurrent.futures import Future, wait
from contextlib import suppress
from functools import partial
from itertools import islice

from eiplgrader.errors import EiplGraderError
from eiplgrader.grading.grader import Grader
from eiplgrader.grading.question import Question
from eiplgrader.store.records import Assessment, Response, Verdict, answer_key

logger = logging.getLogger(__name__)

_BATCH = 100
_PROBES = 4  # while nothing succeeds, so few are tried that an outage is not made worse


class Dispatcher:
    """The store is the queue: what is kept here is rebuilt from it at the next start."""

    first_pause: float = 1
    longest_pause: float = 30

    def __init__(self, grader: Grader, questions: Mapping[str, Question]) -> None:
        self._grader, self._questions = grader, questions
        self._lock, self._stopping = threading.RLock(), threading.Event()
        self._running: dict[str, Future[Assessment]] = {}
        self._waiting: dict[str, Response] = {}
        self._faults: dict[str, str] = {}
        self._watchers: defaultdict[str, set[Callable[[], object]]] = defaultdict(set)

    @property
    def backlog(self) -> int:
        return len(self._running)

    @property
    def faults(self) -> list[str]:
        """For staff: why some answers could not be graded at their last try."""
        with self._lock:
            return sorted(set(self._faults.values()))

    def is_delayed(self, response: Response) -> bool:
        return _key(response) in self._faults

    def start(self) -> None:
        self._waiting |= {_key(r): r for r in self._grader.store.unfinished(self._questions)}
        if self._waiting:
            logger.warning("Stored answers to grade: %d.", len(self._waiting))
        threading.Thread(target=self._qualify, name="qualify", daemon=True).start()
        threading.Thread(target=self._retry, name="retry", daemon=True).start()

    def stop(self) -> None:
        """Requests that are waiting for a verdict return at once."""
        with self._lock:
            self._stopping.set()
            for key in list(self._watchers):
                self._wake(key)

    def send(self, response: Response) -> Future[Assessment]:
        key = _key(response)
        with self._lock:
            if (future := self._running.get(key)) is None:
                future = self._grader.submit(self._questions[response.question], response.text)
                self._running[key] = future
                self._waiting.pop(key, None)
                future.add_done_callback(partial(self._finish, response))
        return future

    async def wait_for(self, response: Response, seconds: float) -> None:
        """Return when the try that is under way, or the first one if it is still due, has ended."""
        key, ended = _key(response), asyncio.Event()
        wake = partial(asyncio.get_running_loop().call_soon_threadsafe, ended.set)
        with self._lock:
            due = key in self._running or (key in self._waiting and key not in self._faults)
            if not due or self._stopping.is_set():
                return
            self._watchers[key].add(wake)
        with suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                await ended.wait()

    def _wake(self, key: str) -> None:
        for wake in self._watchers.pop(key, ()):
            wake()

    def _finish(self, response: Response, future: Future[Assessment]) -> None:
        key, fault = _key(response), _fault_of(future)
        with self._lock:
            if fault is None:
                self._faults.pop(key, None)
            elif not self._stopping.is_set():
                if fault not in self._faults.values():
                    logger.warning("Answers are kept, and will be tried again. %s", fault)
                self._faults[key], self._waiting[key] = fault, response
            del self._running[key]
            self._wake(key)

    def _qualify(self) -> None:
        """So that no student waits for the samples, and a bad key shows before the first answer."""
        for question in self._questions.values():
            try:
                for note in self._grader.qualify(question).notes:
                    logger.warning("%s: %s", question.id, note)
            except Exception as error:
                if self._stopping.is_set():
                    return
                logger.warning("%s cannot be graded just now. %s", question.id, error)

    def _retry(self) -> None:
        pause, size = 0.0, _BATCH
        while not self._stopping.wait(pause):
            with self._lock:
                batch = list(islice(self._waiting.values(), size))
            try:
                futures = wait(list(map(self.send, batch))).done
            except EiplGraderError:  # the grader has closed
                return
            if not futures:
                pause = self.first_pause
            elif any(_fault_of(future) is None for future in futures):
                pause, size = 0, _BATCH
            else:
                pause, size = min(max(2 * pause, self.first_pause), self.longest_pause), _PROBES


def _key(response: Response) -> str:
    return answer_key(response.question, response.text)


def _fault_of(future: Future[Assessment]) -> str | None:
    if future.cancelled():
        return "Grading was stopped."
    if error := future.exception():
        return str(error) or repr(error)
    assessment = future.result()
    return assessment.note if assessment.verdict is Verdict.ERROR else None
