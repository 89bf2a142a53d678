"""Takes answers in: each is counted against the limits and stored in one step."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import UTC, datetime

from eiplgrader.grading.question import Question
from eiplgrader.grading.screening import MAX_CHARACTERS
from eiplgrader.store import Store
from eiplgrader.store.records import Grade, Response, Verdict, canonical
from eiplgrader.store.submissions import Submissions
from eiplgrader.web.dispatcher import Dispatcher
from eiplgrader.web.refusal import BUSY_SECONDS, Refusal


@dataclass(frozen=True)
class Limits:
    per_minute: int  # answers from one student, to all questions together
    per_day: int
    backlog: int  # answers that may wait for a grade


@dataclass(frozen=True)
class Attempt:
    number: int  # from 1
    grade: Grade
    may_count: bool  # false once it is replaced or withdrawn
    withdrawn: bool

    @property
    def errored(self) -> bool:
        return self.grade.verdict is Verdict.ERROR and not self.grade.pending


@dataclass(frozen=True)
class History:
    """One student's attempts at one question, the oldest first."""

    question: Question
    attempts: tuple[Attempt, ...]

    @property
    def spare(self) -> list[Attempt]:
        """Errors, which use no attempt. In an exam they do, or the count would tell of them."""
        if self.question.serving.exam:
            return []
        return [attempt for attempt in self.attempts if attempt.errored and not attempt.withdrawn]

    @property
    def left(self) -> int | None:
        if (allowed := self.question.serving.attempts) is None:
            return None
        used = sum(not attempt.withdrawn for attempt in self.attempts) - len(self.spare)
        return max(0, allowed - used)

    @property
    def gives_way(self) -> Attempt | None:
        """The error that one more answer withdraws, lest its retry become an extra attempt."""
        spare = self.spare
        return spare[0] if spare and self.left is not None and self.left <= len(spare) else None


class Desk:
    def __init__(
        self,
        store: Store,
        questions: Mapping[str, Question],
        dispatcher: Dispatcher,
        limits: Limits,
    ) -> None:
        self._store, self._questions = store, questions
        self._dispatcher, self._limits = dispatcher, limits
        self._submissions = Submissions(store.database)

    def history(self, student: str, question: Question) -> History:
        grades = self._store.grades(
            student=student, question=question.id, earlier_attempts=True, evidence=False
        )
        aside, attempts = self._submissions.set_aside(student), []
        for number, grade in enumerate(grades, 1):
            withdrawn = aside.get(grade.response.id or 0)
            attempts.append(Attempt(number, grade, withdrawn is None, bool(withdrawn)))
        return History(question, tuple(attempts))

    def take(self, response: Response, request_key: str | None = None) -> tuple[Response, bool]:
        """The answer as it stands on disk, and whether it is new.

        With no key, the same words as an attempt that may still count are that attempt.
        """
        question = self._questions[response.question]
        if len(response.text) > MAX_CHARACTERS:
            raise Refusal(422, f"An answer may be at most {MAX_CHARACTERS:,} characters long.")
        with self._store.database.transaction(durable=True):
            history = self.history(response.student, question)
            if earlier := self._repeated(response, request_key, history):
                return earlier, False
            if question.serving.closed:
                raise Refusal(403, "This question is closed.")
            if history.left == 0:
                raise Refusal(403, "No attempts are left on this question.")
            self._check_rate(response.student)
            if self._dispatcher.backlog >= self._limits.backlog:
                message = "The grader is too busy to take this answer. Send it again shortly."
                raise Refusal(503, message, retry_after=BUSY_SECONDS)
            if history.gives_way:
                self._submissions.withdraw(history.gives_way.grade.response)
            stored = self._store.submit(response, request_key, keep_best=not question.serving.exam)
        self._dispatcher.send(stored)
        return stored, True

    def _repeated(self, response: Response, key: str | None, history: History) -> Response | None:
        if key is None:
            attempts = history.attempts[-1:] if history.question.serving.exam else history.attempts
            earlier = (each.grade.response for each in attempts if each.may_count)
            return next((each for each in earlier if _same(each, response)), None)
        number = self._submissions.with_key(key)
        if number is None or (grade := self._store.grade(number)) is None:
            return None
        if not _same(grade.response, response):
            raise Refusal(409, "This Idempotency-Key was used for a different submission.")
        return grade.response

    def _check_rate(self, student: str) -> None:
        """Counted from the stored answers, so that a restart gives nobody a fresh allowance."""
        limits = [(self._limits.per_day, "day", 86_400), (self._limits.per_minute, "minute", 60)]
        times = self._submissions.latest_times(student, max(most for most, _, _ in limits))
        for most, period, seconds in limits:
            if len(times) < most:
                continue
            if (wait := seconds - (datetime.now(UTC) - times[most - 1]).total_seconds()) > 0:
                message = f"The limit is {_count(most, 'answer')} a {period}. Send this one in "
                raise Refusal(429, f"{message}{_duration(wait)}.", retry_after=wait)


def _same(one: Response, other: Response) -> bool:
    return all(
        canonical(getattr(one, part)) == canonical(getattr(other, part))
        for part in ("student", "question", "text")
    )


def _duration(seconds: float) -> str:
    size, unit = (1, "second") if seconds < 90 else (60, "minute")
    return _count(int(seconds // size) + 1, unit)


def _count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"
