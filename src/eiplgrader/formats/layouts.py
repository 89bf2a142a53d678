"""Where each course system puts the student, the question and the answer."""

import base64
import json
import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import ClassVar

from eiplgrader.errors import InputError
from eiplgrader.formats.rich_text import html_to_text, looks_like_html
from eiplgrader.formats.tables import Row, Table, fold, quoted
from eiplgrader.store.records import storable

ANSWER_FIELD = "explanation"
_EMAIL = ("email address", "email")
_STUDENT = ("student", "student id", "student number", *_EMAIL, "username", "netid", "user id")
_QUESTION = ("question", "question id", "qid")
_RESPONSE = ("response", "answer", "explanation")
_FORM_TIME = ("timestamp", "completion time")
_INVISIBLE = str.maketrans("", "", "\0\u200b\u200e\u200f\ufeff")


@dataclass(frozen=True, slots=True)
class Slot:
    """A place for an answer, with the text that says which question it is for."""

    column: int
    heading: str
    text: str


class Layout:
    """A row for each attempt and a column for each question."""

    student_headings: Sequence[str] = _STUDENT
    # What gradebooks need, by its folded name in `Response.details`.
    kept: ClassVar[dict[str, Sequence[str]]] = {
        "name": ("name", "student name", "full name"),
        "firstname": ("first name",),
        "lastname": ("last name", "surname"),
        "email": _EMAIL,
        "username": ("username",),
        "idnumber": ("id number",),
        "sisid": ("sis id", "sis user id"),
        "section": ("section", "section names"),
    }
    attempt_headings: Sequence[str] = ("attempt",)
    time_headings: Sequence[str] = ("timestamp", "submitted", "submitted at", "completion time")

    def __init__(self, table: Table, student_column: str | None, field: str | None) -> None:
        self.table, self.field = table, field
        self.headings = table.header.cells
        self.student = table.column(
            *([student_column] if student_column else self.student_headings)
        )
        self.attempt = table.column(*self.attempt_headings)
        self.time = table.column(*self.time_headings)
        self._kept = self.find_kept()
        self.slots = self.find_slots()

    @staticmethod
    def fits(headings: Sequence[str]) -> bool:
        return len(headings) > 1 and _has(headings, _STUDENT)

    def error(self, row: Row, cause: str) -> InputError:
        return InputError(self.table.path, row.line, cause)

    def find_kept(self) -> dict[str, int]:
        found = {key: self.table.column(*headings) for key, headings in self.kept.items()}
        return {key: column for key, column in found.items() if column is not None}

    def find_slots(self) -> list[Slot]:
        if self.table.column(*_QUESTION) is not None:
            cause = f"there is no 'response' column among {quoted(self.headings)}"
            raise self.error(self.table.header, cause)
        taken = {self.student, self.attempt, self.time, *self._kept.values()}
        # A form that is set up as a quiz repeats each question's text for its mark and comment.
        marks = re.compile(r"^(points|feedback) - |\[(score|feedback)\]$|^score$", re.IGNORECASE)
        return [
            Slot(column, heading, heading)
            for column, heading in enumerate(self.headings)
            if column not in taken and heading and not marks.search(heading)
        ]

    def asked(self, row: Row) -> Iterator[Slot]:
        """The questions that this student was given."""
        return iter(self.slots)

    def finished(self, row: Row) -> bool:
        return True

    def answer(self, row: Row, slot: Slot) -> str:
        return _plain(row.cells[slot.column])

    def details(self, row: Row) -> dict[str, str]:
        cells = {key: tidy_id(row.cells[column]) for key, column in self._kept.items()}
        for key in cells.keys() & {"canvasid", "submissionid"}:
            # Canvas would read 1,002 as 1, and give the score to another student.
            if not re.fullmatch("[0-9]*", cells[key]):
                cause = f"the id {cells[key]!r} has been altered; use the file as it was downloaded"
                raise self.error(row, cause)
        given_and_family = f"{cells.pop('firstname', '')} {cells.pop('lastname', '')}".strip()
        cells["name"] = cells.get("name") or given_and_family
        return {key: cell for key, cell in cells.items() if cell}


class Form(Layout):
    """Google and Microsoft Forms record the address, whereas a student may mistype an id."""

    student_headings = (*_EMAIL, "username", *_STUDENT)

    @staticmethod
    def fits(headings: Sequence[str]) -> bool:
        return _has(headings, _FORM_TIME) and Layout.fits(headings)


class Plain(Layout):
    """One row for each answer."""

    student_headings: Sequence[str] = (*_STUDENT, "id")

    @staticmethod
    def fits(headings: Sequence[str]) -> bool:
        if _has(headings, _QUESTION):
            return _has(headings, _RESPONSE)
        # With one question it need not be named. But a form may ask for a "Response" of its own.
        return "response" in headings and Layout.fits(headings) and not Form.fits(headings)

    def find_kept(self) -> dict[str, int]:
        self.question = self.table.column(*_QUESTION)
        self.response = self.table.column(*_RESPONSE) or 0
        if set(_RESPONSE).intersection(self.table.folded) == {"answer", "explanation"}:
            cause = "'answer' or 'explanation' could hold the responses; rename one to 'response'"
            raise self.error(self.table.header, cause)
        others = {
            heading: column
            for column, heading in enumerate(self.table.folded)
            if heading and column not in (self.student, self.question, self.response)
        }
        return others | super().find_kept()

    def find_slots(self) -> list[Slot]:
        return []

    def asked(self, row: Row) -> Iterator[Slot]:
        label = "" if self.question is None else row.cells[self.question].strip()
        if not label and self.question is not None:
            raise self.error(row, "the row names no question")
        yield Slot(self.response, label, label)


