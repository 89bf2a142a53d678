"""Grade a class's answers. Running it again into the same folder repeats no finished work."""

import argparse
import time
from pathlib import Path

from eiplgrader.cli.options import add_grader_options, open_grader
from eiplgrader.cli.table_options import add_table_options, read_table_of_responses
from eiplgrader.cli.terminal import say, warn
from eiplgrader.errors import InputError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("questions", metavar="QUESTIONS", type=Path, help="a file or a folder")
    parser.add_argument(
        "responses",
        metavar="RESPONSES",
        type=Path,
        help="a course system's export, or a table with student, question and response",
    )
    parser.add_argument(
        "--out", metavar="DIR", type=Path, required=True, help="the class's own folder"
    )
    parser.add_argument("--list", action="store_true", help="also print each answer's verdict")
    add_grader_options(parser)
    add_table_options(parser)


def run(args: argparse.Namespace) -> int:
    from eiplgrader.cli import summary
    from eiplgrader.cli.progress import progress
    from eiplgrader.formats.outputs import OUTPUTS, WOULD_REPLACE, start_class, write_outputs
    from eiplgrader.grading.class_run import grade_responses, tally
    from eiplgrader.grading.question_file import read_questions
    from eiplgrader.store.records import Verdict

    started = time.monotonic()
    if args.responses.resolve() in ((args.out / name).resolve() for name in OUTPUTS):
        raise InputError(args.responses, None, WOULD_REPLACE)
    questions = read_questions(args.questions)
    responses = read_table_of_responses(args.responses, questions, args).responses
    with start_class(args.out) as store, store.sole_grader():
        with open_grader(args, store) as grader:
            grader.verify(questions.values())
            if missing := store.import_responses(responses):
                warn(
                    f"{missing:,} answers from the last run into {args.out} are not in "
                    f"{args.responses}, so they are left out. To keep them, grade them again "
                    "into a folder of their own, or with these in one table."
                )
            store.keep_questions(questions)
            del responses  # from here on they are streamed from the store
            with progress("Grading", sum(1 for _ in store.unfinished(questions))) as advance:
                grade_responses(grader, questions, store.unfinished(questions), advance)
        write_outputs(store, args.out)
        counts = tally(store)
        if args.list:
            summary.list_grades(store)
        summary.print_counts(counts, store.questions())
    summary.print_cost(grader.model_name, grader.usage, time.monotonic() - started)
    say(f"Written to {args.out}: {', '.join(OUTPUTS)}")
    return 1 if counts.verdicts[Verdict.ERROR] else 0
