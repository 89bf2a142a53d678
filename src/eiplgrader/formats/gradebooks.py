"""Files that Canvas, Moodle and PrairieLearn import. An undecided answer is never a zero."""

import html
import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import IO

from eiplgrader.errors import InvalidValueError
from eiplgrader.formats.files import Cell, write_sheet
from eiplgrader.store import Store
from eiplgrader.store.records import Grade, Verdict

# PrairieLearn reads feedback as Markdown, HTML and LaTeX.
_MARKUP = re.compile(r"[\\`*_{}\[\]<>&#$|~!]")
_CANVAS_OWN = re.compile("(Current|Final) (Score|Points|Grade)|Override (Score|Grade)")
_NO_GRADE = "-"  # in a new grade item, Moodle takes only this to mean no grade


def earned_share(grade: Grade) -> float:
    """A decided answer's score, from 0 to 1. A question may be worth no points."""
    if not grade.points:
        return float(grade.verdict is Verdict.CORRECT)
    return (grade.score or 0) / grade.points


@dataclass(frozen=True)
class Exported:
    """What to tell the instructor about a gradebook file."""

    rows: int
    undecided: int  # answers that were given no score


@dataclass
class _Student:
    details: dict[str, str] = field(default_factory=dict)
    scores: dict[str, float | None] = field(default_factory=dict)
    feedback: dict[str, str] = field(default_factory=dict)


class _Sheet:
    """A row for each student with a score, and a column for each question or one for the total."""

    def __init__(self, store: Store, total: str | None) -> None:
        self.students: dict[str, _Student] = {}
        self.points: dict[str, float] = {}
        self.undecided = 0
        for grade in store.grades(evidence=False):
            response = grade.response
            student = self.students.setdefault(response.student, _Student())
            student.details |= response.details
            student.scores[response.question] = grade.score
            if grade.score is not None:
                student.feedback[response.question] = grade.feedback
            self.points[response.question] = grade.points
            self.undecided += grade.score is None
        titles = {name: question.title for name, question in store.questions().items()}
        self.titles = {name: titles.get(name, name) for name in self.points}
        # Canvas would match two columns of one name to the same assignment.
        if len(set(self.titles.values())) < len(self.titles):
            self.titles = {name: f"{title} - {name}" for name, title in self.titles.items()}
        self.columns = (
            {total: list(self.points)}
            if total
            else {title: [name] for name, title in self.titles.items()}
        )
        # A cell with no score erases what the gradebook has there, while no row leaves it alone.
        self.scored = {
            name: student
            for name, student in self.students.items()
            if any(self.score(student, names) is not None for names in self.columns.values())
        }

    def possible(self, questions: list[str]) -> float:
        """The most that any student was asked for, since a quiz may draw its questions."""
        return max(
            (
                sum(self.points[name] for name in questions if name in student.scores)
                for student in self.students.values()
            ),
            default=0,
        )

    def score(self, student: _Student, questions: list[str]) -> float | None:
        scores = [student.scores[name] for name in questions if name in student.scores]
        return None if not scores or None in scores else sum(score or 0 for score in scores)

    def feedback(self, student: _Student, questions: list[str]) -> str:
        return "<br>".join(
            html.escape(f"{self.titles[name]}: " * (len(questions) > 1) + student.feedback[name])
            for name in questions
            if name in student.feedback
        )


def write_canvas(store: Store, file: IO[str], total: str | None = None) -> Exported:
    sheet = _Sheet(store, total)
    if taken := next(filter(_CANVAS_OWN.search, sheet.columns), None):
        raise InvalidValueError(f"Canvas keeps the name {taken!r} for a total of its own.")

    def rows() -> Iterator[list[Cell]]:
        yield ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", *sheet.columns]
        yield ["Points Possible", "", "", "", "", *map(sheet.possible, sheet.columns.values())]
        for name, student in sheet.scored.items():
            details = student.details
            # Canvas trusts the ID column first, so only its own id may stand there.
            known = "canvasid" in details
            yield [
                details.get("name", name),
                details.get("canvasid"),
                details.get("sisid", None if known or "@" in name else name),
                None if known else details.get("username", name),
                details.get("section"),
                *(sheet.score(student, questions) for questions in sheet.columns.values()),
            ]

    write_sheet(file, rows())
    return Exported(len(sheet.scored), sheet.undecided)


def write_moodle(store: Store, file: IO[str], total: str | None = None) -> Exported:
    sheet = _Sheet(store, total)
    # Moodle matches users by one column, and gives up at the first value that it does not know.
    identities = {
        heading: values
        for heading, key in [("Email address", "email"), ("ID number", "idnumber")]
        if all(values := [student.details.get(key, "") for student in sheet.scored.values()])
    } or {"Email address" if all("@" in s for s in sheet.scored) else "Username": [*sheet.scored]}

    def rows() -> Iterator[list[Cell]]:
        yield [*identities, *sheet.columns, *(f"{name} (Feedback)" for name in sheet.columns)]
        for student, *identity in zip(sheet.scored.values(), *identities.values(), strict=True):
            scores = (sheet.score(student, questions) for questions in sheet.columns.values())
            feedback = (sheet.feedback(student, questions) for questions in sheet.columns.values())
            yield [
                *identity,
                *(_NO_GRADE if score is None else score for score in scores),
                *feedback,
            ]

    write_sheet(file, rows())
    return Exported(len(sheet.scored), sheet.undecided)


def write_prairielearn(store: Store, file: IO[str], total: str | None = None) -> Exported:
    if total:
        raise InvalidValueError("PrairieLearn imports a score for each question, not a total.")
    rows = undecided = 0
    write_sheet(file, [["uid", "instance", "qid", "submission_id", "score_perc", "feedback"]])
    for grade in store.grades(evidence=False):
        if grade.score is None:
            undecided += 1
            continue
        details = grade.response.details
        submission = details.get("submissionid")
        qid = details.get("qid", grade.response.question)
        # A submission's id finds it alone, also for a group or a shared question's "@course/qid".
        # A UID beside it must be the one that was downloaded, to the letter case.
        row = [
            details.get("uid", None if submission else grade.response.student),
            None if submission else 1,
            None if submission and qid.startswith("@") else qid,
            submission,
            100 * earned_share(grade),
            _MARKUP.sub(lambda match: f"&#{ord(match[0])};", grade.feedback),
        ]
        write_sheet(file, [row])
        rows += 1
    return Exported(rows, undecided)


GRADEBOOKS: Mapping[str, Callable[[Store, IO[str], str | None], Exported]] = {
    "canvas": write_canvas,
    "moodle": write_moodle,
    "prairielearn": write_prairielearn,
}
