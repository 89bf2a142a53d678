"""Grade answers that have a `label` column, and report how far the verdicts agree with it."""

import argparse
import json
import re
import time
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from eiplgrader.cli.options import add_grader_options, open_grader
from eiplgrader.cli.table_options import add_table_options, read_table_of_responses
from eiplgrader.cli.terminal import say, warn
from eiplgrader.errors import InputError

if TYPE_CHECKING:
    from eiplgrader.grading.evaluation import Agreement
    from eiplgrader.grading.question import Question
    from eiplgrader.store.records import Response, Usage, Verdict


@dataclass(frozen=True)
class Labelled:
    response: "Response"
    line: int
    label: "Verdict"


@dataclass(frozen=True)
class Row:
    """One answer's label beside its verdicts."""

    line: int
    student: str
    question: str
    response: str
    label: "Verdict"
    verdict: "Verdict"
    reason: str
    note: str
    one_sample: "Verdict"


@dataclass(frozen=True)
class Report:
    """One model's results; `--json` prints these fields."""

    model: str
    grader: "Agreement"
    one_sample: "Agreement"
    seconds: float  # of this run
    usage: "Usage"  # behind the answers' verdicts, whichever run paid for it
    spent: "Usage"  # by this run, with the questions' samples
    review_reasons: dict[str, int]
    notes: list[str]
    disagreements: list[Row]
    answers: list[Row]


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("questions", metavar="QUESTIONS", type=Path, help="a file or a folder")
    parser.add_argument(
        "labelled",
        metavar="LABELLED",
        type=Path,
        help="a table with question, response and label (correct or incorrect)",
    )
    parser.add_argument(
        "--out",
        metavar="DIR",
        type=Path,
        help="keep each model's grades and report here, so that another run repeats no work",
    )
    parser.add_argument(
        "--label-column", metavar="HEADING", default="label", help="default: %(default)s"
    )
    parser.add_argument("--json", action="store_true", help="print JSON, with every verdict")
    add_grader_options(parser, several_models=True)
    add_table_options(parser, every_attempt=True)


def run(args: argparse.Namespace) -> int:
    from eiplgrader.grading.question_file import read_questions
    from eiplgrader.models import open_model

    questions = read_questions(args.questions)
    answers = _read_labelled(args, questions)
    # A fault in the last model's name or key must not wait until the others have been paid for.
    names = []
    for option in args.model or [None]:
        with open_model(option, args.base_url) as model:
            names.append(model.name)
    reports = [_evaluate(args, name, questions, answers) for name in dict.fromkeys(names)]
    if args.json:
        print(json.dumps({"models": list(map(asdict, reports))}, indent=2))
    else:
        for report in reports:
            _print_report(report)
    return int(any(report.grader.errors or report.one_sample.errors for report in reports))


def _read_labelled(args: argparse.Namespace, questions: Mapping[str, "Question"]) -> list[Labelled]:
    from eiplgrader.formats.tables import fold
    from eiplgrader.grading.evaluation import read_label

    reading = read_table_of_responses(args.labelled, questions, args)
    answers, heading = [], fold(args.label_column)
    for response, line in zip(reading.responses, reading.lines, strict=True):
        if cell := response.details.get(heading):
            if (label := read_label(cell)) is None:
                cause = f"the label {cell!r:.60} is neither 'correct' nor 'incorrect' (or 1 or 0)"
                raise InputError(args.labelled, line, cause)
            answers.append(Labelled(response, line, label))
    if not answers:
        raise InputError(
            args.labelled,
            None,
            f"no answer has a label. Add a column '{args.label_column}' that says correct or "
            "incorrect, or name yours with --label-column.",
        )
    if unlabelled := len(reading.responses) - len(answers):
        warn(f"{args.labelled}: Left out the answers with no label: {unlabelled:,}.")
    return answers