class CanvasClassic(Layout):
    """The student analysis report: each question is followed by its points."""

    student_headings = ("id",)
    kept: ClassVar = {**Layout.kept, "canvasid": ("id",)}

    @staticmethod
    def fits(headings: Sequence[str]) -> bool:
        return {"sectionid", "submitted"} <= set(headings)

    def find_slots(self) -> list[Slot]:
        return [
            Slot(column, heading, numbered[1])
            for column, heading in enumerate(self.headings[:-1])
            if (numbered := re.match(r"\d+\s*:(.*)", heading, re.DOTALL))
        ]

    def asked(self, row: Row) -> Iterator[Slot]:
        # A question that a group did not draw has no points; one left blank has 0.
        cells = row.cells
        return (
            slot for slot in self.slots if (cells[slot.column] + cells[slot.column + 1]).strip()
        )


class CanvasNewQuizzes(CanvasClassic):
    """The student analysis report: each question follows its item's id and type."""

    @staticmethod
    def fits(headings: Sequence[str]) -> bool:
        return {"itemid", "itemtype"} <= set(headings)

    def find_slots(self) -> list[Slot]:
        return [
            Slot(column, heading, heading)
            for column, heading in enumerate(self.headings)
            if column > 1 and self.table.folded[column - 1] == "itemtype"
        ]

    def asked(self, row: Row) -> Iterator[Slot]:
        cells = row.cells
        return (
            slot for slot in self.slots if (cells[slot.column - 2] + cells[slot.column]).strip()
        )

    def answer(self, row: Row, slot: Slot) -> str:
        return html_to_text(row.cells[slot.column])


class Moodle(Layout):
    """The responses report, with the question text included."""

    student_headings = (*_EMAIL, "id number", "username")
    time_headings = ("completed", "started", "started on")

    @staticmethod
    def fits(headings: Sequence[str]) -> bool:
        numbered = any(re.fullmatch(r"response\d+", heading) for heading in headings)
        return numbered and "firstname" in headings

    def find_slots(self) -> list[Slot]:
        self._state = self.table.column("status", "state")
        self._texts = {
            column: self.table.column(f"question {numbered[1]}")
            for column, heading in enumerate(self.table.folded)
            if (numbered := re.fullmatch(r"response(\d+)", heading))
        }
        return []

    def finished(self, row: Row) -> bool:
        unfinished = ("", "notstarted", "inprogress", "overdue", "neversubmitted")
        return self._state is None or fold(row.cells[self._state]) not in unfinished

    def asked(self, row: Row) -> Iterator[Slot]:
        # With random questions, each row has its own question in each place.
        for column, text in self._texts.items():
            yield Slot(column, self.headings[column], "" if text is None else row.cells[text])

    def answer(self, row: Row, slot: Slot) -> str:
        # Moodle guards against formulas with an apostrophe, and writes a dash for no answer.
        text = re.sub(r"^'(?=[-=+@])", "", super().answer(row, slot))
        return "" if text == "-" else text


class PrairieLearn(Plain):
    """Any of the submissions downloads."""

    student_headings = ("uid", "group name")
    attempt_headings = ("submission id",)
    kept: ClassVar = {
        "name": ("name",),
        "uid": ("uid",),
        "sisid": ("uin",),
        "submissionid": ("submission id",),
        "qid": _QUESTION,
    }

    @staticmethod
    def fits(headings: Sequence[str]) -> bool:
        return "submittedanswer" in headings and _has(headings, _QUESTION)

    def find_kept(self) -> dict[str, int]:
        self.question = self.table.column(*_QUESTION)
        self.response = self.table.column("submitted answer") or 0
        return Layout.find_kept(self)

    def answer(self, row: Row, slot: Slot) -> str:
        try:
            return submitted_text(json.loads(row.cells[slot.column].strip() or "{}"), self.field)
        except (json.JSONDecodeError, RecursionError) as error:
            raise self.error(row, "the submitted answer is not valid JSON") from error
        except ValueError as error:
            raise self.error(row, f"{error}; name the explanation's with --field") from error


LAYOUTS: tuple[type[Layout], ...] = (
    PrairieLearn,
    CanvasNewQuizzes,
    CanvasClassic,
    Moodle,
    Plain,
    Form,
    Layout,
)


def submitted_text(submitted: object, field: str | None) -> str:
    """The explanation among the inputs and files of a PrairieLearn submission."""
    if not isinstance(submitted, dict):
        raise ValueError("the submitted answer has no fields")
    fields = dict(submitted)
    files = fields.pop("_files", None)
    for file in files if isinstance(files, list) else []:
        if isinstance(file, dict) and isinstance(contents := file.get("contents"), str):
            fields[str(file.get("name"))] = base64.b64decode(contents).decode(errors="replace")
    if not fields and not files:
        return ""
    name = field or (next(iter(fields)) if len(fields) == 1 else ANSWER_FIELD)
    if name not in fields or not isinstance(fields[name], str | None):
        raise ValueError(f"the submitted answer has the fields {quoted(list(fields))}")
    return _plain(storable(fields[name] or ""))


def tidy_id(cell: str) -> str:
    """An id or a name without stray spaces, or the `.0` that data frames add to whole numbers."""
    text = " ".join(unicodedata.normalize("NFC", cell).translate(_INVISIBLE).split())
    return text[:-2] if text.endswith(".0") and text[:-2].isdecimal() else text


def _plain(answer: str) -> str:
    return html_to_text(answer) if looks_like_html(answer) else answer.replace("\xa0", " ").strip()


def _has(headings: Sequence[str], names: Sequence[str]) -> bool:
    return any(fold(name) in headings for name in names)
