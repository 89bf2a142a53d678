"""Grading a whole class through a grader, with a bounded number of answers in flight."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from concurrent.futures import Future
from dataclasses import dataclass, field
from queue import SimpleQueue

from eiplgrader.grading.grader import Grader
from eiplgrader.grading.question import Question
from eiplgrader.store import Store
from eiplgrader.store.records import Assessment, Reason, Response, Verdict

# Far enough ahead that a question is qualified by the time that its answers' turn comes.
LOOKAHEAD = 1000


@dataclass
class Tally:
    by_question: dict[str, Counter[Verdict]] = field(default_factory=dict)
    reasons: Counter[tuple[Verdict, Reason]] = field(default_factory=Counter)
    faults: Counter[str] = field(default_factory=Counter)

    @property
    def verdicts(self) -> Counter[Verdict]:
        return sum(self.by_question.values(), Counter())


def grade_responses(
    grader: Grader,
    questions: Mapping[str, Question],
    responses: Iterable[Response],
    on_graded: Callable[[Assessment], object] = lambda _: None,
) -> None:
    """Return when all are in the grader's store, or raise at the first fatal error."""
    finished: SimpleQueue[Future[Assessment]] = SimpleQueue()
    window, in_flight = max(LOOKAHEAD, 4 * grader.concurrency), 0
    for response in responses:
        while in_flight >= window or not finished.empty():
            on_graded(finished.get().result())
            in_flight -= 1
        grader.submit(questions[response.question], response.text).add_done_callback(finished.put)
        in_flight += 1
    for _ in range(in_flight):
        on_graded(finished.get().result())


def tally(store: Store) -> Tally:
    counts = Tally()
    for grade in store.grades(evidence=False):
        counts.by_question.setdefault(grade.response.question, Counter())[grade.verdict] += 1
        counts.reasons[grade.verdict, grade.reason] += 1
        if grade.verdict is Verdict.ERROR and grade.assessment.note:
            counts.faults[grade.assessment.note] += 1
    return counts