def _evaluate(
    args: argparse.Namespace,
    name: str,
    questions: Mapping[str, "Question"],
    answers: Sequence[Labelled],
) -> Report:
    from eiplgrader.cli.progress import progress
    from eiplgrader.formats.outputs import start_class, write_outputs
    from eiplgrader.grading.class_run import grade_responses
    from eiplgrader.grading.evaluation import disagree, measure, one_sample_verdicts
    from eiplgrader.store.records import Usage, Verdict, answer_key

    started = time.monotonic()
    asked = {answer.response.question: questions[answer.response.question] for answer in answers}
    folder = args.out and args.out / re.sub(r"[^\w.-]", "_", name)
    with start_class(folder) as store, store.sole_grader():
        with open_grader(args, store, model=name) as grader:
            grader.verify(asked.values())
            store.import_responses(answer.response for answer in answers)
            # The embedded model is much faster when one question's answers come together.
            waiting = sorted(store.unfinished(asked), key=lambda response: response.question)
            with progress(name, len(waiting)) as advance:
                grade_responses(grader, asked, waiting, advance)
            seconds, spent = time.monotonic() - started, grader.usage
            baseline = one_sample_verdicts(grader, asked, store.grades())
        rows, usages = [], {}
        for answer, grade, plain in zip(answers, store.grades(), baseline, strict=True):
            response, found = answer.response, grade.assessment
            given = answer.line, response.student, response.question, response.text
            rows.append(Row(*given, answer.label, found.verdict, found.reason, found.note, plain))
            usages[answer_key(response.question, response.text)] = found.evidence.usage
        if folder:
            write_outputs(store, folder)
        records = store.questions()
    held = Counter(row.reason for row in rows if row.verdict is Verdict.REVIEW)
    faults = Counter(row.note for row in rows if row.verdict is Verdict.ERROR)
    return Report(
        model=name,
        grader=measure((row.label, row.verdict) for row in rows),
        one_sample=measure((row.label, row.one_sample) for row in rows),
        seconds=round(seconds, 2),
        usage=sum(usages.values(), Usage()),
        spent=spent,
        review_reasons=dict(held.most_common()),
        notes=[f"{question}: {note}" for question in asked for note in records[question].notes]
        + [f"{count:,} not graded: {fault}" for fault, count in faults.most_common(5)],
        disagreements=[row for row in rows if disagree(row.label, row.verdict)],
        answers=rows,
    )


def _percent(share: float | None) -> str:
    return "-" if share is None else f"{share:.1%}"


def _kappa(found: "Agreement") -> str:
    if found.kappa is None or found.kappa_interval is None:
        return "-"
    low, high = found.kappa_interval
    return f"{found.kappa:.2f} ({low:.2f} to {high:.2f})"


_FIGURES: dict[str, Callable[["Agreement"], str]] = {
    "final verdicts": lambda found: f"{found.final:,} of {found.answers:,}",
    "agreement": lambda found: _percent(found.agreement),
    "kappa (95% interval)": _kappa,
    "wrong passes": lambda found: f"{found.wrong_passes:,} ({_percent(found.wrong_pass_share)})",
    "wrong fails": lambda found: f"{found.wrong_fails:,} ({_percent(found.wrong_fail_share)})",
    "in review": lambda found: f"{found.review:,} ({_percent(found.review_share)})",
    "errors": lambda found: f"{found.errors:,}",
}


def _print_report(report: Report) -> None:
    from eiplgrader.cli.summary import print_cost, print_note

    say(f"{report.model}\n\n{'':<22}{'this grader':<24}one sample")
    for name, figure in _FIGURES.items():
        say(f"{name:<22}{figure(report.grader):<24}{figure(report.one_sample)}")
    say()
    if reasons := [f"{count:,} {reason}" for reason, count in report.review_reasons.items()]:
        say(f"review: {', '.join(reasons)}")
    usage = report.usage
    say(f"The verdicts rest on {usage.input_tokens:,} tokens in and {usage.output_tokens:,} out.")
    print_cost(report.model, report.spent, report.seconds)
    for note in report.notes:
        print_note(note)
    say(f"\nDisagreements: {len(report.disagreements) or 'none'}")
    for row in report.disagreements:
        graded = f"labelled {row.label}, graded {row.verdict} ({row.reason})"
        say(f"  line {row.line}, {row.question}: {graded}\n    {' '.join(row.response.split())}")
    say()
