"""A segmentation as a series of choices, for a model that is too small to copy faithfully.

The model chooses only where each phrase ends and which run of lines goes with it, so the reply
is valid JSON that quotes the whole explanation.
"""

import json
import re
from collections.abc import Callable, Generator
from itertools import pairwise

_WORD = re.compile(r"[^\s。，、；]*[^\s.,;:!?。，、；]")
_OPEN_GROUP = '{"explanation_portion": "'
_TO_CODE = '", "code": "'


def segmentation_form(
    response: str, code: str, only_signature: Callable[[str], bool]
) -> Generator[list[str], int, None]:
    words = list(_WORD.finditer(response))
    lines = [line for line in code.splitlines() if line.strip()]
    if not words or not lines:
        return
    yield ['{"groups": [' + _OPEN_GROUP + _quoted(words[0][0])]
    for last, word in pairwise(words):
        if (yield [_quoted(response[last.end() : word.end()]), _TO_CODE]):
            yield from _lines(lines, '"}, ' + _OPEN_GROUP + _quoted(word[0]), lambda _: False)
    yield [_TO_CODE]
    # An explanation whose code passes has said more than the signature.
    yield from _lines(lines, '"}]}', only_signature)


def _lines(
    lines: list[str], closing: str, too_little: Callable[[str], bool]
) -> Generator[list[str], int, None]:
    """Any line, and then the lines that follow it, one by one."""
    last, candidates = len(lines) - 1, list(range(len(lines)))
    while candidates:
        options = [(i, "\\n") for i in candidates if i < last]
        options += [(i, closing) for i in candidates if i == last or not too_little(lines[i])]
        line, ending = options[(yield [_quoted(lines[i]) + ending for i, ending in options])]
        candidates = [] if ending == closing else [line + 1]


def _quoted(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)[1:-1]
