"""The base of every executor: the three methods that a plug-in must write, and what they give."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any

from eiplgrader import errors
from eiplgrader.values.cases import Call, require_types
from eiplgrader.values.data import plain
from eiplgrader.values.outcomes import SKIPPED, Outcome, Status
from eiplgrader.values.types import infer


class ResultWithOutcome(dict[str, Any]):
    """A result that remembers what its five keys cannot say, such as that the fault was ours."""

    def __init__(self, result: dict[str, Any], outcome: Outcome) -> None:
        super().__init__(result)
        self._outcome, self._actual = outcome, result["actual"]

    def unchanged_outcome(self) -> Outcome | None:
        same = self.get("actual") is self._actual and self.get("error") == self._outcome.message
        return self._outcome if same else None


class LanguageExecutor(ABC):
    @abstractmethod
    def prepare_code(self, code: str, test_case: dict[str, Any]) -> str:
        """The source as it will be run."""

    @abstractmethod
    def execute_test(self, code: str, test_case: dict[str, Any]) -> dict[str, Any]:
        """Gives `passed`, `error`, `actual`, `expected` and `function_call`."""

    @abstractmethod
    def cleanup(self) -> None: ...

    def validate_types_provided(self, test_case: dict[str, Any]) -> None:
        require_types(test_case)

    def validate_or_infer_types(self, test_case: dict[str, Any]) -> dict[str, Any]:
        """A copy of the test case, with portable types wherever it gave none."""
        inferred = {name: str(infer(value)) for name, value in test_case["parameters"].items()}
        return {
            "expected_type": str(infer(test_case.get("expected"))),
            **test_case,
            "parameter_types": inferred | (test_case.get("parameter_types") or {}),
        }

    def toolchain_version(self) -> str:
        """Text that changes whenever the tools could give another outcome."""
        return ""

    def run_calls(
        self, code: str, calls: Sequence[Call], stop_at_timeout: bool = False
    ) -> list[Outcome]:
        """One outcome for each call. The expected values stay with the caller, which compares."""
        outcomes: list[Outcome] = []
        for call in calls:
            stop = stop_at_timeout and any(done.status is Status.TIMEOUT for done in outcomes)
            outcomes.append(SKIPPED if stop else self._outcome_of(code, call))
        return outcomes

    def _outcome_of(self, code: str, call: Call) -> Outcome:
        # A copy, since a plug-in may change its arguments in place.
        result = self.execute_test(code, Call.from_json(call.to_json()).as_dict())
        if isinstance(result, ResultWithOutcome) and (outcome := result.unchanged_outcome()):
            return outcome
        actual, message = plain(result.get("actual")), result.get("error")
        if actual is not None or not message:
            return Outcome(Status.RETURNED, actual, result.get("argument", actual))
        message = str(message)
        return Outcome(_status_of(message, call), message=message)


def _status_of(message: str, call: Call) -> Status:
    """Sort a plug-in's error by the standard message that it starts with."""
    if errors.is_missing_tool(message):
        return Status.GRADER_ERROR
    standard = (
        errors.ExecutionTimeoutError(),
        errors.CompilationError(""),
        errors.FunctionNotFoundError(call.function_name),
        errors.ParameterCountError(0, 0),
        errors.ParameterTypeError(""),
    )
    for error in standard:
        if message.startswith(str(error).partition(":")[0]):
            return Outcome.of_error(error).status
    return Status.RUNTIME_ERROR
