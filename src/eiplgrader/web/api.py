"""The JSON API, for a platform that answers for its own students."""

from collections.abc import Callable, Coroutine
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Header, Path, Query, Request, Response, Security
from fastapi.routing import APIRoute
from fastapi.security import HTTPBearer
from pydantic import BaseModel, ConfigDict, Field
from starlette.concurrency import run_in_threadpool

from eiplgrader.grading.screening import MAX_CHARACTERS
from eiplgrader.store import records
from eiplgrader.store.links import Role
from eiplgrader.web.refusal import Refusal
from eiplgrader.web.results import Submission
from eiplgrader.web.site import LONGEST_WAIT, MAX_ID, CurrentSite, Site, site_of

_bearer = HTTPBearer(auto_error=False, description="From `eiplgrader links DIR --api`.")


class Problem(BaseModel):
    detail: str


class Answer(BaseModel):
    model_config = ConfigDict(extra="forbid")

    student: str = Field(
        min_length=1, max_length=200, description="The platform's own id for the student."
    )
    question: str = Field(description="A question's id.")
    response: str = Field(max_length=MAX_CHARACTERS)


class QuestionOnOffer(BaseModel):
    id: str = Field(description="It may give the answer away, as may the title.")
    title: str
    language: str
    kind: Literal["explain", "name"]
    code: str
    assumptions: str
    points: float
    attempts: int | None
    exam: bool
    closed: bool


class _NeedsToken(APIRoute):
    """A dependency would run only after the body had been parsed."""

    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        handle = super().get_route_handler()

        async def guarded(request: Request) -> Response:
            sent, links = await _bearer(request), site_of(request).links
            holder = links.holder_of(sent.credentials) if sent else None
            if holder is None:
                raise Refusal(401, "Send the API token, as 'Authorization: Bearer TOKEN'.")
            if holder.role is Role.STUDENT:
                raise Refusal(403, "A student's link does not open the API.")
            return await handle(request)

        return guarded


def _problems(meanings: dict[int, str]) -> dict[int | str, dict[str, Any]]:
    return {code: {"model": Problem, "description": text} for code, text in meanings.items()}


router = APIRouter(
    prefix="/api",
    route_class=_NeedsToken,
    dependencies=[Security(_bearer)],
    responses=_problems(
        {
            400: "The request cannot be read.",
            401: "The token is missing or revoked.",
            403: "It is a student's token, the question is closed, or no attempts are left.",
            422: "A value is missing or not allowed.",
            503: "The server is overloaded. Try again after Retry-After seconds.",
        }
    ),
)
Wait = Annotated[
    float, Query(ge=0, le=LONGEST_WAIT, description="Seconds to wait for the verdict, at most.")
]


@router.get("/questions")
async def list_questions(site: CurrentSite) -> list[QuestionOnOffer]:
    """The questions, without their tests or samples."""
    return [
        QuestionOnOffer.model_validate(vars(question.record()) | vars(question.serving))
        for question in site.questions.values()
    ]


@router.post(
    "/submissions",
    status_code=201,
    responses={200: {"model": Submission, "description": "A repeat: the first submission."}}
    | _problems(
        {
            404: "There is no such question.",
            409: "The key was used for a different submission.",
            413: "The request is too large.",
            429: "The student is over their rate. Try again after Retry-After seconds.",
        }
    ),
)
async def submit(
    site: CurrentSite,
    answer: Answer,
    reply: Response,
    idempotency_key: Annotated[str | None, Header(min_length=1, max_length=200)] = None,
    wait: Wait = 0,
) -> Submission:
    """Store an answer and start grading it. It is on disk before this returns.

    A repeat uses no attempt. With no key, a repeat is the same text as an attempt that may count.
    """
    stored, new = await run_in_threadpool(_take, site, answer, idempotency_key)
    reply.status_code = 201 if new else 200
    reply.headers["Location"] = f"/api/submissions/{stored.id}"
    return await _awaited(site, stored, wait)


@router.get("/submissions/{id}", responses=_problems({404: "There is no such submission."}))
async def fetch(
    site: CurrentSite, id: Annotated[int, Path(ge=1, le=MAX_ID)], wait: Wait = 0
) -> Submission:
    """A submission, with as much of its grade as its student may see."""
    grade = site.store.grade(id)
    if grade is None or grade.response.question not in site.questions:
        raise Refusal(404, "There is no such submission.")
    return await _awaited(site, grade.response, wait)


def _take(site: Site, answer: Answer, key: str | None) -> tuple[records.Response, bool]:
    if answer.question not in site.questions:
        raise Refusal(404, "There is no such question. /api/questions lists them.")
    if not (student := records.canonical(answer.student)):
        raise Refusal(422, "The student's id is blank.")
    enrolled = site.links.student(student)
    details = enrolled.details if enrolled else {}
    return site.desk.take(records.Response(student, answer.question, answer.response, details), key)


async def _awaited(site: Site, response: records.Response, seconds: float) -> Submission:
    if seconds and not site.questions[response.question].serving.exam:
        await site.dispatcher.wait_for(response, seconds)
    history = site.desk.history(response.student, site.questions[response.question])
    for attempt in history.attempts:
        if attempt.grade.response.id == response.id:
            return site.describe(history, attempt, evidence=True)
    raise Refusal(404, "There is no such submission.")
