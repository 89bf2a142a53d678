"""What a harness reports, and what a process's end means.

For each call, in order, a harness writes one line of JSON on descriptor 3, with values as in
`values.wire`:

    ["ok", RETURNED, FIRST_ARGUMENT]    null for nothing returned, or for an argument not asked for
    ["error", "details"]                an exception
    ["compile", "details"]              the source does not parse
    ["missing"]                         no such function
    ["arity", COUNT]                    the function takes COUNT parameters instead
    ["mismatch", "details"]             an argument does not fit the function's own type
    ["import", "module"]                a module is not installed

A harness that is started ahead of need first writes ["ready"], before it reads any input.
"""

import signal

from eiplgrader import errors
from eiplgrader.sandbox.process import Exit
from eiplgrader.values import wire
from eiplgrader.values.cases import Call
from eiplgrader.values.data import MAX_DEPTH, SEQUENCES, SETS, Value
from eiplgrader.values.outcomes import Outcome, Status

READY = b'["ready"]'
LONGEST_DETAILS = 2000


def read_report(line: bytes, call: Call) -> Outcome:
    """The program shares its process with the harness, so the line may hold anything."""
    try:
        report = wire.loads(line.decode(errors="replace"))
    except ValueError:
        report = None
    error: errors.TestingError
    match report:
        case ["ok", value, argument]:
            if len(line) < 2 * MAX_DEPTH or _is_shallow([value, argument]):
                return Outcome(Status.RETURNED, value, argument)
            error = errors.ExecutionError(f"the result is nested more than {MAX_DEPTH} deep")
        case ["error", str(details)]:
            error = errors.ExecutionError(shortened(details))
        case ["compile", str(details)]:
            error = errors.CompilationError(shortened(details))
        case ["missing"]:
            error = errors.FunctionNotFoundError(call.function_name)
        case ["arity", int(count)] if 0 <= count < 1000:
            error = errors.ParameterCountError(count, len(call.arguments))
        case ["mismatch", str(details)]:
            error = errors.ParameterTypeError(shortened(details))
        case ["import", str(module)]:
            error = errors.MissingImportError(shortened(module))
        case _:
            error = errors.ExecutionError("the program's result could not be read")
    return Outcome.of_error(error)


def describe_exit(ending: Exit) -> str:
    if ending.status == -signal.SIGSEGV:
        return errors.SEGMENTATION_FAULT
    if ending.status < 0:
        cause = signal.strsignal(-ending.status) or f"signal {-ending.status}"
    else:
        cause = f"the program exited with status {ending.status}"
    said = shortened(ending.output.strip())
    return f"{cause}: {said}" if said else cause


def shortened(details: str) -> str:
    details = details.encode(errors="replace").decode()  # half a surrogate pair cannot be stored
    return details if len(details) <= LONGEST_DETAILS else details[:LONGEST_DETAILS] + "..."


def _is_shallow(level: list[Value]) -> bool:
    for _ in range(MAX_DEPTH + 2):
        nested = [value for value in level if isinstance(value, (*SEQUENCES, *SETS, dict))]
        if not nested:
            return True
        level = [item for value in nested for item in value]
        level += [item for value in nested if isinstance(value, dict) for item in value.values()]
    return False
