"""Settle a review or an appeal.

The decision is kept with its time and note, and outlasts regrading until the answer changes.
"""

import argparse

from eiplgrader.cli.lookup import add_folder_argument, add_student_argument, find_grades
from eiplgrader.cli.terminal import say


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_folder_argument(parser)
    add_student_argument(parser)
    parser.add_argument("question", metavar="QUESTION", help="the question's id or title")
    parser.add_argument(
        "decision",
        choices=["correct", "incorrect", "withdraw"],
        help="withdraw goes back to the grader's own verdict",
    )
    parser.add_argument("--score", type=float, help="partial credit, in points")
    parser.add_argument("--note", default="", help="why; only staff see it")
    parser.add_argument(
        "--identical",
        action="store_true",
        help="also settle the same answer from other students, unless theirs was settled otherwise",
    )


def run(args: argparse.Namespace) -> int:
    from eiplgrader.formats.outputs import write_outputs
    from eiplgrader.store import Store
    from eiplgrader.store.records import Verdict

    verdict = None if args.decision == "withdraw" else Verdict(args.decision)
    with Store(args.folder) as store:
        [grade] = find_grades(store, args.student, args.question)
        response = grade.response
        settled = store.settle(
            grade, verdict, score=args.score, note=args.note, identical=args.identical
        )
        [counted] = find_grades(store, response.student, response.question)
        write_outputs(store, args.folder)
    outcome = verdict or grade.assessment.verdict
    score = "" if args.score is None else f", scoring {args.score:g} of {grade.points:g}"
    for each in settled:
        say(f"{each.response.student}, {response.question}: {each.verdict} -> {outcome}{score}")
    if counted.response.id != response.id:
        say(f"Another of their attempts now counts, and its verdict is {counted.verdict}.")
    return 0
