"""Print all that lies behind a grade: the answer, prompts, replies, code, tests and override."""

import argparse
import textwrap
from typing import TYPE_CHECKING

from eiplgrader.cli.lookup import add_folder_argument, add_student_argument, find_grades
from eiplgrader.cli.terminal import say

if TYPE_CHECKING:
    from eiplgrader.store.records import Grade, QuestionRecord, Variant


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_folder_argument(parser)
    add_student_argument(parser)
    parser.add_argument(
        "question", metavar="QUESTION", nargs="?", help="its id or title (default: every one)"
    )


def run(args: argparse.Namespace) -> int:
    from eiplgrader.store import Store

    with Store(args.folder) as store:
        questions = store.questions()
        for grade in find_grades(store, args.student, args.question):
            _print_grade(grade, questions.get(grade.response.question))
    return 0


def _print_grade(grade: "Grade", question: "QuestionRecord | None") -> None:
    response, assessment = grade.response, grade.assessment
    name = response.details.get("name")
    score = "no score" if grade.score is None else f"{grade.score:g} of {grade.points:g}"
    _print_part("Student", f"{response.student} ({name})" if name else response.student)
    _print_part("Question", response.question)
    _print_part("Answer", response.text or "(none)")
    _print_part("Verdict", f"{grade.verdict} ({grade.reason}), {score}")
    if grade.override:
        _print_part("Override", f"{grade.override.time} {grade.override.note}")
        _print_part("The grader's verdict", f"{assessment.verdict} ({assessment.reason})")
    _print_part("Feedback", grade.feedback)
    _print_part("For staff", assessment.note)
    _print_part("Model", assessment.evidence.model)
    if question:
        _print_part("On the samples", "\n".join(question.notes))
        _print_part("The question's code", question.code)
        if assessment.evidence.variants:
            _print_part("Instructions that open each prompt", question.instructions)
    for number, variant in enumerate(assessment.evidence.variants, 1):
        say(f"\nVariant {number}: {variant.vote}")
        _print_part("Prompt", variant.prompt)
        _print_part("Reply", variant.reply)
        print_program(variant)
    say()


def print_program(variant: "Variant") -> None:
    tests = (
        f"{'pass' if test.passed else 'FAIL'}  {test.call}{'  (hidden)' * test.hidden}: "
        f"expected {test.expected}, got {test.error or test.actual}"
        for test in variant.tests
    )
    phrases = (
        f"{segment.phrase!r}: lines {', '.join(map(str, segment.lines))}"
        for segment in variant.segments or ()
    )
    _print_part("Code", variant.code)
    _print_part("Problem", variant.problem)
    _print_part("Tests", "\n".join(tests))
    _print_part("Phrases", "\n".join(phrases))


def _print_part(label: str, text: str) -> None:
    """Lines are indented, so that no answer can pass for a part of this output."""
    if len(text.strip().splitlines()) > 1:
        say(f"{label}:\n{textwrap.indent(text.rstrip(), '    ')}")
    elif text.strip():
        say(f"{label}: {text.strip()}")
