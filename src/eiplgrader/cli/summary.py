"""What a grading run prints when it ends."""

import shutil
import textwrap
from collections.abc import Mapping

from eiplgrader.cli.terminal import say
from eiplgrader.grading.class_run import Tally
from eiplgrader.store import Store
from eiplgrader.store.records import QuestionRecord, Usage, Verdict

_FAULTS_SHOWN = 5


def list_grades(store: Store) -> None:
    width = max(shutil.get_terminal_size((120, 24)).columns, 80)
    for grade in store.grades(evidence=False):
        response = grade.response
        line = (
            f"{response.student:<8} {response.question:<14} {grade.verdict:<9} "
            f"{grade.reason:<18} {' '.join(response.text.split())}"
        )
        say(line.rstrip() if len(line) <= width else f"{line[: width - 3]}...")
    say()


def print_counts(counts: Tally, questions: Mapping[str, QuestionRecord]) -> None:
    rows = [*sorted(counts.by_question.items()), ("all", counts.verdicts)]
    width = max(len("question"), *(len(name) for name, _ in rows))
    say("question".ljust(width) + "".join(f"{verdict:>11}" for verdict in Verdict))
    for name, verdicts in rows:
        say(name.ljust(width) + "".join(f"{verdicts[verdict]:>11,}" for verdict in Verdict))
    say()
    for verdict in Verdict:
        reasons = [f"{n:,} {why}" for (v, why), n in counts.reasons.most_common() if v is verdict]
        if reasons:
            say(f"{verdict}: {', '.join(reasons)}")
    for name in sorted(counts.by_question.keys() & questions.keys()):
        for note in questions[name].notes:
            print_note(f"{name}: {note}")
    for fault, count in counts.faults.most_common(_FAULTS_SHOWN):
        print_note(f"{count:,} not graded: {fault}")
    say()
    if counts.verdicts[Verdict.ERROR]:
        say("No error counts against a student. The same command tries those answers again.")
    if counts.verdicts[Verdict.REVIEW]:
        say("The report lists the answers in review first. Settle them with `eiplgrader override`.")


def print_note(note: str) -> None:
    say("\n" + textwrap.fill(note, 100, subsequent_indent="  "))


def print_cost(model: str, usage: Usage, seconds: float) -> None:
    say(
        f"{usage.calls:,} calls to {model} ({usage.input_tokens:,} tokens in, "
        f"{usage.output_tokens:,} out) in {seconds:.1f} s"
    )
