"""Values and calls as short text for people."""

import reprlib
from collections.abc import Sequence
from itertools import islice

from eiplgrader.values.data import Opaque, Value

_LONGEST = 1000


class _Short(reprlib.Repr):
    def __init__(self) -> None:
        super().__init__()
        self.maxlevel = 8
        self.maxlist = self.maxtuple = self.maxset = self.maxfrozenset = self.maxdict = 60
        self.maxstring = self.maxlong = self.maxother = 300

    def repr_int(self, x: int, level: int) -> str:
        bits = x.bit_length()
        return super().repr_int(x, level) if bits < 2000 else f"<an integer of {bits} bits>"

    def repr_dict(self, x: dict[Value, Value], level: int) -> str:
        # reprlib sorts keys, but their order can be what a function depends on.
        shown = list(islice(x.items(), self.maxdict if level > 0 else 0))
        pairs = [f"{self.repr1(k, level - 1)}: {self.repr1(v, level - 1)}" for k, v in shown]
        return "{" + ", ".join(pairs + ["..."] * (len(x) > len(shown))) + "}"

    def repr_Opaque(self, x: Opaque, level: int) -> str:
        return f"<{x.description[:100]}>"


_SHORT = _Short()


def render_value(value: Value) -> str:
    text = _SHORT.repr(value)
    return text if len(text) <= _LONGEST else text[:_LONGEST] + "..."


def render_call(function_name: str, arguments: Sequence[Value]) -> str:
    return f"{function_name}({', '.join(map(render_value, arguments))})"
