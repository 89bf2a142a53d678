"""The type names of C, which C++ has too."""

from itertools import permutations, product

from eiplgrader.values import types
from eiplgrader.values.data import Value
from eiplgrader.values.types import Kind, Type

CHAR = Type(Kind.CHAR, bits=8)
TEXT = Type(Kind.STRING, bits=8)  # an array of char, which a test may also write as a list
QUALIFIERS = frozenset({"const", "volatile", "restrict", "__restrict", "register"})


def array_of(item: Type) -> Type:
    return TEXT if item == CHAR else types.list_of(item)


def as_text(value: Value, declared: Type) -> Value:
    """Join a list of characters wherever the type is an array of char."""
    if not isinstance(value, list):
        return value
    if declared == TEXT and all(isinstance(item, str) and len(item) == 1 for item in value):
        return "".join(value)
    if declared.kind is Kind.LIST and declared.items[0].kind in (Kind.LIST, Kind.STRING):
        return [as_text(item, declared.items[0]) for item in value]
    return value


def _integers() -> dict[str, Type]:
    widths = {"": 32, "int": 32, "char": 8, "short": 16, "short int": 16, "__int128": 128}
    widths |= dict.fromkeys(("long", "long int", "long long", "long long int"), 64)
    names = {
        " ".join(words): types.integer(bits, sign != "unsigned")
        for base, bits in widths.items()
        for sign in ("", "signed", "unsigned")
        for words in permutations(f"{sign} {base}".split())
        if words
    }
    for sign, kind, bits in product(("", "u"), ("", "_fast", "_least"), (8, 16, 32, 64)):
        names[f"{sign}int{kind}{bits}_t"] = types.integer(bits, signed=not sign)
    names |= dict.fromkeys(("ssize_t", "ptrdiff_t", "intmax_t", "intptr_t"), types.integer(64))
    return names | dict.fromkeys(("size_t", "uintmax_t", "uintptr_t"), types.integer(64, False))


NAMES = _integers() | {
    "char": CHAR,
    "_Bool": types.BOOL,
    "float": types.FLOAT32,
    "long double": types.FLOAT64,
}

_KEYWORDS = """
    asm auto bool break case char const continue default do double else enum extern false float for
    goto if inline int long register return short signed sizeof static struct switch true typedef
    typeof union unsigned void volatile while
"""
KEYWORDS = frozenset(_KEYWORDS.split())
