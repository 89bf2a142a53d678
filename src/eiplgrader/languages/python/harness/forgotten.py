"""What models use without importing it."""

import builtins
import sys
from collections.abc import Iterator, Set
from importlib import import_module
from typing import Any

# Where two modules share a name, the later has it.
_EXPORTERS = ["operator", "heapq", "bisect", "copy", "string", "typing", "functools", "itertools"]
_EXPORTERS += ["collections", "math", "dataclasses"]
_MODULES = {*_EXPORTERS, "re", "sys", "os", "json", "decimal", "fractions", "statistics", "enum"}
_MODULES |= {"cmath", "calendar", "textwrap", "unicodedata", "hashlib", "base64", "asyncio"}
_MODULES |= {"struct", "queue"}
_WITH_NAMESAKES = {"datetime", "time", "random", "copy", "bisect"}

# Listed, since loading these modules ahead would slow the fork for every program.
_HOMES = {"Decimal": "decimal", "Fraction": "fractions", "Enum": "enum"}
_HOMES |= dict.fromkeys(("timedelta", "date"), "datetime")
_HOMES |= dict.fromkeys(("mean", "median", "mode", "stdev", "variance"), "statistics")
_HOMES |= {
    name: module.__name__
    for module in map(import_module, _EXPORTERS)
    for name in getattr(module, "__all__", dir(module))
    if not name.startswith("_") and not hasattr(builtins, name)
}


def forgotten_imports(used: Set[str]) -> Iterator[tuple[str, object]]:
    for name in used & {"exit", "quit"}:
        yield name, sys.exit
    for name in used & _HOMES.keys():
        yield name, getattr(import_module(_HOMES[name]), name)
    for name in used & _MODULES:
        yield name, import_module(name)
    for name in used & _WITH_NAMESAKES:
        yield name, _ModuleOrItsNamesake(name)


class _ModuleOrItsNamesake:
    """Models write both datetime.now() and datetime.datetime.now()."""

    def __init__(self, name: str) -> None:
        self._module = import_module(name)
        self._namesake = getattr(self._module, name)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._module if hasattr(self._module, name) else self._namesake, name)

    def __call__(self, *arguments: Any, **keywords: Any) -> Any:
        return self._namesake(*arguments, **keywords)
