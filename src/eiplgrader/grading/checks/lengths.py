"""Lengths that are passed beside their arrays, as in C, and must change with them."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from eiplgrader.grading.checks.inputs import Arguments
from eiplgrader.values.cases import Call
from eiplgrader.values.data import Value

_PADDING = 4


class Lengths:
    """What the tests show of how a function's arguments depend on each other's sizes."""

    def __init__(self, language: str, calls: Sequence[Call]) -> None:
        self._tested = [call.arguments for call in calls]
        self._result_lengths = [call.result_length for call in calls]
        positions = range(min(map(len, self._tested)))
        spellings = calls[0].parameter_types or ()
        # Arrays that do not know their own length, so that nothing stops a read past the end.
        self._pointers = [
            at
            for at, spelling in zip(positions, spellings, strict=False)
            if language in ("c", "cpp") and {"*", "["} & set(spelling) and self._all(at, list)
        ]
        arrays = [at for at in positions if self._all(at, list) or self._all(at, str)]
        self._grids = [at for at in arrays if all(_width(t[at]) is not None for t in self._tested)]
        self._lengths: dict[int, list[int]] = {}
        self._widths: dict[int, int] = {}
        for number in (at for at in positions if self._all(at, int)):
            measured = [at for at in arrays if self._is_length(number, at, bool(spellings))]
            if measured:
                self._lengths[number] = measured
            elif grids := [at for at in self._pointers if self._is_width(number, at)]:
                self._widths[number] = grids[0]

    def fitted(self, arguments: Arguments) -> Arguments | None:
        """With each length set to its array's, or None if no call could safely be made."""
        values = list(arguments)
        if any(_width(values[at]) is None for at in self._grids):
            return None
        for number, arrays in self._lengths.items():
            values[number] = min(len(values[at]) for at in arrays)
            for at in arrays:
                values[at] = values[at][: values[number]]
        for number, at in self._widths.items():
            values[number] = _width(values[at])
        measured = {at for arrays in self._lengths.values() for at in arrays}
        for at in set(self._pointers) - measured:
            if all(len(values[at]) != len(tested[at]) for tested in self._tested):
                return None
        return tuple(values)

    def result_length(self) -> Callable[[Arguments], int | None] | None:
        """The rule that the tests' `result_length` follows, or None if they show none."""
        first = self._result_lengths[0]
        positions = range(min(map(len, self._tested)))
        rules: list[Callable[[Arguments], int | None]] = [partial(_size, at) for at in positions]
        if first is None or len(self._tested) > 1:
            rules.insert(0, lambda _: first)
        fits = (rule for rule in rules if list(map(rule, self._tested)) == self._result_lengths)
        return next(fits, None)

    @property
    def pads(self) -> bool:
        return bool(self._pointers)

    @property
    def fillers(self) -> tuple[int, ...]:
        """Between them, they change a sum, a product, a count, a least and a greatest."""
        return (0, 113, 2) if self.pads else (0,)

    def padded(self, call: Call, filler: int) -> Call:
        """With other values past the end of each array: a sound function cannot tell."""
        arguments = list(call.arguments)
        for at in self._pointers:
            sample = next((item for tested in self._tested for item in tested[at]), None)
            if type(sample) in (int, float):
                item = float(filler) if isinstance(sample, float) else filler
                arguments[at] = [*arguments[at], *[item] * _PADDING]
        return replace(call, arguments=tuple(arguments))

    def _all(self, at: int, kind: type) -> bool:
        return all(type(tested[at]) is kind for tested in self._tested)

    def _is_length(self, number: int, at: int, typed: bool) -> bool:
        pairs = {(tested[number], len(tested[at])) for tested in self._tested}
        exact = all(given == length for given, length in pairs)
        if at not in self._pointers:
            return exact and (len(pairs) > 1 or (typed and number == at + 1))
        if any(at in arrays for arrays in self._lengths.values()):
            return False
        return exact or (number == at + 1 and all(0 <= given <= length for given, length in pairs))

    def _is_width(self, number: int, at: int) -> bool:
        rows = [(tested[number], row) for tested in self._tested for row in tested[at]]
        return bool(rows) and all(isinstance(row, list) and len(row) == n for n, row in rows)


def _width(rows: Value) -> int | None:
    """The length that all rows share, or None if they differ."""
    widths = {len(row) for row in rows if isinstance(row, list)}
    return None if len(widths) > 1 else max(widths, default=0)


def _size(at: int, arguments: Arguments) -> int | None:
    value = arguments[at]
    return len(value) if isinstance(value, list | str) else value if type(value) is int else None
