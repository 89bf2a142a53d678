"""The student's pages. No address or form names a student: the session alone says who it is."""

from dataclasses import dataclass
from typing import Annotated

from fastapi import APIRouter, Form, Request, Response

from eiplgrader.grading.question import Question
from eiplgrader.languages import language_registry
from eiplgrader.store import records
from eiplgrader.store.database import StoreError
from eiplgrader.store.links import Role
from eiplgrader.web.desk import Attempt, History
from eiplgrader.web.pages import go_to, page
from eiplgrader.web.refusal import Refusal, not_stored
from eiplgrader.web.results import Submission
from eiplgrader.web.sessions import HOMES, Session, Student, find_session
from eiplgrader.web.site import LONGEST_WAIT, CurrentSite, Site

router = APIRouter(include_in_schema=False)
MAX_MESSAGE = 1000


@dataclass(frozen=True)
class Standing:
    """Where a student stands on one question."""

    question: Question
    number: int
    path: str
    language: str
    left: int | None
    attempts: list[Submission]
    counted: Submission | None


@router.get("/")
def home(request: Request, site: CurrentSite) -> Response:
    session = find_session(request, site, Role.STUDENT)
    if session is None:
        return go_to(HOMES[Role.STAFF] if find_session(request, site, Role.STAFF) else "/enter")
    student = session.holder.student
    standings = [_standing(site, site.desk.history(student, q)) for q in site.questions.values()]
    return page("home.html", session=session, standings=standings)


@router.get("/questions/{slug}")
async def show_question(
    site: CurrentSite, session: Student, slug: str, attempt: int = 0, wait: bool = False
) -> Response:
    question = _question(site, slug)
    if wait and not question.serving.exam:
        history = site.desk.history(session.holder.student, question)
        if shown := _pick(history, attempt):
            await site.dispatcher.wait_for(shown.grade.response, LONGEST_WAIT)
    return _question_page(site, session, question, attempt)


@router.post("/questions/{slug}")
def answer(
    site: CurrentSite, session: Student, slug: str, text: Annotated[str, Form()] = ""
) -> Response:
    question, holder, text = _question(site, slug), session.holder, records.canonical(text)
    try:
        if not text:
            raise Refusal(422, "Write an answer first.")
        response = records.Response(holder.student, question.id, text, holder.details)
        stored, new = site.desk.take(response)
    except StoreError as error:
        return _question_page(site, session, question, 0, not_stored(error), draft=text)
    except Refusal as refusal:
        return _question_page(site, session, question, 0, refusal, draft=text)
    if new or question.serving.exam:
        return go_to(f"{_path(site, question)}#result")
    attempts = site.desk.history(holder.student, question).attempts
    number = next(each.number for each in attempts if each.grade.response.id == stored.id)
    return go_to(f"{_path(site, question)}?attempt={number}#result")


@router.post("/questions/{slug}/review")
def ask_for_review(
    site: CurrentSite,
    session: Student,
    slug: str,
    attempt: Annotated[int, Form()],
    message: Annotated[str, Form()] = "",
) -> Response:
    question, message = _question(site, slug), records.canonical(message)
    history = site.desk.history(session.holder.student, question)
    chosen = _pick(history, attempt)
    if chosen is None or not _may_appeal(history, chosen):
        raise Refusal(403, "A review cannot be asked for on this attempt.")
    if len(message) > MAX_MESSAGE:
        raise Refusal(422, f"A message may be at most {MAX_MESSAGE:,} characters long.")
    site.submissions.appeal(chosen.grade.response, message)
    return go_to(f"{_path(site, question)}?attempt={chosen.number}#result")


def _question(site: Site, slug: str) -> Question:
    if slug not in site.by_slug:
        raise Refusal(404, "There is no such question.")
    return site.by_slug[slug]


def _question_page(
    site: Site,
    session: Session,
    question: Question,
    number: int,
    problem: Refusal | None = None,
    draft: str = "",
) -> Response:
    history = site.desk.history(session.holder.student, question)
    chosen = _pick(history, number)
    if number and not chosen:
        raise Refusal(404, "You have made no such attempt.")
    may_appeal = bool(chosen and _may_appeal(history, chosen))
    later = list(site.questions.values())[site.numbers[question.id] :]
    return page(
        "question.html",
        problem,
        session=session,
        standing=_standing(site, history),
        shown=chosen and site.describe(history, chosen, evidence=True),
        may_appeal=may_appeal,
        appealed=may_appeal and chosen and site.submissions.appealed(chosen.grade.response),
        gives_way=history.gives_way and history.gives_way.number,
        following=later and _path(site, later[0]),
        draft=draft,
        max_message=MAX_MESSAGE,
    )


def _pick(history: History, number: int) -> Attempt | None:
    """0 is the latest."""
    attempts = history.attempts
    return attempts[number - 1] if attempts and 0 <= number <= len(attempts) else None


def _may_appeal(history: History, attempt: Attempt) -> bool:
    marked_wrong = attempt.grade.verdict is records.Verdict.INCORRECT and not attempt.grade.override
    return marked_wrong and attempt.may_count and not history.question.serving.exam


def _standing(site: Site, history: History) -> Standing:
    question, counted = history.question, None
    attempts = [site.describe(history, attempt) for attempt in history.attempts]
    if attempts and (question.serving.exam or len(attempts) == 1):
        counted = attempts[-1]  # in an exam, pointing to another would tell that it was better
    elif attempts:
        grades = site.store.grades(
            student=attempts[0].student, question=question.id, evidence=False
        )
        ids = {grade.response.id for grade in grades}
        counted = next((attempt for attempt in attempts if attempt.id in ids), None)
    language = language_registry.get_adapter(question.language).get_config().display_name
    number, path = site.numbers[question.id], _path(site, question)
    return Standing(question, number, path, language, history.left, attempts, counted)


def _path(site: Site, question: Question) -> str:
    return f"/questions/{site.slugs[question.id]}"
