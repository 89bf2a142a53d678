"""What a class's store holds: plain records, complete enough to show without the question files."""

import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum

from eiplgrader.cache.keys import digest


class Verdict(StrEnum):
    CORRECT = "correct"
    INCORRECT = "incorrect"
    REVIEW = "review"
    ERROR = "error"


class Reason(StrEnum):
    PASSED = "passed"
    FAILED_TESTS = "failed_tests"
    EMPTY = "empty"
    PASTED_CODE = "pasted_code"
    NOT_AN_EXPLANATION = "not_an_explanation"
    NOT_A_NAME = "not_a_name"
    LINE_BY_LINE = "line_by_line"
    VARIANTS_DISAGREE = "variants_disagree"
    MODEL_UNQUALIFIED = "model_unqualified"
    TOO_LONG = "too_long"
    OVER_LIMIT = "over_limit"
    NO_USABLE_CODE = "no_usable_code"
    MODEL_ERROR = "model_error"
    GRADER_ERROR = "grader_error"
    PENDING = "pending"
    OVERRIDE = "override"


class Vote(StrEnum):
    """What one variant says about an answer."""

    PASSED = "passed"
    FAILED = "failed"
    DECLINED = "declined"  # the model found no explanation in the answer
    UNUSABLE = "unusable"  # left out of the vote


@dataclass(frozen=True)
class Response:
    """One student's answer to one question."""

    student: str
    question: str
    text: str
    details: Mapping[str, str] = field(default_factory=dict)  # other columns, for gradebooks
    submitted_at: str = ""  # ISO 8601, when known
    id: int | None = None  # given by the store


@dataclass(frozen=True)
class Usage:
    calls: int = 0
    input_tokens: int = 0
    output_tokens: int = 0

    def __add__(self, other: "Usage") -> "Usage":
        return Usage(
            self.calls + other.calls,
            self.input_tokens + other.input_tokens,
            self.output_tokens + other.output_tokens,
        )


@dataclass(frozen=True)
class CaseResult:
    """One test of one program, as text. Students must never see a `hidden` one."""

    call: str
    expected: str
    actual: str
    passed: bool
    error: str = ""
    hidden: bool = False


@dataclass(frozen=True)
class Segment:
    """A phrase of the answer, and the lines (from 1) of the variant's code that it describes."""

    phrase: str
    lines: tuple[int, ...]


@dataclass(frozen=True)
class Variant:
    """One generation. Tests that were skipped after a timeout are not listed."""

    prompt: str  # what follows the question's `instructions`
    reply: str
    code: str
    vote: Vote
    problem: str = ""  # why it is unusable
    tests: tuple[CaseResult, ...] = ()
    segments: tuple[Segment, ...] | None = None
    steps: int | None = None  # the segments, but for repeats and restatements of the signature


@dataclass(frozen=True)
class Evidence:
    """All that lies behind a verdict. Only `difference` is fit for students as it stands."""

    model: str = ""
    variants: tuple[Variant, ...] = ()
    difference: CaseResult | None = None  # never a hidden test
    shown: int | None = None  # the variant that best illustrates the verdict
    usage: Usage = Usage()

    @property
    def shown_variant(self) -> Variant | None:
        return None if self.shown is None else self.variants[self.shown]


@dataclass(frozen=True)
class Assessment:
    """The grader's finding on a text, shared by all who gave that answer."""

    verdict: Verdict
    reason: Reason
    feedback: str  # for the student
    note: str = ""  # for staff: why it is in review, or what failed
    evidence: Evidence = Evidence()


PENDING = Assessment(Verdict.ERROR, Reason.PENDING, "This answer has not been graded yet.")


@dataclass(frozen=True)
class Override:
    verdict: Verdict
    score: float | None  # None: what the verdict earns
    note: str
    time: str  # ISO 8601, UTC


@dataclass(frozen=True)
class Grade:
    """A response with its assessment. The properties take any override into account."""

    response: Response
    assessment: Assessment
    points: float
    override: Override | None = None

    @property
    def pending(self) -> bool:
        return self.reason is Reason.PENDING

    @property
    def verdict(self) -> Verdict:
        return (self.override or self.assessment).verdict

    @property
    def reason(self) -> Reason:
        return Reason.OVERRIDE if self.override else self.assessment.reason

    @property
    def score(self) -> float | None:
        if self.override and self.override.score is not None:
            return min(self.override.score, self.points)  # the points may have been lowered since
        return {Verdict.CORRECT: self.points, Verdict.INCORRECT: 0}.get(self.verdict)

    @property
    def feedback(self) -> str:
        if self.override:
            return f"An instructor marked this answer {self.verdict}."
        return self.assessment.feedback


@dataclass(frozen=True)
class QuestionRecord:
    """What reports and exports need to know of a question."""

    id: str
    title: str
    language: str
    kind: str
    code: str
    assumptions: str
    points: float
    model: str = ""
    notes: tuple[str, ...] = ()  # for staff: how the model did on the samples
    instructions: str = ""  # the part of the prompt that all of its answers share


def storable(text: str) -> str:
    """SQLite refuses half of a surrogate pair, which JSON and command lines can hold."""
    return text.encode(errors="replace").decode()


def canonical(text: str) -> str:
    """An answer without the differences that no reader can see."""
    return unicodedata.normalize("NFC", storable(text).replace("\r\n", "\n")).strip()


def answer_key(question: str, text: str) -> str:
    """The same for identical answers to one question."""
    return digest(question, canonical(text))
