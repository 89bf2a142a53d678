"""Whether an outcome passes its test, in each in-place mode."""

from collections.abc import Mapping
from typing import Any

from eiplgrader.values.cases import UNSET, Call, TestCase
from eiplgrader.values.compare import matches
from eiplgrader.values.data import Value
from eiplgrader.values.outcomes import Outcome, Status
from eiplgrader.values.types import infer, same_family


def observed(call: Call, outcome: Outcome) -> Value:
    """The value that is held against `expected`."""
    if call.inplace == "1" or (call.inplace == "2" and outcome.value is None):
        return outcome.argument
    return outcome.value


def wanted_argument(case: TestCase) -> Value:
    """What the first argument must be after the call, beyond what `observed` covers, or UNSET."""
    if case.expected_argument is not UNSET or case.call.inplace != "2" or case.expected is None:
        return case.expected_argument
    has_its_type = same_family(infer(case.expected), infer(case.call.arguments[0]))
    return case.expected if has_its_type else UNSET


def judge(case: TestCase, outcome: Outcome) -> bool:
    if outcome.status is not Status.RETURNED:
        return False
    checks = [(case.expected, observed(case.call, outcome))]
    if (argument := wanted_argument(case)) is not UNSET:
        checks.append((argument, outcome.argument))
    return all(
        matches(expected, actual, tolerance=case.tolerance, unordered=case.unordered)
        for expected, actual in checks
    )


def result_of(case: TestCase, outcome: Outcome) -> dict[str, Any]:
    """The dict that an executor's `execute_test` returns."""
    return {
        "passed": judge(case, outcome),
        "error": outcome.message,
        "actual": observed(case.call, outcome),
        "expected": None if case.expected is UNSET else case.expected,
        "function_call": str(case.call),
    }


def refusal_of(test_case: Mapping[str, Any], error: Exception) -> dict[str, Any]:
    """The same dict, for a test that could not be run as written."""
    return {
        "passed": False,
        "error": str(error),
        "actual": None,
        "expected": test_case.get("expected"),
        "function_call": None,
    }
