"""Loads a generated Python program, forgiving the habits of the model that wrote it."""

import __future__

import ast
import builtins
import inspect
import sys
from collections.abc import Iterator
from copy import copy
from functools import cached_property
from opcode import opmap
from types import CodeType, ModuleType
from typing import Any, NoReturn

from .forgotten import forgotten_imports

FILE = "solution.py"
_FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)
_DEFINITIONS = (*_FUNCTIONS, ast.ClassDef)
_IMPORTS = (ast.Import, ast.ImportFrom)
_STORE_ATTR = opmap["STORE_ATTR"]
_MOST_BROKEN_EXAMPLES = 30

# Modules with state of their own, the parts of sys that have, and the ways to change any other.
_LASTING = {"decimal", "gc", "locale", "logging", "os", "random", "signal", "threading", "warnings"}
_LASTING |= {"setrecursionlimit", "set_int_max_str_digits", "stdout", "stderr", "modules"}
_LASTING |= {"setattr", "delattr", "__dict__", "vars"}


class Unusable(BaseException):
    """Holds the harness's report of why the program cannot be called."""


class Program:
    def __init__(self, code: str, function_name: str) -> None:
        self._name = function_name
        try:
            statements = _parsed(code.removeprefix("\ufeff"), function_name)
            if not all(isinstance(statement, _FUNCTIONS + _IMPORTS) for statement in statements):
                statements = _without_examples(statements, function_name)
            self._steps = [(statement, _compiled(statement)) for statement in statements]
        except SyntaxError as error:
            place = f" (line {error.lineno})" if error.lineno else ""
            raise Unusable("compile", f"{type(error).__name__}: {error.msg}{place}") from None
        except (ValueError, RecursionError, MemoryError) as error:
            raise Unusable("compile", f"{type(error).__name__}: {error}") from None
        self._used = {name for _, step in self._steps for name in _names(step)}
        # Among the built-ins, they are found only where the program has no such name itself.
        vars(builtins).update(forgotten_imports(self._used))

    @cached_property
    def may_change_modules(self) -> bool:
        """Whether a call could leave something behind that a new namespace does not renew."""
        codes = (code for _, step in self._steps for code in _within(step))
        return not _LASTING.isdisjoint(self._used) or any(
            _STORE_ATTR in code.co_code[::2] and "self" not in code.co_varnames for code in codes
        )

    def fresh_function(self) -> Any:
        module = sys.modules["solution"] = ModuleType("solution")
        namespace = vars(module)
        for statement, step in self._steps:
            try:
                exec(step, namespace)
            except BaseException:
                if isinstance(statement, _IMPORTS):
                    self._import_what_there_is(statement, namespace)
                elif self._name in _bound(statement):  # any other statement may fail
                    raise
        return _find(self._name, namespace)

    def _import_what_there_is(
        self, statement: ast.Import | ast.ImportFrom, namespace: dict[str, Any]
    ) -> None:
        needed = self._needed() - vars(builtins).keys()
        for alias in statement.names:
            single = copy(statement)
            single.names = [alias]
            try:
                exec(_compiled(single), namespace)
            except Exception as error:
                if (alias.asname or alias.name.partition(".")[0]) in {"*", *needed}:
                    module = getattr(error, "name", None) or alias.name
                    member = f".{alias.name}" if type(error) is ImportError else ""
                    raise Unusable("import", module + member) from None

    def _needed(self) -> set[str]:
        """The names that the function uses, also through what else the program defines."""
        steps = [(_bound(statement), set(_names(step))) for statement, step in self._steps]
        needed = {self._name}
        while more := {name for bound, used in steps if bound & needed for name in used} - needed:
            needed |= more
        return needed


def _find(name: str, namespace: dict[str, Any]) -> Any:
    if callable(function := namespace.get(name)):
        if not _takes_self(function):
            return function
        methods = {key: value for key, value in namespace.items() if _takes_self(value)}
        return getattr(type("Solution", (), methods)(), name)  # the class's line was left out
    for owner in reversed(namespace.values()):  # a subclass comes after its base
        if isinstance(owner, type) and owner.__module__ == "solution" and name in vars(owner):
            return getattr(_instance(owner) if _takes_self(vars(owner)[name]) else owner, name)
    raise Unusable("missing")


def _takes_self(function: Any) -> bool:
    code = getattr(inspect.unwrap(function), "__code__", None)
    return code is not None and code.co_argcount > 0 and code.co_varnames[0] == "self"


def _instance(owner: type) -> object:
    """Where the constructor wants arguments, one that will do until a field is asked for."""

    def refuse(*_: object) -> NoReturn:
        raise Unusable("missing")

    try:
        return owner()
    except TypeError:
        return object.__new__(type(owner.__name__, (owner,), {"__getattr__": refuse}))


def _parsed(code: str, function_name: str) -> list[ast.stmt]:
    """An example call that is no Python, such as `>>> foo(1)`, is passed over."""
    lines = code.split("\n")
    for _ in range(_MOST_BROKEN_EXAMPLES):
        try:
            return ast.parse("\n".join(lines), FILE).body
        except SyntaxError as error:
            index = min(error.lineno or 1, len(lines)) - 1
            if not lines[index].startswith((">>> ", "print ", "print(", f"{function_name}(")):
                break
            lines[index] = ""
    return ast.parse(code, FILE).body


def _compiled(statement: ast.stmt) -> CodeType:
    unevaluated_annotations = __future__.annotations.compiler_flag
    step: CodeType = compile(ast.Module([statement], []), FILE, "exec", unevaluated_annotations)
    return step


def _within(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _within(constant)


def _names(step: CodeType) -> Iterator[str]:
    return (name for code in _within(step) for name in code.co_names)


def _without_examples(statements: list[ast.stmt], function_name: str) -> list[ast.stmt]:
    """Drop top-level statements that call the function or ask for input: they may hang."""
    definitions = [n for s in statements for n in ast.walk(s) if isinstance(n, _FUNCTIONS)]
    plain = {statement.name for statement in statements if isinstance(statement, _FUNCTIONS)}
    calls = [(node.name, _called(node, plain)) for node in definitions]
    callers = {function_name} | {"input"} - plain
    while more := {name for name, called in calls if called & callers} - callers:
        callers |= more
    return [
        statement
        for statement in statements
        if isinstance(statement, _DEFINITIONS)
        or any(d.name == function_name and d in ast.walk(statement) for d in definitions)
        or not _called(statement, plain) & callers
    ]


def _called(statement: ast.stmt, plain: set[str]) -> set[str]:
    """What running this calls by name. `seen.add(1)` is no call of a plain function `add`."""
    called, pending = set(), list(ast.iter_child_nodes(statement))
    assigns = isinstance(statement, ast.Assign | ast.AnnAssign)  # its lambdas are kept for later
    while pending:
        match node := pending.pop():
            case ast.Call(func=ast.Name(id=name)):
                called.add(name)
            case ast.Call(func=ast.Attribute(attr=name)) if name not in plain:
                called.add(name)
        if not isinstance(node, _FUNCTIONS) and not (assigns and isinstance(node, ast.Lambda)):
            pending += ast.iter_child_nodes(node)
    return called


def _bound(statement: ast.stmt) -> set[str]:
    nodes = list(ast.walk(statement))
    stored = {n.id for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)}
    return stored | {node.name for node in nodes if isinstance(node, _DEFINITIONS)}
