"""What goes to a model, and what comes back."""

import hashlib
import json
from collections.abc import Callable, Generator, Mapping
from dataclasses import asdict, dataclass, field
from enum import StrEnum
from typing import Any, Self

Form = Generator[list[str], int, None]
"""Yields the texts that may come next, none the start of another, and is sent the one chosen."""


@dataclass(frozen=True)
class Prompt:
    """`text` is the last user turn; `examples` are earlier (user, assistant) turns.

    `schema` asks for JSON of that shape, where the provider can enforce one.

    The later fields are for a provider that steers its own decoding, and others ignore them. It
    fills in `form`, if there is one. Or else it begins the reply with `opening` and ends it at
    `stop_after`, unless the model clearly prefers to say just `instead`. That preference is
    measured from the one for `borderline`, a stand-in for `text` that barely deserves `instead`.
    """

    text: str
    system: str = ""
    examples: tuple[tuple[str, str], ...] = ()
    schema: Mapping[str, Any] | None = None
    temperature: float | None = None
    opening: str = ""
    stop_after: str = ""
    instead: str = ""
    borderline: str = ""
    form: Callable[[], Form] | None = field(default=None, compare=False, repr=False)

    def turns(self) -> list[dict[str, str]]:
        """The user's and the assistant's turns, in the form that chat APIs share."""
        texts = [text for example in self.examples for text in example] + [self.text]
        roles = ("user", "assistant")
        return [{"role": roles[i % 2], "content": text} for i, text in enumerate(texts)]

    def messages(self) -> list[dict[str, str]]:
        """The turns, after the system message."""
        return ([{"role": "system", "content": self.system}] if self.system else []) + self.turns()

    def to_json(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "form"}

    def fingerprint(self) -> str:
        """A digest of everything in the prompt that can change a reply."""
        return hashlib.sha256(json.dumps(self.to_json(), sort_keys=True).encode()).hexdigest()


class Stop(StrEnum):
    """Why a reply ended."""

    FINISHED = "finished"
    CUT_OFF = "cut_off"
    REFUSED = "refused"


@dataclass(frozen=True)
class Reply:
    """`confidence` is how likely the choice between `opening` and `instead` was, if known."""

    text: str
    stop: Stop = Stop.FINISHED
    input_tokens: int = 0
    output_tokens: int = 0
    confidence: float | None = None

    def to_json(self) -> dict[str, Any]:
        return asdict(self)

    @classmethod
    def from_json(cls, data: Mapping[str, Any]) -> Self:
        return cls(**{**data, "stop": Stop(data["stop"])})
