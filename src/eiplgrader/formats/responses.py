"""Read a class's answers from the plain table or from a course system's export."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from eiplgrader.formats.attempts import AttemptOrder
from eiplgrader.formats.layouts import LAYOUTS, Layout, Plain, Slot, tidy_id
from eiplgrader.formats.matching import (
    MatchError,
    ambiguous,
    match_labels,
    match_texts,
    read_choices,
)
from eiplgrader.formats.tables import Row, fold, left_out, quoted, read_table
from eiplgrader.store.records import Response

Attempt = Literal["latest", "first", "last-row", "all"]

_WANTED = (
    "'student', 'question' and 'response', or an export of Canvas, Moodle, PrairieLearn, "
    "Google Forms or Microsoft Forms with a column that identifies the student "
    "(--student-column names it)"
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
    unfinished = (row for row in every_row if not layout.finished(row))
    notes = layout.table.notes + left_out("not a finished attempt", unfinished)
    try:
        questions = _match(layout, rows, titles, options)
    except MatchError as error:
        raise layout.error(layout.table.header, str(error)) from None

    asked = {row.line: _slots_by_question(layout, row, questions) for row in rows}
    notes += left_out("not an answer to these questions", (r for r in rows if not asked[r.line]))
    rows = [row for row in rows if asked[row.line]]
    if options.attempt != "all":
        counted = _counted(layout, rows, asked, options.attempt)
        others = (row for row in rows if row.line not in counted)
        notes += left_out(f"another attempt counts (--attempt {options.attempt})", others)
        rows = [row for row in rows if row.line in counted]
    if absent := sorted(set(titles).difference(*asked.values())):
        notes.append(f"The file has no answers to {quoted(absent)}.")

    reading = Reading([], [], notes)
    for row in rows:
        student, details = read_student(layout, row), layout.details(row)
        for question, slot in asked[row.line].items():
            text = _answer(layout, row, slot)
            reading.responses.append(Response(student, question, text, details))
            reading.lines.append(row.line)
    answered = {response.question for response in reading.responses if response.text}
    if blank := sorted({response.question for response in reading.responses} - answered):
        notes.append(f"Every answer to {quoted(blank)} is blank. Check that its column is right.")
    return reading


def _open(path: Path, options: ReadOptions) -> Layout:
    def layout_of(headings: Sequence[str]) -> type[Layout] | None:
        # The column that the user names stands in for `student`.
        if options.student_column and fold(options.student_column) in headings and headings[1:]:
            headings = [*headings, "student"]
        return next((layout for layout in LAYOUTS if layout.fits(headings)), None)

    table = read_table(path, layout_of, _WANTED, encoding=options.encoding)
    layout = layout_of(table.folded) or Layout
    opened = layout(table, options.student_column, options.field)
    # A labelled data set, of which every row is read, may come with no students.
    if opened.student is None and (options.attempt != "all" or options.student_column):
        raise opened.error(
            table.header,
            "no column identifies the student; "
            f"name one of {quoted(opened.headings)} with --student-column",
        )
    return opened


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


def read_student(layout: Layout, row: Row) -> str:
    if layout.student is None:
        return f"line {row.line}"
    student = tidy_id(row.cells[layout.student])
    heading = layout.headings[layout.student]
    if student.casefold() in ("", "anonymous"):
        cause = (
            f"{heading!r} does not say whose answer this is; fill it in, or use --student-column"
        )
        raise layout.error(row, cause)
    if student.casefold() == heading.casefold():
        raise layout.error(row, "a second, different header starts here; give it a file of its own")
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


def _counted(
    layout: Layout, rows: list[Row], asked: Mapping[int, Mapping[str, Slot]], which: Attempt
) -> set[int]:
    """The lines of the attempts that count. A quiz's row is one attempt at all its questions."""
    attempts = defaultdict(list)
    for row in rows:
        question = next(iter(asked[row.line])) if isinstance(layout, Plain) else None
        attempts[read_student(layout, row), question].append(row)
    order = AttemptOrder(layout, rows)
    return {
        tries[-1].line
        if len(tries) == 1 or which == "last-row"
        else order.pick(tries, latest=which == "latest").line
        for tries in attempts.values()
    }
