"""Loads a generated Python program, forgiving the habits of the model that wrote it."""

import __future__

import ast
import builtins
import sys
from collections.abc import Iterator
from importlib import import_module
from types import CodeType, ModuleType
from typing import Any

FILE = "solution.py"
_FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)
_IMPORTS = (ast.Import, ast.ImportFrom)

# What models use without importing it. Where two modules share a name, the later has it.
_EXPORTERS = ["operator", "statistics", "heapq", "bisect", "copy", "string", "typing", "functools"]
_EXPORTERS += ["itertools", "collections", "math", "dataclasses", "fractions"]
_MODULES = {*_EXPORTERS, "re", "sys", "os", "json", "random", "time", "decimal"}
_MODULES |= {"cmath", "calendar", "textwrap", "unicodedata", "hashlib", "base64", "asyncio"}
_HOMES = {"Decimal": "decimal", "timedelta": "datetime", "date": "datetime", "Enum": "enum"}


def _exports() -> Iterator[tuple[str, str]]:
    for home in _EXPORTERS:
        module = import_module(home)
        for name in getattr(module, "__all__", dir(module)):
            if not name.startswith("_") and not hasattr(builtins, name):
                yield name, home


_HOMES |= _exports()


class Unusable(BaseException):
    """Holds the harness's report of why the program cannot be called."""


class Program:
    def __init__(self, code: str, function_name: str) -> None:
        self._name = function_name
        try:
            statements = ast.parse(code.removeprefix("\ufeff"), FILE).body
            if not all(isinstance(statement, _FUNCTIONS + _IMPORTS) for statement in statements):
                statements = _without_examples(statements, function_name)
            self._steps = [(statement, _compiled(statement)) for statement in statements]
        except SyntaxError as error:
            place = f" (line {error.lineno})" if error.lineno else ""
            raise Unusable("compile", f"{type(error).__name__}: {error.msg}{place}") from None
        except (ValueError, RecursionError, MemoryError) as error:
            raise Unusable("compile", f"{type(error).__name__}: {error}") from None
        self._used = {
            name
            for statement, step in self._steps
            if not isinstance(statement, _IMPORTS)
            for name in _names(step)
        }
        self._forgotten = dict(self._forgotten_imports())

    def fresh_function(self) -> Any:
        module = sys.modules["solution"] = ModuleType("solution")
        namespace = vars(module)
        # Among the built-ins, they are found only where the program has no such name itself.
        namespace["__builtins__"] = self._forgotten
        for statement, step in self._steps:
            try:
                exec(step, namespace)
            except BaseException as error:
                self._forgive(statement, error)
        if callable(function := namespace.get(self._name)):
            return function
        for owner in list(namespace.values()):
            if isinstance(owner, type) and owner.__module__ == "solution":
                method = vars(owner).get(self._name)
                if method is not None:
                    return getattr(owner() if _takes_self(method) else owner, self._name)
        raise Unusable("missing")

    def _forgotten_imports(self) -> Iterator[tuple[str, object]]:
        yield from vars(builtins).items()
        for name in self._used & _HOMES.keys():
            yield name, getattr(import_module(_HOMES[name]), name)
        for name in self._used & _MODULES:
            yield name, import_module(name)
        yield "datetime", _DatetimeOrItsModule()

    def _forgive(self, statement: ast.stmt, error: BaseException) -> None:
        """A top-level statement may fail, unless the function is lost with it."""
        if isinstance(statement, _IMPORTS):
            bound = {alias.asname or alias.name.partition(".")[0] for alias in statement.names}
            if "*" in bound or bound & self._used - self._forgotten.keys():
                module = getattr(error, "name", None) or statement.names[0].name
                raise Unusable("import", module)
        elif self._name in _bound(statement):
            raise error


class _DatetimeOrItsModule:
    """Models write both datetime.now() and datetime.datetime.now()."""

    def __getattr__(self, name: str) -> Any:
        module = import_module("datetime")
        return getattr(module if hasattr(module, name) else module.datetime, name)

    def __call__(self, *arguments: Any, **keywords: Any) -> Any:
        return self.datetime(*arguments, **keywords)


def _compiled(statement: ast.stmt) -> CodeType:
    unevaluated_annotations = __future__.annotations.compiler_flag
    step: CodeType = compile(ast.Module([statement], []), FILE, "exec", unevaluated_annotations)
    return step


def _names(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _names(constant)


def _takes_self(method: object) -> bool:
    code = getattr(method, "__code__", None)
    if code is None:
        return not isinstance(method, staticmethod | classmethod)
    return bool(code.co_varnames[:1] == ("self",))


def _without_examples(statements: list[ast.stmt], function_name: str) -> list[ast.stmt]:
    """Drop top-level statements that call the function: they may hang, or change its state."""
    definitions = [n for s in statements for n in ast.walk(s) if isinstance(n, _FUNCTIONS)]
    callers = {function_name}
    while more := {d.name for d in definitions if _called(d) & callers} - callers:
        callers |= more
    return [
        statement
        for statement in statements
        if isinstance(statement, (*_FUNCTIONS, ast.ClassDef))
        or function_name in _bound(statement)
        or (isinstance(statement, ast.Assign) and isinstance(statement.value, ast.Lambda))
        or not _called(statement) & callers
    ]


def _called(node: ast.AST) -> set[str]:
    calls = (child.func for child in ast.walk(node) if isinstance(child, ast.Call))
    return {getattr(callee, "id", None) or getattr(callee, "attr", "") for callee in calls}


def _bound(statement: ast.stmt) -> set[str]:
    nodes = list(ast.walk(statement))
    stored = {n.id for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)}
    return stored | {node.name for node in nodes if isinstance(node, _FUNCTIONS)}
