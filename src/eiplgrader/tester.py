"""CodeTester: runs programs against test cases."""

import logging
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any, Self

from eiplgrader import errors
from eiplgrader.languages import language_registry
from eiplgrader.languages.registry import Language
from eiplgrader.runners import CachingRunner, Job, MemoryCache, open_runner
from eiplgrader.values.cases import UNSET, TestCase
from eiplgrader.values.judge import refusal_of, result_of

logger = logging.getLogger(__name__)

_Case = TestCase | dict[str, Any]  # one to run, or the result of one that cannot be


@lru_cache(maxsize=16)
def _outcomes(language: Language) -> MemoryCache:
    """By class, as a plug-in that is redefined in a notebook has no source file to tell it by."""
    return MemoryCache()


@dataclass
class CodeTestResult:
    """A wrong value or a timeout is a failure; anything else that went wrong is an error."""

    test_results: list[dict[str, Any]] = field(default_factory=list)

    @property
    def tests_run(self) -> int:
        return len(self.test_results)

    testsRun = tests_run

    @property
    def successes(self) -> int:
        return sum(row["pass"] for row in self.test_results)

    @property
    def failures(self) -> int:
        return self.tests_run - self.successes - self.errors

    @property
    def errors(self) -> int:
        failed = (row for row in self.test_results if not row["pass"])
        return sum(row["error"] not in (None, errors.EXECUTION_TIMEOUT) for row in failed)

    def was_successful(self) -> bool:
        return 0 < self.successes == self.tests_run


class CodeTester:
    """Tests one program, or each of a list. A test's own keys override the arguments here."""

    def __init__(
        self,
        code: str | Sequence[str],
        test_cases: Sequence[Mapping[str, Any]],
        function_name: str = "foo",
        language: str = "python",
        *,
        inplace: str | int = "0",
        timeout: float | None = None,
        sandbox: bool = True,
        broker: str | None = None,
    ) -> None:
        self.code, self.test_cases = code, test_cases
        self.function_name, self.language = function_name, language
        self.inplace, self.timeout = inplace, timeout
        self._adapter = language_registry.get_adapter(language)
        outcomes = _outcomes(language_registry.classes(language))
        self._runner = CachingRunner(open_runner(broker, sandbox), outcomes)
        self._cases: list[_Case] = []  # as validation read them

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        """Nothing is left to release: a program's processes and files go when its run ends."""

    def run_tests(self) -> CodeTestResult | list[CodeTestResult]:
        try:
            self._validate_test_cases()
        except ValueError as error:
            logger.info("Test case validation error: %s", error)
            raise
        if isinstance(self.code, str):
            return self._run_test(self.code)
        if self._overrides("_execute_single_test") or self._overrides("_run_test"):
            return list(map(self._run_test, self.code))  # a hook may not expect threads
        from concurrent.futures import ThreadPoolExecutor

        with ThreadPoolExecutor(self._runner.concurrency) as pool:
            return list(pool.map(self._run_test, self.code))

    def _validate_test_cases(self) -> None:
        programs = [self.code] if isinstance(self.code, str) else self.code
        if not isinstance(programs, Sequence) or not all(isinstance(p, str) for p in programs):
            raise errors.InvalidValueError("The code must be a string, or a list of strings")
        if not isinstance(self.test_cases, Sequence) or not self.test_cases:
            raise errors.InvalidValueError("No tests: give a list of one or more test cases")
        self._cases = list(map(self._read, self.test_cases))
        for call in (case.call for case in self._cases if isinstance(case, TestCase)):
            for program in programs:
                self._adapter.check_call(program, call)

    def _run_test(self, code: str) -> CodeTestResult:
        if self._overrides("_execute_single_test"):
            results = [self._execute_single_test(code, case) for case in self.test_cases]
        else:
            results = self._results(code, self._cases or list(map(self._read, self.test_cases)))
        return CodeTestResult(list(map(_row, results)))

    def _execute_single_test(self, code: str, test_case: Mapping[str, Any]) -> dict[str, Any]:
        """The hook for subclasses: one test's result, in an executor's form."""
        return self._results(code, [self._read(test_case)])[0]

    def _overrides(self, method: str) -> bool:
        return getattr(getattr(self, method), "__func__", None) is not vars(CodeTester)[method]

    def _read(self, test_case: Mapping[str, Any]) -> _Case:
        if not isinstance(test_case, Mapping):
            raise errors.InvalidValueError(f"A test case must be a dict, not {test_case!r:.60}")
        defaults = {"function_name": self.function_name, "inplace": self.inplace}
        timeout = {} if self.timeout is None else {"timeout": self.timeout}
        try:
            case = self._adapter.read_case(test_case, **defaults, **timeout)
        except errors.InplaceModeError as error:
            return refusal_of(test_case, error)
        if case.expected is UNSET:
            raise errors.InvalidValueError(f"The test case {case.call} has no 'expected' value")
        return case

    def _results(self, code: str, cases: Sequence[_Case]) -> list[dict[str, Any]]:
        calls = tuple(case.call for case in cases if isinstance(case, TestCase))
        outcomes = iter(self._runner.run(Job(self.language, code, calls)))
        return [result_of(c, next(outcomes)) if isinstance(c, TestCase) else c for c in cases]


def _row(result: Mapping[str, Any]) -> dict[str, Any]:
    row = {
        "function_call": result.get("function_call"),
        "expected_output": result.get("expected"),
        "actual_output": result.get("actual"),
        "pass": bool(result["passed"]),
        "error": result.get("error"),
    }
    added_by_a_hook = result.keys() - {"passed", "expected", "actual", *row}
    return row | {key: result[key] for key in added_by_a_hook}
