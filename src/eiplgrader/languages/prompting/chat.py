"""A prompt as text that remembers its chat turns, and the templates that it is made from."""

import re
import tomllib
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

if TYPE_CHECKING:
    from jinja2 import Environment

TEMPLATES = Path(__file__).with_name("templates")
_OUR_TAGS = re.compile(r"<(?=\s*/?\s*(?:explanation|name|code)\s*>)", re.I)


class Chat(str):
    """Adapters promise a string, yet models follow examples best as turns of a conversation.

    Text that is made from a `Chat`, as by adding to it, is a plain string and is sent whole.
    """

    system: str
    examples: tuple[tuple[str, str], ...]
    request: str
    steering: dict[str, Any]
    """Hints for a provider that steers its own decoding; see `Prompt`."""

    @classmethod
    def of(
        cls,
        system: str,
        examples: Iterable[tuple[str, str]],
        request: str,
        **steering: Any,
    ) -> Self:
        turns = tuple(examples)
        shown = [f"Example request:\n{asked}\nExample reply:\n{reply}" for asked, reply in turns]
        chat = cls("\n\n".join([system, *shown, f"Request:\n{request}"]))
        chat.system, chat.examples, chat.request, chat.steering = system, turns, request, steering
        return chat


def render(template: str, **values: object) -> str:
    return _environment().get_template(f"{template}.jinja").render(values).strip()


@cache
def read_examples(name: str) -> dict[str, Any]:
    return tomllib.loads((TEMPLATES / f"{name}.toml").read_text(encoding="utf-8"))


def as_data(words: str) -> str:
    """A student's words, unable to close the tags around them, and fit to be sent as UTF-8."""
    lines = words.encode(errors="replace").decode().strip().splitlines()
    return _OUR_TAGS.sub("&lt;", "\n".join(lines))


@cache
def _environment() -> "Environment":
    from jinja2 import Environment, FileSystemLoader, StrictUndefined

    environment = Environment(
        loader=FileSystemLoader(TEMPLATES),
        undefined=StrictUndefined,
        trim_blocks=True,
        auto_reload=False,
    )
    environment.filters["as_data"] = as_data
    return environment
