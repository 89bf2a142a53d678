"""The options of every command that reads a table of responses."""

import argparse
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING

from eiplgrader.cli.terminal import warn

if TYPE_CHECKING:
    from eiplgrader.formats.responses import Reading
    from eiplgrader.grading.question import Question


def add_table_options(parser: argparse.ArgumentParser, *, every_attempt: bool = False) -> None:
    """With `every_attempt`, a student's earlier attempts are read too."""
    group = parser.add_argument_group("reading the responses")
    group.add_argument(
        "--column",
        metavar="QUESTION=HEADING",
        action="append",
        default=[],
        help="a question's column, by its heading, words from its text, or '#NUMBER'; repeatable",
    )
    group.add_argument("--student-column", metavar="HEADING", help="the column of students' ids")
    if every_attempt:
        parser.set_defaults(attempt="all")
    else:
        group.add_argument(
            "--attempt",
            choices=["latest", "first", "last-row"],
            default="latest",
            help="which of a student's attempts counts (default: latest)",
        )
    group.add_argument(
        "--skip-other-questions",
        action="store_true",
        help="leave out a plain table's rows for questions that were not given",
    )
    group.add_argument("--field", metavar="NAME", help="the PrairieLearn input with the answer")
    group.add_argument("--encoding", metavar="NAME", help="the file's encoding (default: detected)")


def read_table_of_responses(
    path: Path, questions: Mapping[str, "Question"], args: argparse.Namespace
) -> "Reading":
    """Read the whole table, and tell the user what was left out."""
    from eiplgrader.formats.responses import ReadOptions, read_responses

    options = ReadOptions(
        columns=args.column,
        student_column=args.student_column,
        attempt=args.attempt,
        field=args.field,
        encoding=args.encoding,
        skip_other_questions=args.skip_other_questions,
    )
    titles = {question.id: question.title for question in questions.values()}
    reading = read_responses(path, titles, options)
    for note in reading.notes:
        warn(f"{path}: {note}")
    return reading
