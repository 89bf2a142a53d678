"""The one grader behind a class run, the server, `try`, `evaluate` and the platform graders."""

import asyncio
import logging
import math
import threading
from collections.abc import Coroutine, Iterable
from concurrent.futures import Future
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any, Self, TypeVar

from eiplgrader.cache import digest
from eiplgrader.errors import EiplGraderError
from eiplgrader.grading import policy
from eiplgrader.grading.examiner import Examiner, generation_prompt, prompts_fingerprint
from eiplgrader.grading.qualification import Qualification, qualify
from eiplgrader.grading.question import Question
from eiplgrader.grading.workers import Shared, is_fatal, together
from eiplgrader.models import ModelRequest, open_model
from eiplgrader.runners import CachingRunner, Runner, open_runner
from eiplgrader.store import Store
from eiplgrader.store.caches import StoredOutcomes, StoredReplies
from eiplgrader.store.records import Assessment, Usage, Verdict, Vote, answer_key, canonical

logger = logging.getLogger(__name__)
T = TypeVar("T")
_PACKAGE = Path(__file__).parents[1]
# What turns a reply and an outcome into a verdict. With a broker too, it runs on this machine.
_RULES = ("grading/*.py", "grading/screening/*.*", "codegen.py", "languages/**/*.py", "values/*.py")


