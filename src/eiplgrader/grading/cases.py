"""A question's tests: completed by its own code, and held against another program."""

from collections.abc import Sequence
from dataclasses import replace

from eiplgrader.errors import GraderFaultError, InputError
from eiplgrader.grading.question import Question
from eiplgrader.languages import language_registry
from eiplgrader.runners import Job, Runner
from eiplgrader.store.records import CaseResult
from eiplgrader.values.cases import UNSET, TestCase
from eiplgrader.values.compare import matches
from eiplgrader.values.judge import judge, observed, wanted_argument
from eiplgrader.values.outcomes import Outcome, Status
from eiplgrader.values.render import render_value

_LONGEST_MESSAGE = 2000


def run_cases(runner: Runner, language: str, code: str, cases: Sequence[TestCase]) -> list[Outcome]:
    """The program's own outcomes: a fault of the machinery is tried once more, then raised."""
    job = Job(language, code, tuple(case.call for case in cases), stop_at_timeout=True)
    for _ in range(2):
        outcomes = runner.run(job)
        faults = [outcome.message for outcome in outcomes if outcome.status is Status.GRADER_ERROR]
        if not faults:
            return outcomes
    raise GraderFaultError(faults[0])


def resolve_cases(question: Question, runner: Runner) -> tuple[TestCase, ...]:
    """Run the question's code, to compute each missing `expected` and to verify the others."""
    adapter = language_registry.get_adapter(question.language)
    written = [adapter.read_case(test.fields) for test in question.tests]
    outcomes = run_cases(runner, question.language, question.code, written)
    cases = []
    for test, case, outcome in zip(question.tests, written, outcomes, strict=True):
        if outcome.status is Status.SKIPPED:
            continue  # the timeout that caused this is reported in its turn
        if outcome.status.unusable:
            cause = f"the question's code cannot be run on this test. {outcome.message}"
            raise InputError(question.path, test.line, cause)
        case = complete_case(case, outcome)
        if not judge(case, outcome):
            raise InputError(question.path, test.line, _mismatch(describe_result(case, outcome)))
        cases.append(case)
    if all(case.expected is None and case.call.inplace == "0" for case in cases):
        raise InputError(
            question.path,
            question.tests[0].line,
            "the question's code returns nothing on any test, so any program would pass. If it "
            "changes its first argument, add 'inplace: 1' to each test. What it prints is ignored.",
        )
    if all(c.call.inplace == "1" and matches(c.call.arguments[0], c.expected) for c in cases):
        cause = "'inplace: 1' checks only the first argument, which the code changes on no test"
        raise InputError(
            question.path, question.tests[0].line, f"{cause}, so doing nothing would pass"
        )
    return tuple(cases)


def complete_case(case: TestCase, outcome: Outcome) -> TestCase:
    """Fill in what a test leaves out from the outcome of the question's own code."""
    if outcome.status is not Status.RETURNED:
        return case
    value = observed(case.call, outcome)
    if case.expected is not UNSET:
        # A file has only a list with which to write the set that the code gives.
        stands_for = not judge(case, outcome) and matches(value, case.expected)
        return replace(case, expected=value) if stands_for else case
    if case.call.inplace == "2" and case.expected_argument is UNSET:
        case = replace(case, expected_argument=outcome.argument)
    return replace(case, expected=value)


def bulk(case: TestCase) -> tuple[int, str]:
    """Sorts tests from the smallest input to the largest."""
    written = repr(case.call.arguments)
    return len(written), written


def describe_result(case: TestCase, outcome: Outcome) -> CaseResult:
    returned = outcome.status is Status.RETURNED
    return CaseResult(
        call=str(case.call),
        expected=_effect(case, case.expected, wanted_argument(case)),
        actual=_effect(case, observed(case.call, outcome), outcome.argument) if returned else "",
        passed=judge(case, outcome),
        error=(outcome.message or "")[:_LONGEST_MESSAGE],
        hidden=case.hidden,
    )


def _effect(case: TestCase, value: object, argument: object) -> str:
    if value is UNSET:
        return ""
    if case.call.inplace == "1":
        return f"{case.call.parameter_names[0]} = {render_value(value)}"
    if wanted_argument(case) is UNSET:
        return render_value(value)
    return f"{render_value(value)}, with {case.call.parameter_names[0]} = {render_value(argument)}"


def _mismatch(result: CaseResult) -> str:
    if result.error:
        return f"the question's code fails on {result.call}. {result.error}"
    gives = f"the question's code gives {result.actual} for {result.call}"
    if result.actual == result.expected:
        return f"{gives}, which is not plain data that tests can compare, or differs further on"
    return f"{gives}, but the test expects {result.expected}"
