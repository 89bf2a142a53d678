"""One parser for the ways in which languages spell a type; a Dialect supplies the names."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import lru_cache

from eiplgrader import errors
from eiplgrader.values import types
from eiplgrader.values.data import MAX_DEPTH, Value
from eiplgrader.values.types import Kind, Type

_LONGEST_SPELLING = 1000
_TOKEN = re.compile(r"(?:interface|struct)\s*\{\s*\}|\.\.\.|'\w+|\w+(?:(?:::|\.)\w+)*|\S", re.ASCII)

_PORTABLE_NAMES = {
    "any": types.ANY,
    "bool": types.BOOL,
    "char": types.CHAR,
    "double": types.FLOAT64,
    "float": types.FLOAT64,
    "int": types.INT,
    "null": types.NULL,
    "string": types.STRING,
    "void": types.NULL,
}
_PORTABLE_GENERICS: dict[str, Callable[..., Type]] = {
    "list": types.list_of,
    "map": types.map_of,
    "optional": types.optional_of,
    "set": types.set_of,
    "tuple": types.tuple_of,
}


@dataclass(frozen=True, eq=False)
class Dialect:
    """A language's own type names, which add to and override the portable ones."""

    # Names without their namespace; one of several words is joined by single spaces.
    names: Mapping[str, Type] = field(default_factory=dict)
    generics: Mapping[str, Callable[..., Type]] = field(default_factory=dict)
    ignored_words: frozenset[str] = frozenset()  # such as const and mut
    array_of: Callable[[Type], Type] = types.list_of  # what T[], T*, []T and [T] mean
    nullable: frozenset[Kind] = frozenset()  # kinds that hold null without being optional
    dynamic: bool = False  # types are optional, and a number keeps the form that it was given in
    # For values that the language writes in two ways, such as 'a' and 97: gives the type's own.
    usual_form: Callable[[Value, Type], Value] = lambda value, _: value


@lru_cache(maxsize=4096)
def parse_type(spelling: str, dialect: Dialect) -> Type:
    try:
        if len(spelling) > _LONGEST_SPELLING:
            raise _Misspelt
        parser = _Parser(spelling, dialect)
        parsed = parser.union()
        parser.expect("")
    except _Misspelt:
        raise errors.InvalidValueError(errors.invalid_type(spelling[:_LONGEST_SPELLING])) from None
    return parsed


class _Misspelt(Exception):
    pass


class _Parser:
    def __init__(self, spelling: str, dialect: Dialect) -> None:
        words = (re.split(r"::|(?<=\w)\.", token)[-1] for token in _TOKEN.findall(spelling))
        kept = [w for w in words if w not in dialect.ignored_words and not w.startswith("'")]
        self._tokens = kept[::-1]
        self._dialect = dialect
        self._names = {**_PORTABLE_NAMES, **dialect.names}
        self._generics = {**_PORTABLE_GENERICS, **dialect.generics}
        self._depth = 0

    def _peek(self) -> str:
        return self._tokens[-1] if self._tokens else ""

    def _next(self) -> str:
        return self._tokens.pop() if self._tokens else ""

    def _take(self, token: str) -> bool:
        return self._peek() == token and self._next() == token

    def expect(self, token: str) -> None:
        if not self._take(token):
            raise _Misspelt

    def union(self) -> Type:
        choices = [self._suffixed()]
        while self._take("|"):
            choices.append(self._suffixed())
        return choices[0] if len(choices) == 1 else types.union_of(*choices)

    def _suffixed(self) -> Type:
        parsed = self._atom(applied=True)
        for _ in range(MAX_DEPTH):
            if self._take("["):
                # A C parameter's size promises nothing, so it is not kept.
                if self._peek().isalnum():
                    self._next()
                self.expect("]")
                parsed = self._dialect.array_of(parsed)
            elif self._take("*") or self._take("..."):
                parsed = self._dialect.array_of(parsed)
            elif self._take("?"):
                parsed = types.optional_of(parsed)
            elif not self._take("&"):
                return parsed
        raise _Misspelt

    def _atom(self, applied: bool) -> Type:
        self._depth += 1
        if self._depth > MAX_DEPTH:
            raise _Misspelt
        parsed = self._starting_with(self._next(), applied)
        self._depth -= 1
        return parsed

    def _starting_with(self, token: str, applied: bool) -> Type:
        if token == "&":
            return self._atom(applied)
        if token == "*":
            return types.optional_of(self._atom(applied))
        if token == "...":
            return self._dialect.array_of(self._atom(applied))
        if token == "[":
            return self._bracketed()
        if token == "(":
            items = [] if self._take(")") else self._items(")")
            return types.tuple_of(*items) if len(items) > 1 else (items or [types.NULL])[0]
        if token == "{":  # {[key: K]: V}
            self.expect("[")
            self._next()
            self.expect(":")
            key = self._items("]")
            self.expect(":")
            return self._build(types.map_of, key + self._items("}"))
        if token.startswith("interface") and token.endswith("}"):
            return types.ANY
        if token.startswith("struct") and token.endswith("}"):
            return types.NULL
        if token == "?":  # a wildcard, which may have a bound
            bounded = self._take("extends") or self._take("super")
            return self._atom(applied) if bounded else types.ANY
        return self._generic(token, applied) if token in self._generics else self._named(token)

    def _bracketed(self) -> Type:
        length = self._length()
        if self._take("]"):  # []T and [2]T
            return self._array(self._atom(applied=True), length)
        items = [self.union()]
        if self._take(","):
            return types.tuple_of(*items, *self._items("]"))
        length = self._length() if self._take(";") else None
        self.expect("]")
        return self._array(items[0], length)

    def _length(self) -> int | None:
        return int(self._next()) if self._peek().isascii() and self._peek().isdigit() else None

    def _array(self, item: Type, length: int | None) -> Type:
        return replace(self._dialect.array_of(item), length=length)

    def _items(self, closer: str) -> list[Type]:
        items = [self.union()]
        while self._take(",") and self._peek() != closer:
            if self._take("..."):  # tuple[int, ...] has any length
                items = []
            elif self._length() is None:  # array<int, 3>
                items.append(self.union())
        self.expect(closer)
        return items

    def _generic(self, name: str, applied: bool) -> Type:
        items: list[Type] = []
        if self._take("<"):
            items = self._items(">")
        elif self._tokens[-2:] != ["]", "["] and self._opens_arguments(name) and self._take("["):
            items = self._items("]")
            if name == "map" and len(items) == 1:  # map[K]V
                items.append(self._atom(applied=True))
        elif applied:  # Maybe Int
            while self._tokens[-2:] != ["]", "["] and (
                self._peek() in ("(", "[") or self._peek().isidentifier()
            ):
                items.append(self._atom(applied=False))
        return self._build(self._generics[name], items)

    def _opens_arguments(self, name: str) -> bool:
        """Whether `[` starts arguments, as in list[int], or a list, as in Maybe [Int]."""
        return self._dialect.dynamic or name in _PORTABLE_GENERICS

    def _build(self, generic: Callable[..., Type], items: list[Type]) -> Type:
        try:
            return generic(*items)
        except TypeError:  # the wrong number of arguments
            raise _Misspelt from None

    def _named(self, name: str) -> Type:
        while self._peek().isidentifier() and any(
            f"{known} ".startswith(f"{name} {self._peek()} ") for known in self._names
        ):
            name = f"{name} {self._next()}"
        if name in self._names:
            return self._names[name]
        if len(name) == 1 and name.isalpha():  # a type variable
            return types.ANY
        raise _Misspelt
