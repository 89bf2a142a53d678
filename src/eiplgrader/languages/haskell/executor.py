"""Compiling a Haskell program, with as many second tries as its habits need, and running it."""

import re
import threading
from collections.abc import Iterator
from dataclasses import replace
from itertools import combinations
from typing import cast

from eiplgrader import errors
from eiplgrader.languages.batch import Launch
from eiplgrader.languages.haskell.adapter import DIALECT, HaskellAdapter
from eiplgrader.languages.haskell.compiler import Compiler, Complaint, RefusedError
from eiplgrader.languages.haskell.module import Module
from eiplgrader.languages.haskell.toolchain import Ghc, find_ghc, harness_folder
from eiplgrader.languages.pinning import PinningExecutor
from eiplgrader.languages.sandboxed import compile_failure
from eiplgrader.sandbox.scratch import Scratch
from eiplgrader.values import types
from eiplgrader.values.cases import Call
from eiplgrader.values.data import Value, frozen
from eiplgrader.values.outcomes import Outcome, Status
from eiplgrader.values.spellings import parse_type
from eiplgrader.values.types import Kind, Type

# These read GHC's messages.
_UNKNOWN_NAME = re.compile(
    r"(?:Variable|constructor) not in scope:\s+\(?([^\s()]+)|Not in scope:[^‘]*‘(\S+)’"
)
_AMBIGUOUS_NAME = re.compile(r"Ambiguous occurrence ‘(\S+)’")
_UNKNOWN_MODULE = re.compile(r"Could not (?:find|load) module ‘(\S+)’")
_TYPE_MISMATCH = re.compile(
    r"Couldn't match expected type:?\s+‘?([^’\n]+)’?\s+with actual type:?\s+‘?([^’\n]+)"
    r"|Expected(?: type)?: (.+)\s+Actual(?: type)?: (.+)"
)
_SYNTAX_ERROR = re.compile(r"parse error|lexical error|unterminated", re.IGNORECASE)
_HIDDEN_STATE = ("unsafe", "Unsafe", "foreign", "Random")
_SIMPLE_TYPES = {Kind.BOOL: "Bool", Kind.CHAR: "Char", Kind.STRING: "String", Kind.FLOAT: "Double"}
_CONTAINERS = {Kind.SET: "Set", Kind.MAP: "Map", Kind.OPTIONAL: "Maybe"}


class HaskellExecutor(PinningExecutor):
    adapter = HaskellAdapter()

    def __init__(self, sandbox: bool = True) -> None:
        super().__init__(sandbox)
        self._compiler: Compiler | None = None
        self._compiler_lock = threading.Lock()

    def find_toolchain(self) -> Ghc:
        return find_ghc()

    def compile(self, source: str, call: Call, scratch: Scratch) -> Launch:
        ghc = cast(Ghc, self.toolchain)
        harness = harness_folder(ghc)
        with self._compiler_lock:
            if self._compiler is None or self._compiler.harness != harness:
                self._compiler = Compiler(self, ghc, harness)
            compiler = self._compiler
        scratch.write("Solution.o", _object_file(compiler, source, call))
        return Launch(
            self.program_command(str(harness / "host"), scratch=scratch),
            # A word in a comment only makes it slower.
            one_call_per_process=any(word in source for word in _HIDDEN_STATE),
        )

    def parse_result(self, line: bytes, call: Call) -> Outcome:
        outcome = super().parse_result(line, call)
        if outcome.status is not Status.RETURNED:
            return outcome
        value = _as_declared(outcome.value, parse_type(call.expected_type or "any", DIALECT))
        if not call.wants_argument:
            return replace(outcome, value=value)
        declared = parse_type((call.parameter_types or ("any",))[0], DIALECT)
        if outcome.argument:  # an IORef, whose content comes in a list of one
            argument = outcome.argument[0]
        else:
            # A pure function changes its argument by giving back the new one.
            argument = _as_declared(outcome.value, declared)
            if not types.same_family(types.infer(argument), types.infer(call.arguments[0])):
                argument = call.arguments[0]
        return replace(outcome, value=value, argument=_as_declared(argument, declared))

    def cleanup(self) -> None:
        super().cleanup()
        if self._compiler:
            self._compiler.close()


