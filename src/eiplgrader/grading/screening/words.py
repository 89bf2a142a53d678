"""The word lists and patterns of screening, which live in words.toml."""

import re
import tomllib
from pathlib import Path

_LISTS = tomllib.loads(Path(__file__).with_name("words.toml").read_text(encoding="utf-8"))

KEYWORDS, PRELUDE, FILLER, ROW_WORDS, VALUE_WORDS = (
    frozenset(_LISTS[name].split()) for name in ("keywords", "prelude", "filler", "rows", "values")
)
ORDER, OTHER_CODE = (
    re.compile("|".join(f"(?:{pattern})" for pattern in _LISTS[name]))
    for name in ("orders", "other_code")
)
