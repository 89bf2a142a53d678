"""Mapping the phrases of an explanation to lines of code, and checking a model's mapping."""

import json
import os
import re
import unicodedata
from collections.abc import Callable
from dataclasses import asdict, dataclass
from functools import cache
from typing import TYPE_CHECKING, Any

from eiplgrader.errors import InputError
from eiplgrader.languages.prompting.chat import TEMPLATES, Chat, as_data, render
from eiplgrader.languages.prompting.replies import fenced_or_whole, final_answer
from eiplgrader.languages.prompting.segmentation_form import segmentation_form
from eiplgrader.user_files import read_bytes

if TYPE_CHECKING:
    from eiplgrader.languages import LanguageAdapter

EXAMPLES_FILE_LIMIT = 100_000


def _strict_object(**properties: object) -> dict[str, Any]:
    return {
        "type": "object",
        "properties": properties,
        "required": list(properties),
        "additionalProperties": False,
    }


_GROUP = _strict_object(explanation_portion={"type": "string"}, code={"type": "string"})
SCHEMA = _strict_object(groups={"type": "array", "items": _GROUP})


@dataclass(frozen=True)
class Segment:
    explanation_portion: str
    code: str


@dataclass(frozen=True)
class Segmentation:
    """`steps` counts the segments, but for repeats and those that only restate the signature."""

    groups: tuple[Segment, ...]
    steps: int

    def to_json(self) -> dict[str, Any]:
        return {"groups": [asdict(group) for group in self.groups]}


def build_segmentation_prompt(
    response: str,
    code: str,
    adapter: "LanguageAdapter",
    examples: tuple[tuple[str, str], ...] | None = None,
) -> Chat:
    return Chat.of(
        render("segmentation_system"),
        examples or _built_in_examples(),
        render("segmentation_request", code=code, words=response),
        form=lambda: segmentation_form(as_data(response), code, _signature_test(code, adapter)),
    )


@cache
def _built_in_examples() -> tuple[tuple[str, str], ...]:
    path = TEMPLATES / "segmentation.json"
    data = json.loads(path.read_bytes())
    return tuple(_example_turn(path, data, level) for level in data)


def read_segmentation_examples(path: str | os.PathLike[str]) -> tuple[tuple[str, str], ...]:
    """Example turns, from a file of a `multistructural` and a `relational` explanation."""
    try:
        data = json.loads(read_bytes(path, EXAMPLES_FILE_LIMIT))
    except json.JSONDecodeError as error:
        raise InputError(path, error.lineno, f"this is not JSON: {error.msg}") from None
    except (UnicodeDecodeError, RecursionError):
        raise InputError(path, None, "this is not JSON saved as UTF-8") from None
    return tuple(_example_turn(path, data, level) for level in ("multistructural", "relational"))


def _example_turn(path: str | os.PathLike[str], data: object, level: str) -> tuple[str, str]:
    match data.get(level) if isinstance(data, dict) else None:
        case {"description": str(words), "segmentation": listed, **rest} if groups := _segments(
            listed
        ):
            code = str(rest.get("code") or "\n".join(group.code for group in groups))
            reply = json.dumps({"groups": [asdict(g) for g in groups]}, ensure_ascii=False)
            return render("segmentation_request", code=code, words=words), reply
    raise InputError(
        path,
        None,
        f"'{level}' needs a 'description', and a 'segmentation' list whose entries have the "
        "texts 'code' and 'explanation_portion'",
    )


def read_segmentation(
    reply: str, response: str, code: str, adapter: "LanguageAdapter"
) -> Segmentation | None:
    """None unless every phrase is in the response and every line in the code.

    Dropping only the invented groups would make a retelling look like a summary.
    """
    groups = _segments(_find_groups(reply))
    words, program = _letters(as_data(response)), _squashed(code)
    only_signature = _signature_test(code, adapter)
    steps: list[str] = []
    for group in groups:
        pieces = [_letters(piece) for piece in re.split(r"\.\.\.|…", group.explanation_portion)]
        if not all(piece in words for piece in pieces):
            return None
        if not all(_squashed(line) in program for line in group.code.splitlines()):
            return None
        phrase = "".join(pieces)
        repeats = any(phrase in seen or seen in phrase for seen in steps)
        if phrase and not repeats and not only_signature(group.code):
            steps.append(phrase)
    return Segmentation(groups, len(steps)) if steps else None


def _signature_test(code: str, adapter: "LanguageAdapter") -> Callable[[str], bool]:
    """Tells whether an excerpt of this code holds nothing, or nothing but a signature."""
    found = (adapter.find_signature(code, name) for name in adapter.function_names(code))
    signatures = ["", *(_squashed(signature.text) for signature in found if signature)]
    return lambda excerpt: any(_squashed(excerpt).rstrip("{:") in text for text in signatures)


def _find_groups(reply: str) -> object:
    text = final_answer(reply)
    for candidate in (text, *reversed(fenced_or_whole(text))):
        start = re.search(r'(\[\s*)?\{\s*"', candidate)
        try:
            data = json.JSONDecoder(strict=False).raw_decode(
                candidate, start.start() if start else 0
            )
        except (ValueError, RecursionError):
            continue
        return data[0].get("groups") if isinstance(data[0], dict) else data[0]
    return None


def _segments(listed: object) -> tuple[Segment, ...]:
    """Empty unless every entry is well formed."""
    segments = []
    for entry in listed if isinstance(listed, list) else ():
        match entry:
            case {"explanation_portion": str(phrase), "code": str(code)}:
                segments.append(Segment(phrase, code))
            case _:
                return ()
    return tuple(segments)


def _letters(text: str) -> str:
    """Models tidy case, spacing and punctuation as they copy."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKC", text).casefold()))


def _squashed(code: str) -> str:
    return "".join(code.split()).replace("'", '"')