class Grader:
    """Takes answers from any thread, and overlaps their model calls and tests.

    Each waiting answer is a coroutine on one event loop, so thousands cost little.
    """

    def __init__(
        self,
        model: ModelRequest,
        runner: Runner,
        store: Store | None = None,
        concurrency: int | None = None,
    ) -> None:
        self.model, self.concurrency = model, concurrency or model.concurrency
        self.store, self._owns_store = store or Store(), store is None
        self.runner = CachingRunner(runner, StoredOutcomes(self.store.database))
        replies = StoredReplies(self.store.database)
        self._examiner = Examiner(model, self.runner, replies, self.concurrency)
        self._bases: Shared[str] = Shared(keep=math.inf)
        self._qualifications: Shared[Qualification] = Shared(keep=math.inf)
        self._answers: Shared[Assessment] = Shared()
        # Enough to keep both pools busy, and so few that answers finish in about their order.
        self._turns = asyncio.Semaphore(self.concurrency + 2 * runner.concurrency)
        self._loop, self._closing = asyncio.new_event_loop(), asyncio.Event()
        self._closed, self._lock = False, threading.Lock()
        self._thread = threading.Thread(target=self._serve, name="grader", daemon=True)
        self._thread.start()

    @classmethod
    def open(
        cls,
        model: str | None = None,
        base_url: str | None = None,
        concurrency: int | None = None,
        broker: str | None = None,
        sandbox: bool = True,
        store: Store | None = None,
    ) -> Self:
        return cls(open_model(model, base_url), open_runner(broker, sandbox), store, concurrency)

    @property
    def model_name(self) -> str:
        return self.model.name

    @property
    def usage(self) -> Usage:
        """What this grader has spent; stored replies cost nothing."""
        return self._examiner.usage

    def verify(self, questions: Iterable[Question]) -> None:
        """Run each question's code on its tests, with no model call, and put it in the store.

        A fault in a question raises. A missing compiler only makes its own answers errors.
        """
        self._start(self._verify(list(questions))).result()

    def qualify(self, question: Question) -> Qualification:
        """Blocks until the model has graded the question's samples. `submit` sees to it too."""
        return self._start(self._qualification(question)).result()

    def submit(self, question: Question, text: str) -> Future[Assessment]:
        """Returns at once. The assessment is in the store before the future has it.

        A fault that may pass gives an `error` assessment. One that would strike every answer,
        such as a bad key, a bad question or a full disk, is raised by the future.
        """
        return self._start(self._assessment(question, canonical(text)))

    def first_vote(self, question: Question, text: str) -> Future[Vote]:
        """What one program says, with no screening or qualifying: a baseline, never a grade."""
        return self._start(self._first_vote(question, canonical(text)))

    def close(self) -> None:
        """Cancel what is unfinished, without waiting for the model."""
        with self._lock:
            if self._closed:
                return
            self._closed = True
            self._loop.call_soon_threadsafe(self._closing.set)
        self._thread.join()
        self._examiner.close()
        if self._owns_store:
            self.store.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def _serve(self) -> None:
        with asyncio.Runner(loop_factory=lambda: self._loop) as runner:
            runner.run(self._closing.wait())

    def _start(self, work: Coroutine[Any, Any, T]) -> Future[T]:
        with self._lock:
            if self._closed:
                work.close()
                raise EiplGraderError("The grader is closed.")
            return asyncio.run_coroutine_threadsafe(work, self._loop)

    async def _verify(self, questions: list[Question]) -> None:
        results = await asyncio.gather(
            *map(self._examiner.cases, questions), return_exceptions=True
        )
        for question, result in zip(questions, results, strict=True):
            if isinstance(result, BaseException):
                if is_fatal(result):
                    raise result
                logger.warning("%s cannot be graded just now. %s", question.id, result)
        await together(map(self._basis, questions))

    async def _basis(self, question: Question) -> str:
        """A digest of all that a grade depends on, besides the answer."""
        return await self._bases.get(question.fingerprint, lambda: self._find_basis(question))

    async def _find_basis(self, question: Question) -> str:
        # A compiler that has gone missing is no reason to withdraw the grades that it gave.
        last_used = f"toolchain {question.language}"
        toolchain = await self._examiner.toolchain(question.language)
        if toolchain:
            self.store.set_setting(last_used, toolchain)
        basis = digest(
            question.fingerprint,
            self.model.identity,
            self.model.weak,
            prompts_fingerprint(question),
            toolchain or self.store.setting(last_used),
            _rules(),
        )
        self._record(question, basis)
        return basis

    def _record(self, question: Question, basis: str) -> None:
        shared = generation_prompt(question, "x").messages()[:-1]
        record = replace(
            question.record(),
            model=self.model.name,
            notes=tuple(self.store.setting(f"notes {basis}") or ()),
            instructions="\n\n".join(f"[{turn['role']}]\n{turn['content']}" for turn in shared),
        )
        self.store.put_question(record, basis)

    async def _qualification(self, question: Question) -> Qualification:
        return await self._qualifications.get(question.fingerprint, lambda: self._qualify(question))

    async def _qualify(self, question: Question) -> Qualification:
        qualification, basis = await qualify(self._examiner, question), await self._basis(question)
        self.store.set_setting(f"notes {basis}", qualification.notes)
        self._record(question, basis)
        return qualification

    async def _assessment(self, question: Question, text: str) -> Assessment:
        key = answer_key(question.id, text), await self._basis(question)
        stored = self.store.assessment(*key)
        if stored and stored.verdict is not Verdict.ERROR:
            return stored
        return await self._answers.get(key, lambda: self._grade(question, text, *key))

    async def _grade(self, question: Question, text: str, answer: str, basis: str) -> Assessment:
        try:
            found = policy.assess_without_model(question, text) or await self._try(question, text)
        except Exception as error:
            if is_fatal(error):
                raise
            logger.debug("An answer to %s could not be graded", question.id, exc_info=True)
            found = policy.assess_fault(error)
        self.store.put_assessment(answer, basis, found)
        return found

    async def _first_vote(self, question: Question, text: str) -> Vote:
        async with self._turns:
            return await self._examiner.first_vote(question, text)

    async def _try(self, question: Question, text: str) -> Assessment:
        qualification = await self._qualification(question)
        async with self._turns:
            trial = await self._examiner.try_text(question, text)
            if policy.needs_segmentation(trial, qualification):
                await self._examiner.segment(trial)
        return policy.assess(trial, qualification, self.model.name)


@cache
def _rules() -> str:
    """A change to the grading rules redraws verdicts, from the stored replies and outcomes."""
    files = (file for pattern in _RULES for file in sorted(_PACKAGE.glob(pattern)))
    return digest(*(file.read_bytes() for file in files))
