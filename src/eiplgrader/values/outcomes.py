"""What came of one call, before it is compared with anything."""

import enum
from dataclasses import dataclass
from typing import Self

from eiplgrader import errors
from eiplgrader.values import wire
from eiplgrader.values.data import Value


class Status(enum.StrEnum):
    RETURNED = "returned"
    RUNTIME_ERROR = "runtime_error"
    TIMEOUT = "timeout"
    COMPILE_ERROR = "compile_error"
    MISSING_FUNCTION = "missing_function"
    WRONG_PARAMETERS = "wrong_parameters"
    MISSING_IMPORT = "missing_import"
    SKIPPED = "skipped"  # not run, as an earlier timeout had settled the verdict
    GRADER_ERROR = "grader_error"  # no fault of the program's

    @property
    def unusable(self) -> bool:
        """Whether the program never got to show its behaviour."""
        return self in _UNUSABLE

    @property
    def repeatable(self) -> bool:
        """Whether another run would say the same, so that the outcome may be kept."""
        return self not in (Status.SKIPPED, Status.GRADER_ERROR)


_UNUSABLE = frozenset(
    {Status.COMPILE_ERROR, Status.MISSING_FUNCTION, Status.WRONG_PARAMETERS, Status.MISSING_IMPORT}
)
_STATUS_OF_ERROR: tuple[tuple[type[Exception], Status], ...] = (
    (errors.ExecutionError, Status.RUNTIME_ERROR),
    (errors.ExecutionTimeoutError, Status.TIMEOUT),
    (errors.CompilationError, Status.COMPILE_ERROR),
    (errors.FunctionNotFoundError, Status.MISSING_FUNCTION),
    (errors.MissingImportError, Status.MISSING_IMPORT),
    (errors.StructuralError, Status.WRONG_PARAMETERS),
    (Exception, Status.GRADER_ERROR),
)


@dataclass(frozen=True)
class Outcome:
    status: Status
    value: Value = None
    argument: Value = None  # the first argument after the call, in the in-place modes
    message: str | None = None  # a standard message, unless the call returned

    @classmethod
    def of_error(cls, error: Exception) -> Self:
        status = next(status for kind, status in _STATUS_OF_ERROR if isinstance(error, kind))
        return cls(status, message=str(error))

    def to_json(self) -> str:
        return wire.dumps([self.status.value, self.value, self.argument, self.message])

    @classmethod
    def from_json(cls, text: str) -> Self:
        status, value, argument, message = wire.loads(text)
        return cls(Status(status), value, argument, message)


SKIPPED = Outcome(Status.SKIPPED, message="Not run: an earlier test timed out")
