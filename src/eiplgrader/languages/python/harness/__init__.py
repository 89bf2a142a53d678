"""Runs one Python program's calls, in a confined fork of the launcher.

It is imported as a package of its own, so that the launcher need not load `languages`.
"""

import inspect
import json
import marshal
import os
import sys
from array import array
from collections import deque
from collections.abc import AsyncIterator, Awaitable, Iterator, Mapping, MappingView, Set
from math import isfinite
from numbers import Number
from types import TracebackType
from typing import Any

from eiplgrader.values import wire
from eiplgrader.values.data import MAX_DEPTH, Opaque, Value

from .program import FILE, Program, Unusable

_RESULTS = 3
_RECURSION_LIMIT = 20_000  # a model's choice of recursion over a loop is not the student's fault
_AS_THEY_ARE = frozenset({type(None), bool, int, float, str, bytes})


def main() -> None:
    sys.setrecursionlimit(_RECURSION_LIMIT)
    sys.set_int_max_str_digits(0)
    _write(["ready"])
    source = sys.stdin.buffer
    (code, name), calls = marshal.load(source), marshal.load(source)
    program = None
    for wants_argument, encoded in calls:
        if program and program.may_change_modules:
            return  # the grader gives the calls that are left to a new process
        arguments = wire.loads(encoded)
        try:
            program = program or Program(code, name)
            returned = _plain(_call(program.fresh_function(), arguments))
            report = ["ok", returned, _plain(arguments[0]) if wants_argument else None]
        except Unusable as fault:
            report = list(fault.args)
        except ModuleNotFoundError as error:
            report = ["import", str(error.name)]
        except BaseException as error:
            report = ["error", _describe(error)]
        _write(report)


def _write(report: list[Value]) -> None:
    line = memoryview(wire.dumps(report).encode() + b"\n")
    while line:
        line = line[os.write(_RESULTS, line) :]


def _call(function: Any, arguments: tuple[Value, ...]) -> object:
    try:
        returned = function(*arguments)
    except TypeError:
        signature = inspect.signature(function)
        try:
            signature.bind(*arguments)
        except TypeError:
            by_position = [p for p in signature.parameters.values() if p.kind < p.VAR_POSITIONAL]
            raise Unusable("arity", len(by_position)) from None
        raise
    if type(returned) not in _AS_THEY_ARE and isinstance(returned, Awaitable | AsyncIterator):
        import asyncio

        return asyncio.run(_awaited(returned))
    return returned


async def _awaited(result: Awaitable[object] | AsyncIterator[object]) -> object:
    return await result if isinstance(result, Awaitable) else [item async for item in result]


def _plain(value: Any, depth: int = 0) -> Value:
    """Only data leaves the sandbox, so no object has a say in how it is compared."""
    if type(value) in _AS_THEY_ARE:
        return value
    if depth >= MAX_DEPTH:
        raise ValueError(f"the result is nested more than {MAX_DEPTH} deep, or holds itself")
    if isinstance(value, list | tuple | deque | array | range | Iterator | MappingView):
        items = [_plain(item, depth + 1) for item in value]  # type: ignore[union-attr]
        return tuple(items) if isinstance(value, tuple) else items
    if isinstance(value, Mapping):
        return {_plain(key, depth + 1): _plain(item, depth + 1) for key, item in value.items()}
    if isinstance(value, Set):
        return frozenset(_plain(item, depth + 1) for item in value)
    if isinstance(value, str | int | float):  # a subclass, such as an enumeration
        return json.loads(json.dumps(value))
    if isinstance(value, Number) and not isinstance(value, complex):  # Decimal or Fraction
        number: Any = value
        return int(number) if isfinite(number) and number == int(number) else float(number)
    return bytes(value) if isinstance(value, bytearray) else Opaque(type(value).__name__)


def _describe(error: BaseException) -> str:
    place = ""
    frame: TracebackType | None = error.__traceback__
    while frame:
        if frame.tb_frame.f_code.co_filename == FILE:
            place = f" (line {frame.tb_lineno})"
        frame = frame.tb_next
    return f"{type(error).__name__}: {error}".removesuffix(": ") + place
