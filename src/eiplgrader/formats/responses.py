"""Read a class's answers from the plain table or from a course system's export."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from eiplgrader.errors import InputError
from eiplgrader.formats.attempts import AttemptOrder
from eiplgrader.formats.layouts import LAYOUTS, Layout, Plain, Slot
from eiplgrader.formats.matching import (
    MatchError,
    ambiguous,
    match_labels,
    match_texts,
    read_choices,
)
from eiplgrader.formats.tables import Row, fold, quoted, read_table
from eiplgrader.store.records import Response

Attempt = Literal["latest", "first", "last-row", "all"]

_WANTED = (
    "'student', 'question' and 'response', or an export of Canvas, Moodle, PrairieLearn, "
    "Google Forms or Microsoft Forms with a column that identifies the student"
)
_SPREADSHEET_ERROR = re.compile(r"#(NAME\?|VALUE!|REF!|DIV/0!|ERROR!|SPILL!)")
_ROUNDED_NUMBER = re.compile(r"\d[.,]\d+E\+\d+", re.IGNORECASE)


@dataclass(frozen=True)
class ReadOptions:
    columns: Sequence[str] = ()  # each "QUESTION=HEADING"
    student_column: str | None = None
    attempt: Attempt = "latest"
    field: str | None = None
    encoding: str | None = None
    skip_other_questions: bool = False


@dataclass(frozen=True)
class Reading:
    """The answers in file order, the line of each, and a note on all that was left out."""

    responses: list[Response]
    lines: list[int]
    notes: list[str]


def read_responses(
    path: Path, titles: Mapping[str, str], options: ReadOptions | None = None
) -> Reading:
    """`titles` gives each question's title by its id."""
    options = options or ReadOptions()
    layout = _open(path, options)
    every_row = list(layout.table.rows)
    rows = [row for row in every_row if layout.finished(row)]
    if not rows:
        raise layout.error(layout.table.header, "there is no finished answer under the header")
    notes = _left_out("not a finished attempt", (r for r in every_row if not layout.finished(r)))
    try:
        questions = _match(layout, rows, titles, options)
    except MatchError as error:
        raise layout.error(layout.table.header, str(error)) from None

    answers: list[tuple[str, str, Row, Slot]] = []
    unrelated = []
    for row in rows:
        if not (slots := _slots_by_question(layout, row, questions)):
            unrelated.append(row)
            continue
        student = _student(layout, row)
        answers += [(student, question, row, slot) for question, slot in slots.items()]
    notes += _left_out("not an answer to these questions", unrelated)

    if options.attempt != "all":
        passed_over = _passed_over(AttemptOrder(layout, rows), answers, options.attempt)
        answers = [each for each in answers if (each[1], each[2].line) not in passed_over]
        notes += _left_out(
            f"another attempt counts (--attempt {options.attempt})", passed_over.values()
        )
    if absent := sorted(set(titles) - set(questions.values())):
        notes.append(f"The file has no answers to {quoted(absent)}.")
    responses = [
        Response(student, question, _answer(layout, row, slot), layout.details(row))
        for student, question, row, slot in answers
    ]
    return Reading(responses, [row.line for _, _, row, _ in answers], notes)


def _open(path: Path, options: ReadOptions) -> Layout:
    def layout_of(headings: Sequence[str]) -> type[Layout] | None:
        # The column that the user names stands in for `student`.
        if options.student_column and fold(options.student_column) in headings and headings[1:]:
            headings = [*headings, "student"]
        return next((layout for layout in LAYOUTS if layout.fits(headings)), None)

    table = read_table(
        path,
        lambda headings: layout_of(headings) is not None,
        f"{_WANTED} (--student-column names it)",
        encoding=options.encoding,
    )
    layout = layout_of([fold(heading) for heading in table.header.cells]) or Layout
    return layout(table, options.student_column, options.field)


def _match(
    layout: Layout, rows: list[Row], titles: Mapping[str, str], options: ReadOptions
) -> dict[Slot, str]:
    first_rows: dict[Slot, Row] = {}
    for row in rows:
        for slot in layout.asked(row):
            first_rows.setdefault(slot, row)
    choices = read_choices(options.columns, titles)
    if type(layout) is not Plain:
        return match_texts(layout.slots or first_rows, titles, choices)
    questions = match_labels(first_rows, titles, choices)
    unknown = [slot for slot in first_rows if slot not in questions]
    if unknown and not (options.skip_other_questions and questions):
        raise layout.error(
            first_rows[unknown[0]],
            f"there is no question {quoted([unknown[0].text])}, only {quoted(list(titles))}; "
            "mend it, or leave such rows out with --skip-other-questions",
        )
    return questions


def _slots_by_question(layout: Layout, row: Row, questions: Mapping[Slot, str]) -> dict[str, Slot]:
    slots: dict[str, Slot] = {}
    for slot in layout.asked(row):
        if question := questions.get(slot):
            if question in slots:
                raise layout.error(row, str(ambiguous(question, [slots[question], slot])))
            slots[question] = slot
    return slots


def _student(layout: Layout, row: Row) -> str:
    student = unicodedata.normalize("NFC", row.cells[layout.student].strip())
    heading = layout.headings[layout.student]
    if student.casefold() in ("", "anonymous"):
        cause = (
            f"{heading!r} does not say whose answer this is; fill it in, or use --student-column"
        )
        raise layout.error(row, cause)
    if _ROUNDED_NUMBER.fullmatch(student):
        cause = f"a spreadsheet has rounded the id to {student}; use the file as it was downloaded"
        raise layout.error(row, cause)
    return student.lower() if "@" in student else student


def _answer(layout: Layout, row: Row, slot: Slot) -> str:
    text = layout.answer(row, slot)
    if _SPREADSHEET_ERROR.fullmatch(text):
        cause = f"a spreadsheet has replaced the answer with {text}; restore the student's words"
        raise layout.error(row, cause)
    return text


def _passed_over(
    order: AttemptOrder, answers: list[tuple[str, str, Row, Slot]], counted: Attempt
) -> dict[tuple[str, int], Row]:
    """The attempts that do not count, by question and line."""
    attempts = defaultdict(list)
    for student, question, row, _ in answers:
        attempts[student, question].append(row)
    others = {}
    picks: dict[tuple[int, ...], Row] = {}  # a row's questions share the work
    for (_, question), rows in attempts.items():
        if len(rows) > 1:
            if (lines := tuple(row.line for row in rows)) not in picks:
                latest = counted == "latest"
                picks[lines] = (
                    rows[-1] if counted == "last-row" else order.pick(rows, latest=latest)
                )
            pick = picks[lines]
            others |= {(question, row.line): row for row in rows if row is not pick}
    return others


def _left_out(why: str, rows: Iterable[Row]) -> list[str]:
    lines = sorted({row.line for row in rows})
    if not lines:
        return []
    shown = ", ".join(map(str, lines[:8])) + (f" and {len(lines) - 8} more" if lines[8:] else "")
    return [f"Left out {'lines' if lines[1:] else 'line'} {shown}: {why}."]
