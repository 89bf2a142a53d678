"""A YAML 1.2 file, read within limits, whose every value knows its line."""

import re
from collections.abc import Callable, Collection, Iterable
from difflib import get_close_matches
from pathlib import Path
from typing import Any

import yaml

from eiplgrader.errors import InputError
from eiplgrader.user_files import read_bytes
from eiplgrader.values.data import Value, frozen

MAX_BYTES = 4_000_000
MAX_NESTING = 50
MAX_VALUES = 1_000_000  # with every alias written out
MAX_DIGITS = 3_000  # even in hexadecimal, Python can still print the number

_TAG = "tag:yaml.org,2002:"
# The core schema of YAML 1.2, in which `no`, `12:30` and `2024-01-31` are text.
_SCALARS: dict[str, tuple[str, Callable[[str], Value]]] = {
    "null": (r"~|null|Null|NULL|", lambda _: None),
    "bool": (r"true|True|TRUE|false|False|FALSE", lambda text: text.lower() == "true"),
    "int": (
        r"[-+]?[0-9]+|0o[0-7]+|0x[0-9a-fA-F]+",
        lambda text: int(text, 0 if text.startswith(("0o", "0x")) else 10),
    ),
    "float": (
        r"[-+]?(\.[0-9]+|[0-9]+(\.[0-9]*)?)([eE][-+]?[0-9]+)?|[-+]?\.(inf|Inf|INF)|\.(nan|NaN|NAN)",
        lambda text: float(text.replace(".", "") if text[-1].isalpha() else text),
    ),
}
# Typed as in a program, these are valid YAML, and would quietly become other test values.
_NOT_MEANT_AS_TEXT = {
    r"None\Z": 'write null for no value, or "None" for the word',
    r"\( *[-\w'\"]": "write a tuple as !tuple [1, 2], and put quotes around such text",
    "[“‘„]": "use straight quotes, not the curly ones of a word processor",
}
_KEY_WITHOUT_VALUE = (
    "a key here has no value. Put a space after each colon, as in {n: 5}, write a set as "
    "!!set {1, 2}, and write null for no value."
)
_HINTS = {
    "\t": "Indent with spaces, not tabs.",
    "\xa0": "Replace the no-break spaces here, which come with copied text, with plain ones.",
    "```": "Remove the Markdown fence.",
}


class _Loader(yaml.CBaseLoader):
    """libyaml's parser, which is some twenty times as fast as those written in Python."""


for _name, (_pattern, _) in _SCALARS.items():
    _Loader.add_implicit_resolver(_TAG + _name, re.compile(rf"(?:{_pattern})\Z"), None)


class Entry:
    """A value in a file. Each way of reading it names the file and line when it does not fit."""

    def __init__(self, path: Path, node: yaml.Node, label: str) -> None:
        self.path, self.label, self._node = path, label, node

    @property
    def line(self) -> int:
        return int(self._node.start_mark.line) + 1

    @property
    def blank(self) -> bool:
        return self._node.tag == _TAG + "null"

    def fault(self, cause: str) -> InputError:
        return InputError(self.path, self.line, cause)

    def text(self) -> str:
        """A scalar as it was typed, so that the title `2.10` is no number."""
        if not isinstance(self._node, yaml.ScalarNode):
            raise self.fault(
                f"{self.label} must be text. Put quotes around text that holds ': ' or starts "
                "with a bracket, or write it below a '|'."
            )
        return str(self._node.value)

    def items(self, label: str) -> list["Entry"]:
        if not isinstance(self._node, yaml.SequenceNode):
            raise self.fault(f"{self.label} must be a list, with '- ' before each item")
        return [Entry(self.path, node, label) for node in self._node.value]

    def fields(self, allowed: Collection[str]) -> dict[str, "Entry"]:
        if not isinstance(self._node, yaml.MappingNode):
            raise self.fault(f"{self.label} must be made of 'key: value' lines")
        found = {}
        for name, (key, node) in self._pairs(self._node).items():
            if name not in allowed:
                close = get_close_matches(str(name).lower(), allowed, n=1)
                known = f"The keys are: {', '.join(sorted(allowed))}."
                advice = f"Did you mean '{close[0]}'?" if close else known
                raise self._fault_at(key, f"unknown key '{name}'. {advice}")
            found[name] = Entry(self.path, node, f"'{name}'")
        return found

    def value(self) -> Value:
        return self._value(self._node)

    def _value(self, node: yaml.Node) -> Value:
        match node, node.tag.removeprefix(_TAG):
            case yaml.ScalarNode(), "str":
                for pattern, advice in () if node.style else _NOT_MEANT_AS_TEXT.items():
                    if re.match(pattern, node.value):
                        raise self._fault_at(node, f"{node.value:.40} is ambiguous: {advice}")
                return node.value
            case yaml.ScalarNode(), tag if tag in _SCALARS:
                pattern, convert = _SCALARS[tag]
                if len(node.value) > MAX_DIGITS:
                    raise self._fault_at(node, f"the number has over {MAX_DIGITS:,} digits")
                if not re.fullmatch(pattern, node.value):
                    raise self._fault_at(node, f"'{node.value:.40}' cannot be read as !!{tag}")
                return convert(node.value)
            case yaml.SequenceNode(), "seq":
                return [self._value(item) for item in node.value]
            case yaml.SequenceNode(), "python/tuple" | "!tuple":
                return tuple(self._value(item) for item in node.value)
            case yaml.MappingNode() as mapping, "set":
                return set(self._pairs(mapping))
            case yaml.MappingNode() as mapping, "map":
                for key, item in mapping.value if mapping.flow_style else ():
                    if item.tag == _TAG + "null" and not item.value:
                        raise self._fault_at(key, _KEY_WITHOUT_VALUE)
                return {key: self._value(item) for key, (_, item) in self._pairs(mapping).items()}
        raise self._fault_at(node, f"the tag {node.tag.replace(_TAG, '!!')} cannot be used here")

    def _pairs(self, mapping: yaml.MappingNode) -> dict[Any, tuple[yaml.Node, yaml.Node]]:
        merged: dict[Any, tuple[yaml.Node, yaml.Node]] = {}
        own = {}
        for key, node in mapping.value:
            if key.value == "<<" and not key.style:
                for source in node.value if isinstance(node, yaml.SequenceNode) else [node]:
                    if not isinstance(source, yaml.MappingNode):
                        raise self._fault_at(key, "'<<' must be followed by a map's alias")
                    inherited = self._pairs(source)
                    merged |= {k: pair for k, pair in inherited.items() if k not in merged}
            elif (name := frozen(self._value(key))) in own:
                raise self._fault_at(key, f"the key '{name}' is given twice")
            else:
                own[name] = key, node
        return merged | own

    def _fault_at(self, node: yaml.Node, cause: str) -> InputError:
        return Entry(self.path, node, self.label).fault(cause)


