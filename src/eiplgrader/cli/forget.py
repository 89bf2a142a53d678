"""Erase one student's answers, and all that was made from them, from DIR and its files.

This cannot be undone. Grading a table that still holds their rows brings them back. A server
need not be stopped, unless one of their answers is still to be graded.
"""

import argparse

from eiplgrader.cli.lookup import (
    add_folder_argument,
    add_student_argument,
    find_student,
    only_student,
)
from eiplgrader.cli.terminal import say


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_folder_argument(parser)
    add_student_argument(parser)


def run(args: argparse.Namespace) -> int:
    from eiplgrader.formats.outputs import write_outputs
    from eiplgrader.store import Store
    from eiplgrader.store.links import Links

    student = args.student
    with Store(args.folder) as store:
        try:
            enrolled = Links(store.database).students()
            # The id comes first, since it also finds a student who has left the table.
            if not (erased := store.forget(student)) and student not in enrolled:
                student = only_student(student, enrolled.values()) or find_student(store, student)
                erased = store.forget(student)
        finally:
            # Even with nothing to erase: an earlier run may have been stopped at this step.
            write_outputs(store, args.folder)
    say(f"Erased {student} from {args.folder}. Answers removed: {erased}.")
    say("Remove their rows from the table of responses too, or grading it will bring them back.")
    return 0
