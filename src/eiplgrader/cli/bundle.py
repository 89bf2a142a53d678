"""Make PrairieLearn questions or a Gradescope autograder, which grade each submission at once.

The model grades each question's samples first, and the outcome goes into the bundle.
"""

import argparse
from pathlib import Path
from typing import TYPE_CHECKING

from eiplgrader.cli.options import add_grader_options, open_grader
from eiplgrader.cli.terminal import say, warn
from eiplgrader.errors import InvalidValueError

if TYPE_CHECKING:
    from eiplgrader.formats.platforms.kit import Kit
    from eiplgrader.grading.question import Question


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("questions", metavar="QUESTIONS", type=Path, help="a file or a folder")
    parser.add_argument(
        "--to",
        required=True,
        type=str.lower,
        choices=["prairielearn", "gradescope"],
        help="the platform",
    )
    parser.add_argument(
        "--out",
        metavar="PATH",
        type=Path,
        required=True,
        help="a PrairieLearn course's questions folder, or the zip to write for Gradescope",
    )
    parser.add_argument("--image", help="for PrairieLearn: your image, built from the Dockerfile")
    parser.add_argument(
        "--include-key",
        action="store_true",
        help="put the model's key in the part of the bundle that only staff can read",
    )
    add_grader_options(parser)


def run(args: argparse.Namespace) -> int:
    from eiplgrader.formats.platforms import gradescope, prairielearn
    from eiplgrader.grading.question_file import read_questions

    if (args.to == "prairielearn") != bool(args.image):
        raise InvalidValueError(
            "PrairieLearn, and only it, needs --image: the name under which you push the image "
            "that eiplgrader's Dockerfile builds."
        )
    if args.to == "gradescope" and args.out.suffix.lower() != ".zip":
        raise InvalidValueError("For Gradescope, --out names a .zip file.")
    questions = list(read_questions(args.questions).values())
    if args.to == "gradescope":
        gradescope.write_bundle(_kit(questions, args), args.out)
        say(args.out)
        warn(f"Students submit plain text: {', '.join(f'{each.id}.txt' for each in questions)}.")
        return 0
    for question in questions:
        prairielearn.write_bundle(_kit([question], args), args.out / question.id, args.image)
        say(args.out / question.id)
    return 0


def _kit(questions: list["Question"], args: argparse.Namespace) -> "Kit":
    from eiplgrader.formats.platforms.kit import make_kit

    with open_grader(args) as grader:
        kit = make_kit(questions, grader, sandbox=args.sandbox, with_key=args.include_key)
    for note in kit.notes:
        warn(note)
    return kit