def _object_file(compiler: Compiler, code: str, call: Call) -> bytes:
    module = Module(code, call.function_name, compiler.extensions)
    entries = _entries(module, call)
    entry = next(entries)
    while True:
        try:
            return compiler.compile(module.source(entry))
        except RefusedError as refusal:
            complaints = refusal.complaints
        own = [c for c in complaints if c.line <= module.last_line or _SYNTAX_ERROR.search(c.text)]
        if _mended(module, own, compiler.homes):
            continue
        if any(_UNKNOWN_NAME.search(c.text) for c in complaints if c not in own):
            raise errors.FunctionNotFoundError(call.function_name)
        if own:
            raise _failure(module, own)
        if not (entry := next(entries, "")):
            spelt = " -> ".join([*(call.parameter_types or ()), call.expected_type or "any"])
            raise errors.ParameterTypeError(f"'{call.function_name}' cannot be used as {spelt}")


def _mended(module: Module, complaints: list[Complaint], homes: dict[str, str]) -> bool:
    said = "\n".join(complaint.text for complaint in complaints)
    changes = [module.import_name(a or b, homes) for a, b in _UNKNOWN_NAME.findall(said)]
    changes += map(module.prefer_own, _AMBIGUOUS_NAME.findall(said))
    changes += map(module.drop_import, _UNKNOWN_MODULE.findall(said))
    return any(changes)


def _failure(module: Module, complaints: list[Complaint]) -> errors.TestingError:
    said = "\n".join(complaint.text for complaint in complaints)
    if module.dropped and _UNKNOWN_NAME.search(said):
        return errors.MissingImportError(module.dropped[0])
    if found := _TYPE_MISMATCH.search(said):
        said = f"{errors.haskell_type_mismatch(*filter(None, found.groups()))}\n{said}"
    return compile_failure(said)


def _entries(module: Module, call: Call) -> Iterator[str]:
    """Ways to hand the function to the host, until one satisfies its class constraints."""
    function = f"Solution.{call.function_name}"
    if module.is_monomorphic:
        yield f"Eiplgrader.entry {function}"
        return
    spellings = [*(call.parameter_types or ()), call.expected_type or "any"]
    parts = [parse_type(spelling, DIALECT) for spelling in spellings]
    places = range(len(parts))
    # As few numbers as will do become Double, since `x ^ n` needs an integer for n.
    tries = [
        *(dict.fromkeys(few, "Double") for size in range(3) for few in combinations(places, size)),
        *(dict.fromkeys(places, number) for number in ("Double", "Int")),
    ]
    choices = (" -> ".join(_spelt(parts[at], each.get(at)) for at in places) for each in tries)
    for choice in dict.fromkeys(choices):
        yield f"Eiplgrader.pinnedEntry (Eiplgrader.Proxy :: Eiplgrader.Proxy ({choice})) {function}"


def _spelt(declared: Type, number: str | None) -> str:
    """`number`, if given, stands in for every kind of number."""
    kind, items = declared.kind, [_spelt(item, number) for item in declared.items]
    if kind is Kind.LIST:
        return f"[{items[0]}]"
    if kind in (Kind.TUPLE, Kind.NULL):
        return f"({', '.join(items)})"
    if kind in _CONTAINERS:
        return f"(Eiplgrader.{_CONTAINERS[kind]} {' '.join(items)})"
    if number and kind in (Kind.INT, Kind.FLOAT, Kind.ANY):
        return f"Eiplgrader.{number}"
    return f"Eiplgrader.{_SIMPLE_TYPES.get(kind, 'Int' if declared.bits else 'Integer')}"


def _as_declared(value: Value, declared: Type) -> Value:
    """`String` and `[Char]` are one type, whose values take the form that the test gave it."""
    kind, items = declared.kind, declared.items
    if "char[]" not in str(declared) and "any[]" not in str(declared):
        return value
    if kind is Kind.OPTIONAL:
        return _as_declared(value, items[0])
    if kind is Kind.LIST and isinstance(value, str):
        return list(value) if items[0].kind in (Kind.CHAR, Kind.ANY) else value
    if kind is Kind.LIST and isinstance(value, list):
        return [_as_declared(item, items[0]) for item in value]
    if kind is Kind.SET and isinstance(value, set):
        return {frozen(_as_declared(item, items[0])) for item in value}
    if kind is Kind.TUPLE and isinstance(value, tuple) and len(value) == len(items):
        return tuple(map(_as_declared, value, items))
    if kind is Kind.MAP and isinstance(value, dict):
        pairs = (map(_as_declared, pair, items) for pair in value.items())
        return {frozen(key): item for key, item in pairs}
    return value
