"""For languages whose generic functions must be given concrete types before they can be called."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from eiplgrader.languages.sandboxed import CompiledLanguageExecutor
from eiplgrader.values import types
from eiplgrader.values.cases import Call
from eiplgrader.values.data import Value
from eiplgrader.values.outcomes import SKIPPED, Outcome, Status
from eiplgrader.values.spellings import Dialect, parse_type
from eiplgrader.values.types import Kind, Type


class PinningExecutor(CompiledLanguageExecutor):
    """Where a test's type is a variable, as in `[a]`, `build` sees the type of the values."""

    def _run_group(self, code: str, calls: Sequence[Call], stop_at_timeout: bool) -> list[Outcome]:
        dialect = self.adapter.get_config().dialect or Dialect()
        groups: defaultdict[tuple[str, ...], list[int]] = defaultdict(list)
        for index, call in enumerate(calls):
            groups[_pinned_spellings(call, dialect)].append(index)
        outcomes: dict[int, Outcome] = {}
        for spellings, indices in groups.items():
            group = [replace(calls[index], parameter_types=spellings) for index in indices]
            found = super()._run_group(code, group, stop_at_timeout)
            outcomes.update(zip(indices, found, strict=True))
            if stop_at_timeout and any(outcome.status is Status.TIMEOUT for outcome in found):
                break
        return [outcomes.get(index, SKIPPED) for index in range(len(calls))]


def _pinned_spellings(call: Call, dialect: Dialect) -> tuple[str, ...]:
    spellings = call.parameter_types or ("any",) * len(call.arguments)
    declared = [parse_type(spelling, dialect) for spelling in spellings]
    # An empty list says nothing of its items, so they take the type of another variable.
    seen: list[Type] = []
    for written, argument in zip(declared, call.arguments, strict=True):
        _pinned(written, [argument], seen)
    return tuple(
        str(_pinned(written, [argument], seen)) if _is_open(written) else spelling
        for spelling, written, argument in zip(spellings, declared, call.arguments, strict=True)
    )


def _is_open(declared: Type) -> bool:
    return declared.kind is Kind.ANY or any(map(_is_open, declared.items))


def _pinned(declared: Type, values: list[Value], seen: list[Type]) -> Type:
    if not _is_open(declared):
        return declared
    present = [value for value in values if value is not None]
    if declared.kind is Kind.ANY:
        if not present:
            return seen[0] if seen else types.INT
        if all(isinstance(value, list) for value in values):  # of which some may be empty
            seen.append(_pinned(types.list_of(), values, seen.copy()))
        else:
            seen.append(types.infer(values).items[0])
        return seen[-1]
    columns: list[list[Value]]
    if declared.kind is Kind.OPTIONAL:
        columns = [present]
    elif declared.kind is Kind.TUPLE:
        columns = [[value[place] for value in present] for place in range(len(declared.items))]
    else:
        columns = [[item for value in present for item in value]]
        if declared.kind is Kind.MAP:
            columns.append([item for value in present for item in value.values()])
    pairs = zip(declared.items, columns, strict=True)
    return replace(declared, items=tuple(_pinned(item, column, seen) for item, column in pairs))
