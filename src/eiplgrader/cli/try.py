"""Grade one answer, and show the code that it produced. Nothing is kept."""

import argparse
import sys
import textwrap
import time
from pathlib import Path
from typing import TYPE_CHECKING

from eiplgrader.cli.options import add_grader_options, open_grader
from eiplgrader.cli.terminal import say

if TYPE_CHECKING:
    from eiplgrader.store.records import Variant


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("question", metavar="QUESTION", type=Path, help="a question file")
    parser.add_argument("answer", metavar="ANSWER", help="an explanation, or - to read stdin")
    add_grader_options(parser)


def run(args: argparse.Namespace) -> int:
    from eiplgrader.cli import summary
    from eiplgrader.grading.question_file import read_question
    from eiplgrader.store.records import Verdict

    started = time.monotonic()
    question = read_question(args.question)
    answer = sys.stdin.read() if args.answer == "-" else args.answer
    with open_grader(args) as grader:
        grader.verify([question])
        assessment = grader.submit(question, answer).result()
    for number, variant in enumerate(assessment.evidence.variants, 1):
        _print_variant(number, variant)
    say(f"{assessment.verdict} ({assessment.reason})\n{assessment.feedback}")
    if assessment.note:
        summary.print_note(assessment.note)
    say()
    summary.print_cost(grader.model_name, grader.usage, time.monotonic() - started)
    return 1 if assessment.verdict is Verdict.ERROR else 0


def _print_variant(number: int, variant: "Variant") -> None:
    say(f"Variant {number}: {variant.vote}. {variant.problem}".strip())
    say(textwrap.indent((variant.code or variant.reply).rstrip(), "    "))
    for test in variant.tests:
        if not test.passed:
            hidden = " (hidden)" * test.hidden
            say(f"  {test.call}{hidden}: expected {test.expected}, got {test.error or test.actual}")
    for segment in variant.segments or ():
        say(f'  "{segment.phrase}": lines {", ".join(map(str, segment.lines))}')
    say()
