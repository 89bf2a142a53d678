"""Finding the faults in a question before students meet it."""

from collections.abc import Generator, Sequence
from concurrent.futures import Executor, ThreadPoolExecutor
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from eiplgrader.errors import EiplGraderError, InputError
from eiplgrader.grading.cases import resolve_cases
from eiplgrader.grading.checks.mutation import Gap, Mutation, check_mutants
from eiplgrader.grading.checks.pasting import as_yaml
from eiplgrader.grading.question import Question
from eiplgrader.grading.screening import screen
from eiplgrader.grading.workers import is_fatal
from eiplgrader.languages import language_registry
from eiplgrader.runners import Runner

if TYPE_CHECKING:
    from eiplgrader.grading.grader import Grader

_QUESTIONS_AT_ONCE = 4


@dataclass
class Findings:
    question: Question
    passed: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)  # worth knowing, but no fault
    faults: list[str] = field(default_factory=list)


def check_questions(
    questions: Sequence[Question], runner: Runner, grader: "Grader | None" = None
) -> Generator[Findings, None, None]:
    """In the order given. With no grader, the checks that need a model are left out."""
    askers, testers = ThreadPoolExecutor(_QUESTIONS_AT_ONCE), ThreadPoolExecutor(runner.concurrency)
    try:
        yield from askers.map(lambda q: _check(q, runner, grader, testers), questions)
    finally:
        for pool in (askers, testers):
            pool.shutdown(wait=False, cancel_futures=True)


def _check(question: Question, runner: Runner, grader: "Grader | None", pool: Executor) -> Findings:
    found = Findings(question)
    try:
        cases = resolve_cases(question, runner)
        found.passed.append(f"{_count(len(cases), 'test')} passed")
        _check_screening(found)
        if tree := language_registry.get_adapter(question.language).parse(question.code):
            _report_mutants(found, check_mutants(question, cases, tree, runner, pool))
        else:
            found.notes.append("No mutants were tried, as this language has no parser.")
        if grader:
            _check_model(found, grader)
    except InputError as error:
        found.faults.append(str(error))
    except EiplGraderError as error:
        if is_fatal(error):
            raise
        found.faults.append(f"The check could not be finished. {error}")
    return found


def _check_screening(found: Findings) -> None:
    question = found.question
    for text in question.samples.correct:
        if screened := screen(question, text):
            found.faults.append(f'The correct sample "{text}" is stopped as {screened.reason}.')


def _report_mutants(found: Findings, result: Mutation) -> None:
    total = result.caught + result.alike + sum(len(gap.mutants) for gap in result.gaps)
    alike = f" ({result.alike} alike on {_count(result.inputs, 'more input')})"
    found.passed.append(
        f"{result.caught} of {_count(total, 'mutant')} caught{alike if result.alike else ''}"
    )
    found.faults += (_describe_gap(found.question, gap) for gap in result.gaps)
    if not total:
        found.notes.append("The code has nothing to mutate, so its tests may still be weak.")
    if result.alike and not result.inputs:
        found.notes.append("No further input could be tried, so the tests may still be weak.")
    if result.untried:
        found.notes.append(f"The code is long, so {result.untried} more mutants were not tried.")


def _describe_gap(question: Question, gap: Gap) -> str:
    changes = [f"  line {mutant.line}: {mutant}" for mutant in gap.mutants]
    heading = "The tests still pass with " + ("any of these" if changes[1:] else "this")
    test = [f"  {line}" for line in as_yaml(question, gap.case).split("\n")]
    advice = "Add this test, or rule out its input with 'requires':"
    return "\n".join([f"{heading} in the code:", *changes, advice, *test])


def _check_model(found: Findings, grader: "Grader") -> None:
    qualification = grader.qualify(found.question)
    samples = qualification.samples
    wrong = [sample for sample in samples if False in (sample.right, sample.level_right)]
    if qualification.gives_away:
        found.faults.append(qualification.doubt_of_passes)
    for sample in wrong:
        what = "its own description" if sample.described else f"the {sample.kind} sample"
        did = "passed" if sample.kind == "incorrect" else "failed"
        did = did if sample.right is False else "misjudged the level of"
        found.faults.append(f'The model {did} {what}: "{sample.text}"')
    right = sum(sample.right is True and sample.level_right is not False for sample in samples)
    found.passed.append(f"{right} of {_count(len(samples), 'sample')} graded rightly")
    found.notes += qualification.notes


def _count(number: int, noun: str) -> str:
    return f"{number} {noun}{'s' * (number != 1)}"
