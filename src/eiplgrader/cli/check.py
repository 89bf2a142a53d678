"""Find faults in questions: code that fails its tests, tests that wrong code passes, samples that
the model misgrades, and signatures that give the answer away. Exits with 1 on a fault."""

import argparse
from contextlib import ExitStack, closing
from pathlib import Path

from eiplgrader.cli.options import add_grader_options, open_grader
from eiplgrader.cli.terminal import say
from eiplgrader.errors import ConfigurationError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("questions", metavar="QUESTIONS", type=Path, help="a file or a folder")
    parser.add_argument(
        "--no-model", action="store_true", help="check only the code and its tests, which is quick"
    )
    add_grader_options(parser)


def run(args: argparse.Namespace) -> int:
    from eiplgrader.grading.checks import check_questions
    from eiplgrader.grading.question_file import read_questions
    from eiplgrader.runners import open_runner

    if args.no_model and args.model:
        raise ConfigurationError("Give either --model or --no-model.")
    questions = list(read_questions(args.questions).values())
    runner, faulty = open_runner(args.broker, args.sandbox), 0
    with ExitStack() as stack:
        grader = None if args.no_model else stack.enter_context(open_grader(args))
        for found in stack.enter_context(closing(check_questions(questions, runner, grader))):
            faulty += bool(found.faults)
            verdict = "FAULT" if found.faults else "ok"
            say("; ".join([f"{found.question.id}: {verdict}", *found.passed]))
            # A test comes out at the indentation of a question file, to be pasted as it is.
            for fault in found.faults:
                say(f"\n{fault}")
            for note in found.notes:
                say(f"\nNote: {note}")
            if found.faults or found.notes:
                say()
    say(f"Questions with a fault: {faulty} of {len(questions)}.")
    if args.no_model:
        say(
            "Not checked without a model: the samples, and whether a signature gives anything away."
        )
    return int(faulty > 0)
