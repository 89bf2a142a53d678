"""The staff's pages: the overview, the review queue, the report and the exports."""

import io
from collections import Counter
from collections.abc import Callable
from pathlib import PurePath
from typing import IO, Annotated, Literal

from fastapi import APIRouter, Form, Query, Response

from eiplgrader.errors import InvalidValueError
from eiplgrader.formats.gradebooks import GRADEBOOKS
from eiplgrader.formats.outputs import OUTPUTS
from eiplgrader.formats.report import CONTENT_SECURITY_POLICY, write_report
from eiplgrader.grading.class_run import tally
from eiplgrader.store.records import Grade, Verdict
from eiplgrader.web.pages import go_to, page
from eiplgrader.web.refusal import Refusal
from eiplgrader.web.review_queue import review_queue
from eiplgrader.web.sessions import Staff
from eiplgrader.web.site import MAX_ID, CurrentSite, Site

router = APIRouter(prefix="/staff", include_in_schema=False)
_TYPES = {".csv": "text/csv", ".jsonl": "application/jsonl", ".html": "text/html"}
FormId = Annotated[int, Form(ge=0, le=MAX_ID)]
QueryId = Annotated[int, Query(ge=0, le=MAX_ID)]


@router.get("")
def overview(site: CurrentSite, session: Staff) -> Response:
    return page(
        "overview.html",
        session=session,
        site=site,
        records=site.store.questions(),
        counts=tally(site.store),
        waiting=Counter(case.question for case in review_queue(site.store)),
        students=len(site.links.students()),
    )


@router.get("/review")
def review(
    site: CurrentSite, session: Staff, at: QueryId = 0, done: QueryId = 0, late: bool = False
) -> Response:
    """Shows the first case from `at` on, and what became of the case that was just `done`."""
    queue, last = review_queue(site.store), site.store.grade(done)
    place = next((place for place, case in enumerate(queue) if case.id >= at), 0)
    grade = site.store.grade(queue[place].id) if queue else None
    return page(
        "review.html",
        session=session,
        queue=queue,
        place=place,
        grade=grade,
        record=grade and site.store.questions()[grade.response.question],
        identical=grade and site.store.identical_to(grade.response),
        last=last,
        settled=_settled_with(site, last) if last else [],
        late=late,
    )


@router.post("/review")
def decide(
    site: CurrentSite,
    _: Staff,
    response: FormId,
    verdict: Annotated[Literal["correct", "incorrect"], Form()],
    identical: Annotated[bool, Form()] = False,
    score: Annotated[float | None, Form()] = None,
    note: Annotated[str, Form()] = "",
) -> Response:
    with site.store.database.transaction(durable=True):
        grade = _grade(site, response)
        if grade.override:  # by someone else, while this page was open
            return go_to(f"/staff/review?at={response}&done={response}&late=1")
        try:
            site.store.settle(grade, Verdict(verdict), score=score, note=note, identical=identical)
        except InvalidValueError as error:
            raise Refusal(422, str(error)) from None
    return go_to(f"/staff/review?at={response}&done={response}")


@router.post("/review/undo")
def undo(site: CurrentSite, _: Staff, response: FormId) -> Response:
    with site.store.database.transaction(durable=True):
        for grade in _settled_with(site, _grade(site, response)):
            site.store.override(grade.response, None)
    return go_to(f"/staff/review?at={response}")


@router.get("/report")
def report(site: CurrentSite, _: Staff) -> Response:
    content = _written(lambda file: write_report(site.store, file))
    headers = {"Content-Security-Policy": f"{CONTENT_SECURITY_POLICY}; frame-ancestors 'none'"}
    return Response(content, headers=headers, media_type="text/html")


@router.get("/files/{name}")
def output(site: CurrentSite, _: Staff, name: str) -> Response:
    if name not in OUTPUTS:
        raise Refusal(404, "There is no such file.")
    return _download(name, lambda file: OUTPUTS[name](site.store, file))


@router.get("/gradebook")
def gradebook(site: CurrentSite, _: Staff, system: str, total: str = "") -> Response:
    if system not in GRADEBOOKS:
        raise Refusal(404, "There is no gradebook for that system.")
    name = f"gradebook-{system}.csv"
    try:
        return _download(name, lambda f: GRADEBOOKS[system](site.store, f, total.strip() or None))
    except InvalidValueError as error:
        raise Refusal(422, str(error)) from None


def _grade(site: Site, number: int) -> Grade:
    if (grade := site.store.grade(number)) is None:
        raise Refusal(404, "There is no such answer.")
    return grade


def _settled_with(site: Site, grade: Grade) -> list[Grade]:
    """The answers that one decision settled."""
    same = site.store.identical_to(grade.response)
    return [other for other in same if grade.override and other.override == grade.override]


def _written(write: Callable[[IO[str]], object]) -> bytes:
    file = io.StringIO(newline="")
    write(file)
    return file.getvalue().encode(errors="replace")


def _download(name: str, write: Callable[[IO[str]], object]) -> Response:
    headers = {"Content-Disposition": f'attachment; filename="{name}"'}
    return Response(_written(write), headers=headers, media_type=_TYPES[PurePath(name).suffix])
