"""An answer as words, values and symbols, whatever its human or programming language."""

import re
import unicodedata
from collections.abc import Iterable

from eiplgrader.grading.screening.words import FILLER

_INVISIBLE = re.compile(
    "[\x00-\x08\x0e-\x1f\x7f\xad\u034f\u115f\u1160\u180e\u200b-\u200f\u202a-\u202e\u2060-\u206f"
    "\u2800\ufe00-\ufe0f\ufeff\U000e0000-\U000e01ef]"
)
# What word processors make of typed code.
_TYPESET = str.maketrans(
    {"‘": "'", "’": "'", "“": '"', "”": '"', "−": "-", "–": "-", "→": "->", "⇒": "=>", "↦": "->"}
)
_LETTER = (
    "A-Za-z_\xc0-\xd6\xd8-\xf6\xf8-\u0963\u0966-\u0dff\u10a0-\u177f\u1800-\u1fff\u2c00-\u2dff"
    "\ua000-\ud7ff\U00010000-\U0001efff"
)
# Scripts that put no space between words.
_UNSPACED = "\u0e00-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff\U00020000-\U0003ffff"
_TOKEN = re.compile(
    rf"""
    \"\"\" | ''' | \{{-(?=\s) | -\}}
    | (?<![{_LETTER}0-9]) (?: "(?:[^"\n(){{}}=;]{{0,30}}|.)" | '(?:[^'\n(){{}}=;]{{0,30}}|.)' )
    | [{_LETTER}][{_LETTER}0-9]* | [{_UNSPACED}]+ | [0-9]+(?:\.[0-9]+)?
    | \.(?=[a-z]\w{{0,40}}[(.]) | [=!]==? | [-+*/%<>:|&^]= | [-=]> | <- | :: | \+\+ | --
    | && | \|\| | // | /\* | \*/ | [-+*/%<>=!&|^~?:;,(){{}}\[\]\\$\#\n]
    """,
    re.VERBOSE,
)
_FENCE = re.compile(r"(?:```|~~~)(?:[\w+]{1,12}(?=\n))?|</?(?:pre|code)>")
_WORD = re.compile(f"[{_LETTER}{_UNSPACED}]")
_UNSPACED_WORD = re.compile(f"[{_UNSPACED}]")


def visible(text: str) -> str:
    """The text as a reader sees it: without hidden characters or typographer's variants."""
    if not text.isascii():
        text = unicodedata.normalize("NFKC", text).translate(_TYPESET)
    return _INVISIBLE.sub("", text).strip()


def tokenize(text: str) -> list[str]:
    """Full stops, stray quotes and fences are left out. A dot is kept before a method's name."""
    return _TOKEN.findall(_FENCE.sub(" ", text))


def is_word(token: str) -> bool:
    return _WORD.match(token) is not None


def is_literal(token: str) -> bool:
    return token[0] in "0123456789'\"" and token not in ('"""', "'''")


def is_unspaced(token: str) -> bool:
    return _UNSPACED_WORD.match(token) is not None


def substance(words: Iterable[str]) -> int:
    """About how many different words say something."""
    distinct = {word.lower() for word in words} - FILLER
    return sum((len(word) + 2) // 3 if is_unspaced(word) else 1 for word in distinct)
