"""Small changes to a program, made on its parse tree in the same way for every language."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass

from tree_sitter import Node, Tree

from eiplgrader.languages import syntax


def _swaps(*pairs: str) -> dict[str, list[str]]:
    """Each "a b" lets either stand for the other, and each "a : b" lets only b stand for a."""
    swaps: dict[str, list[str]] = {}
    for pair in pairs:
        first, *one_way, second = pair.split()
        swaps.setdefault(first, []).append(second)
        if not one_way:
            swaps.setdefault(second, []).append(first)
    return swaps


_EVERYWHERE = ("< <=", "> >=", "< >", "<= >=", "+ -", "* : +", "/ : *", "&& ||")
_OPERATORS = _swaps(
    *_EVERYWHERE,
    *("== !=", "=== !==", "and or", "% : *", "// : /", "// : *", "** : *", "& |", "^ : |", "<< >>"),
    *("+= -=", "+= : =", "*= : +=", "/= : *=", "//= : *=", "%= : *=", "++ --", ".. ..="),
)
# Haskell's grammar has nodes of its own, and gives /= and ++ other meanings.
_INFIX_OPERATORS = _swaps(*_EVERYWHERE, "== /=", "^ : *")
_WORDS = _swaps(
    *("true false", "True False", "break continue", "min max", "Min Max", "minimum maximum"),
    *("any all", "some every", "even odd", "div mod", "floor ceil", "upper lower", "take drop"),
    *("isupper islower", "isUpper isLower", "toupper tolower", "toUpperCase toLowerCase"),
)

# Node types, by the words that the grammars' names for them share.
_OPERATION = re.compile(r"binary|_operator$|assignment|update|^(inc|dec)_|range_expression")
_INFIX = re.compile(r"^infix$|_section$")
_UNARY = re.compile(r"unary|not_operator|negation")
_NUMBER = re.compile(r"(^|_)(integer|int|float|floating_point|number)(_literal)?$")
_TEXT = re.compile(r"(^|_)(string|char|character|rune)(_literal)?$")
_RANGE = re.compile(r"^(slice|range_expression|arithmetic_sequence)$")
_NO_BEHAVIOUR = re.compile(r"import|include|use_declaration|raise_|throw_|assert|pragma")

_DECIMAL = re.compile(r"(-?(?:0|[1-9]\d{0,17})(?:\.\d{1,17})?)(_?[fFlLuUin]\w{0,4})?")
_PLAIN_TEXT = re.compile(r"(['\"])([^'\"\\\n]*)\1")


@dataclass(frozen=True)
class Mutant:
    code: str
    line: int  # of the code, from 1

    def __str__(self) -> str:
        return self.code.split("\n")[self.line - 1].strip()


def find_mutants(code: str, tree: Tree) -> list[Mutant]:
    """In source order. Some will not compile, and some will behave just like the code."""
    mutants = (
        Mutant(syntax.edit(code, [(node.start_byte, node.end_byte, text)]), node.start_point[0] + 1)
        for node in _nodes(tree)
        for text in _replacements(node)
    )
    return list(dict.fromkeys(mutants))


def find_constants(tree: Tree) -> list[float | str]:
    """The numbers and strings in a program, near which its behaviour tends to change."""
    constants = (_constant(node) for node in _nodes(tree))
    return list(dict.fromkeys(value for value in constants if value is not None))


def _nodes(tree: Tree) -> Iterator[Node]:
    def has_behaviour(node: Node) -> bool:
        is_docstring = node.type == "expression_statement" and node.children[0].type == "string"
        return not (is_docstring or syntax.is_comment(node) or _NO_BEHAVIOUR.search(node.type))

    return syntax.walk(tree.root_node, has_behaviour)


def _constant(node: Node) -> float | str | None:
    if _NUMBER.search(node.type) and (number := _DECIMAL.fullmatch(syntax.text(node))):
        with suppress(ValueError):
            return int(number[1])
        return float(number[1])
    if _TEXT.search(node.type) and (quoted := _PLAIN_TEXT.fullmatch(syntax.text(node))):
        return quoted[2]
    return None


def _replacements(node: Node) -> list[str]:
    parent, text, constant = node.parent, syntax.text(node), _constant(node)
    if parent is None:
        return []
    if isinstance(constant, str):
        return [text[0] + other + text[0] for other in _other_texts(constant)]
    if constant is not None:
        suffix = text.lstrip("-0123456789.")
        others = (round(constant + step, 12) for step in (1, -1))
        return [f"({other}{suffix})" if other < 0 else f"{other}{suffix}" for other in others]
    if _is_bound(node, parent):
        bound = text if node.child_count == 0 else f"({text})"
        return [f"{bound} + 1", f"{bound} - 1"]
    if node.child_count:
        return []
    if _UNARY.search(parent.type):
        return [""] if text in ("-", "!", "not") else []
    if _INFIX.search(parent.type) and text in _INFIX_OPERATORS:
        return _INFIX_OPERATORS[text]
    if _OPERATION.search(parent.type) and text in _OPERATORS:
        return _OPERATORS[text]
    if (parent.type, text) == ("comparison_operator", "in"):
        return ["not in"]
    return [] if _TEXT.search(parent.type) else _WORDS.get(text, [])


def _other_texts(text: str) -> list[str]:
    if len(text) > 1:
        return [text[1:], text[:-1]]
    if text.isascii() and text.isalnum():
        # The neighbours of a letter or a digit, which may be the end of a range.
        return [other for step in (1, -1) if (other := chr(ord(text) + step)).isalnum()]
    return ["x"]


def _is_bound(node: Node, parent: Node) -> bool:
    """Whether it is where a range or a slice starts or ends."""
    if not node.is_named or _UNARY.search(node.type) or syntax.is_comment(node):
        return False
    call = parent.parent if parent.type == "argument_list" else None
    return bool(
        _RANGE.search(parent.type) or (call and syntax.field_text(call, "function") == "range")
    )
