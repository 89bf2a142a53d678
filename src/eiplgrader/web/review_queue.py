"""The answers that wait for a person, with identical ones together."""

from dataclasses import dataclass, field

from eiplgrader.store import Store
from eiplgrader.store.records import Grade, Verdict, answer_key
from eiplgrader.store.submissions import Submissions


@dataclass
class Case:
    """One text, named by the oldest response that waits with it."""

    id: int
    question: str
    appeals: list[tuple[Grade, str]] = field(default_factory=list)


def review_queue(store: Store) -> list[Case]:
    """The oldest first. An attempt in review is left out while a better one counts."""
    waiting: list[tuple[Grade, str | None]] = [
        (grade, None) for grade in store.grades(verdict=Verdict.REVIEW, evidence=False)
    ]
    for number, message in Submissions(store.database).appeals().items():
        grade = store.grade(number)
        if grade and not grade.override and grade.verdict is not Verdict.CORRECT:
            waiting.append((grade, message))
    cases: dict[str, Case] = {}
    for grade, appeal in sorted(waiting, key=lambda each: each[0].response.id or 0):
        response = grade.response
        key = answer_key(response.question, response.text)
        case = cases.setdefault(key, Case(response.id or 0, response.question))
        if appeal is not None:
            case.appeals.append((grade, appeal))
    return list(cases.values())
