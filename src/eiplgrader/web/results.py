"""All that a student may learn of an attempt. Their pages and the API are built from this alone."""

from typing import Literal

from pydantic import BaseModel, Field

from eiplgrader.grading.question import Question
from eiplgrader.store.records import Grade, Reason, Segment, Verdict
from eiplgrader.web.desk import Attempt

Status = Literal["grading", "delayed", "graded", "received", "withdrawn"]


class Difference(BaseModel):
    """A call on which the answer's code differs from the function. Never a hidden test."""

    call: str
    expected: str
    actual: str
    error: str


class Result(BaseModel):
    verdict: Verdict
    reason: Reason
    score: float | None = Field(description="Null for `review` and `error`.")
    points: float
    feedback: str
    code: str | None = Field(description="The code that the answer produced.")
    difference: Difference | None
    segments: tuple[Segment, ...] = Field(description="Phrases, matched to lines of `code`.")


class Submission(BaseModel):
    id: int
    student: str
    question: str
    response: str
    submitted_at: str
    attempt: int = Field(description="From 1.")
    status: Status = Field(
        description="`delayed` is tried again by itself. `received` is all that an exam tells. "
        "`withdrawn` ended in an error, and a later attempt took its place."
    )
    grade: Result | None

    @property
    def unsettled(self) -> bool:
        return self.status in ("grading", "delayed")


def describe(question: Question, attempt: Attempt, delayed: bool) -> Submission:
    grade, response = attempt.grade, attempt.grade.response
    status: Status = "graded"
    if question.serving.exam:
        status = "received"
    elif attempt.withdrawn:
        status = "withdrawn"
    elif grade.verdict is Verdict.ERROR:
        status = "grading" if grade.pending and not delayed else "delayed"
    return Submission(
        id=response.id or 0,
        student=response.student,
        question=response.question,
        response=response.text,
        submitted_at=response.submitted_at,
        attempt=attempt.number,
        status=status,
        grade=_result(grade) if status in ("graded", "delayed") and not grade.pending else None,
    )


def _result(grade: Grade) -> Result:
    evidence = grade.assessment.evidence
    shown = evidence.shown_variant
    failed = evidence.difference if grade.verdict is Verdict.INCORRECT else None
    return Result(
        verdict=grade.verdict,
        reason=grade.reason,
        score=grade.score,
        points=grade.points,
        feedback=grade.feedback,
        code=shown.code if shown else None,
        difference=Difference.model_validate(failed, from_attributes=True) if failed else None,
        segments=(shown and shown.segments) or (),
    )
