"""Grade one answer, and show the code that it produced. Nothing is kept."""

import argparse
import sys
import time
from pathlib import Path

from eiplgrader.cli.options import add_grader_options, open_grader
from eiplgrader.cli.terminal import say


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("question", metavar="QUESTION", type=Path, help="a question file")
    parser.add_argument("answer", metavar="ANSWER", help="an explanation, or - to read stdin")
    add_grader_options(parser)


def run(args: argparse.Namespace) -> int:
    from eiplgrader.cli import summary
    from eiplgrader.cli.show import print_program
    from eiplgrader.grading.question_file import read_question
    from eiplgrader.store.records import Verdict

    started = time.monotonic()
    question = read_question(args.question)
    answer = sys.stdin.read() if args.answer == "-" else args.answer
    with open_grader(args) as grader:
        grader.verify([question])
        assessment = grader.submit(question, answer).result()
    for number, variant in enumerate(assessment.evidence.variants, 1):
        say(f"Variant {number}: {variant.vote}")
        print_program(variant)
        say()
    say(f"{assessment.verdict} ({assessment.reason})\n{assessment.feedback}")
    if assessment.note:
        summary.print_note(assessment.note)
    say()
    summary.print_cost(grader.model_name, grader.usage, time.monotonic() - started)
    return 1 if assessment.verdict is Verdict.ERROR else 0
