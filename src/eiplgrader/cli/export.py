"""Write a gradebook file into DIR, for a course system to import.

An answer in review or in error gets no score, and neither does a total that includes one.
"""

import argparse

from eiplgrader.cli.lookup import add_folder_argument
from eiplgrader.cli.terminal import say, warn


def add_arguments(parser: argparse.ArgumentParser) -> None:
    from eiplgrader.formats.gradebooks import GRADEBOOKS

    add_folder_argument(parser)
    parser.add_argument(
        "--to", required=True, type=str.lower, choices=list(GRADEBOOKS), help="the course system"
    )
    parser.add_argument(
        "--total",
        metavar="ASSIGNMENT",
        help="write one column of this name with each student's total, not one for each question",
    )


def run(args: argparse.Namespace) -> int:
    from eiplgrader.formats.outputs import export_gradebook, gradebook_path
    from eiplgrader.store import Store

    with Store(args.folder) as store:
        exported = export_gradebook(store, args.folder, args.to, args.total)
    say(gradebook_path(args.folder, args.to))
    warn(f"Rows written: {exported.rows}.")
    if exported.undecided:
        warn(
            f"Answers in review or in error, left without a score: {exported.undecided}. "
            "`eiplgrader override` settles a review, and `eiplgrader grade` retries errors. "
            "Both update this file."
        )
    return 0
