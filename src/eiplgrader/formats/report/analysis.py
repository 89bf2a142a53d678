"""How each question went: its verdicts, difficulty, discrimination and shared mistakes."""

import statistics
from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import count

from eiplgrader.formats.gradebooks import earned_share
from eiplgrader.store.records import CaseResult, Grade, QuestionRecord, Reason, Verdict, Vote

FEWEST_FOR_DISCRIMINATION = 10
_EXAMPLES = 3

REASON_LABELS = {
    Reason.PASSED: "passed every test",
    Reason.FAILED_TESTS: "failed tests",
    Reason.EMPTY: "left blank",
    Reason.PASTED_CODE: "pasted code",
    Reason.NOT_AN_EXPLANATION: "not an explanation",
    Reason.NOT_A_NAME: "not a name",
    Reason.LINE_BY_LINE: "line by line",
    Reason.VARIANTS_DISAGREE: "variants disagree",
    Reason.MODEL_UNQUALIFIED: "model not qualified",
    Reason.TOO_LONG: "too long",
    Reason.OVER_LIMIT: "out of time or memory",
    Reason.NO_USABLE_CODE: "no usable code",
    Reason.MODEL_ERROR: "model error",
    Reason.GRADER_ERROR: "grader error",
    Reason.PENDING: "not graded yet",
    Reason.OVERRIDE: "settled by staff",
}


@dataclass(slots=True)
class Mistake:
    """Wrong answers whose code gave the same result on every test."""

    id: int
    failure: CaseResult
    size: int = 0
    examples: list[str] = field(default_factory=list)


@dataclass
class QuestionAnalysis:
    question: QuestionRecord
    verdicts: Counter[Verdict] = field(default_factory=Counter)
    other_faults: Counter[Reason] = field(default_factory=Counter)
    mistakes: dict[int, Mistake] = field(default_factory=dict)
    marks: dict[str, float] = field(default_factory=dict)  # by student, from 0 to 1

    @property
    def difficulty(self) -> float | None:
        """The share of the points that decided answers earned, so a high figure is easy."""
        return statistics.fmean(self.marks.values()) if self.marks else None

    @property
    def commonest_mistakes(self) -> list[Mistake]:
        return sorted(self.mistakes.values(), key=lambda mistake: -mistake.size)


class ClassAnalysis:
    def __init__(self, questions: Mapping[str, QuestionRecord]) -> None:
        self._all = {name: QuestionAnalysis(record) for name, record in questions.items()}
        self.verdicts: Counter[Verdict] = Counter()
        self.reasons: set[Reason] = set()
        self.students: set[str] = set()
        self._totals: defaultdict[str, float] = defaultdict(float)
        self._decided: Counter[str] = Counter()
        self._ids = count(1)

    @property
    def questions(self) -> list[QuestionAnalysis]:
        return [question for question in self._all.values() if question.verdicts]

    def add(self, grade: Grade) -> int:
        """Count a grade in. Returns the id of its mistake, or 0."""
        student = grade.response.student
        self.verdicts[grade.verdict] += 1
        self.reasons.add(grade.reason)
        self.students.add(student)
        if (question := self._all.get(grade.response.question)) is None:
            return 0
        question.verdicts[grade.verdict] += 1
        if grade.score is not None:
            mark = earned_share(grade)
            question.marks[student] = mark
            self._totals[student] += mark
            self._decided[student] += 1
        if tests := _failed_run(grade):
            return self._add_mistake(question, tests, grade.response.text)
        if grade.verdict is Verdict.INCORRECT:
            question.other_faults[grade.reason] += 1
        return 0

    def discrimination(self, question: QuestionAnalysis) -> float | None:
        """The correlation of a mark with the same student's mean mark on the other questions."""
        pairs = [
            (mark, round((self._totals[student] - mark) / (self._decided[student] - 1), 9))
            for student, mark in question.marks.items()
            if self._decided[student] > 1
        ]
        marks, rests = [mark for mark, _ in pairs], [rest for _, rest in pairs]
        if len(pairs) < FEWEST_FOR_DISCRIMINATION or min(len(set(marks)), len(set(rests))) < 2:
            return None
        return statistics.correlation(marks, rests)

    def _add_mistake(
        self, question: QuestionAnalysis, tests: tuple[CaseResult, ...], text: str
    ) -> int:
        behaviour = hash(tuple(None if test.passed else test.actual for test in tests))
        if behaviour not in question.mistakes:
            failure = min((test for test in tests if not test.passed), key=lambda t: bool(t.error))
            question.mistakes[behaviour] = Mistake(next(self._ids), failure)
        mistake = question.mistakes[behaviour]
        mistake.size += 1
        if len(mistake.examples) < _EXAMPLES and text not in mistake.examples:
            mistake.examples.append(text)
        return mistake.id


def _failed_run(grade: Grade) -> tuple[CaseResult, ...]:
    """The tests of an answer that no variant passed, unless staff have marked it correct."""
    evidence = grade.assessment.evidence
    if grade.verdict not in (Verdict.INCORRECT, Verdict.REVIEW) or not evidence.shown_variant:
        return ()
    if any(variant.vote is Vote.PASSED for variant in evidence.variants):
        return ()
    shown = evidence.shown_variant
    failed = shown.vote is Vote.FAILED and not all(test.passed for test in shown.tests)
    return shown.tests if failed else ()