def read_yaml(path: Path) -> Entry:
    data = read_bytes(path, MAX_BYTES)
    try:
        _check_limits(path, yaml.parse(data, _Loader))
        documents = [Entry(path, node, "the file") for node in yaml.compose_all(data, _Loader)]
    except yaml.MarkedYAMLError as error:
        raise _syntax_fault(path, data, error) from None
    except yaml.reader.ReaderError as error:
        line = data.count(b"\n", 0, error.position) + 1
        raise InputError(path, line, f"{error.reason}. Save the file as UTF-8 text.") from None
    documents = [document for document in documents if not document.blank]
    if not documents:
        raise InputError(path, None, "the file is empty")
    if len(documents) > 1:
        raise documents[1].fault("a second document starts here; give it a file of its own")
    return documents[0]


def _syntax_fault(path: Path, data: bytes, error: yaml.MarkedYAMLError) -> InputError:
    line = error.problem_mark.line + 1 if error.problem_mark else 1
    start = error.context_mark.line + 1 if error.context_mark else line
    cause = f"this is not valid YAML: {error.problem}"
    cause += f", {error.context} from line {start}." if start != line else "."
    nearby = b"".join(data.splitlines()[max(line - 2, 0) : line])
    hints = [hint for culprit, hint in _HINTS.items() if culprit.encode() in nearby]
    return InputError(path, line, " ".join([cause, *hints]))


def _check_limits(path: Path, events: Iterable[Any]) -> None:
    """Measure the file as if its aliases were written out, before anything is built from it."""
    values = characters = 0
    anchors: dict[object, tuple[int, int, int]] = {}  # values, characters and height of each
    opened: list[tuple[object, int, int]] = []
    heights = [0]
    for event in events:
        line = event.start_mark.line + 1
        if isinstance(event, yaml.CollectionStartEvent):
            opened.append((event.anchor, values, characters))
            heights.append(0)
            values += 1
        elif isinstance(event, yaml.CollectionEndEvent):
            anchor, values_before, characters_before = opened.pop()
            height = heights.pop() + 1
            anchors[anchor] = values - values_before, characters - characters_before, height
            heights[-1] = max(heights[-1], height)
        elif isinstance(event, yaml.ScalarEvent):
            anchors[event.anchor] = 1, len(event.value), 0
            values, characters = values + 1, characters + len(event.value)
        elif isinstance(event, yaml.AliasEvent):
            if event.anchor not in anchors:
                raise InputError(path, line, f"*{event.anchor} names no value that ends above it")
            more_values, more_characters, height = anchors[event.anchor]
            values, characters = values + more_values, characters + more_characters
            heights[-1] = max(heights[-1], height)
        if len(opened) + heights[-1] > MAX_NESTING:
            raise InputError(path, line, f"values are nested past the limit of {MAX_NESTING}")
        if values > MAX_VALUES or characters > MAX_BYTES:
            limit = f"{MAX_VALUES:,} values or {MAX_BYTES:,} characters"
            raise InputError(path, line, f"with aliases written out, the file is over {limit}")
