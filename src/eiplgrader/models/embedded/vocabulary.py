"""Between a conversation and tokens, by the model's own chat template and tokenizer."""

import re
import time
from collections.abc import Sequence
from typing import Any, NoReturn

from jinja2 import TemplateError
from jinja2.sandbox import ImmutableSandboxedEnvironment
from tokenizers import Tokenizer

from eiplgrader.models.embedded.checkpoint import Checkpoint
from eiplgrader.models.errors import FatalModelError
from eiplgrader.models.messages import Prompt


class Vocabulary:
    def __init__(self, checkpoint: Checkpoint) -> None:
        self._tokenizer = Tokenizer.from_file(str(checkpoint.folder / "tokenizer.json")).compile()
        settings = checkpoint.read("tokenizer_config.json")
        self._marks = {
            name: mark["content"] if isinstance(mark, dict) else mark
            for name in ("bos_token", "eos_token")
            if (mark := settings.get(name))
        }
        ends = checkpoint.read("generation_config.json").get("eos_token_id") or []
        self.ends = {*(ends if isinstance(ends, list) else [ends])}
        self.ends.update(self.encode(self._marks.get("eos_token", ""))[-1:])
        added = checkpoint.read("tokenizer.json").get("added_tokens", [])
        special = [re.escape(token["content"]) for token in added if token["special"]]
        self._special = re.compile("|".join(special) or "(?!)")
        environment = ImmutableSandboxedEnvironment(
            trim_blocks=True, lstrip_blocks=True, extensions=["jinja2.ext.loopcontrols"]
        )
        environment.globals.update(raise_exception=_refuse, strftime_now=time.strftime)
        self._template = environment.from_string(_chat_template(checkpoint, settings))

    def encode(self, text: str) -> list[int]:
        return list(self._tokenizer.encode(text, add_special_tokens=False).ids)

    def decode(self, tokens: list[int]) -> str:
        return str(self._tokenizer.decode(tokens))

    def lay_out(self, prompt: Prompt) -> tuple[str, int]:
        """The prompt's text up to the reply, and how many tokens come before its last turn."""
        # Split the marks that end a turn, or a student could speak as the model.
        messages = [
            {**m, "content": self._special.sub(lambda s: " ".join(s[0]), m["content"])}
            for m in prompt.messages()
        ]
        text = self._render(messages)
        without = self._render([*messages[:-1], {"role": "user", "content": ""}])
        return text, max(len(self.encode(text[: shared_length(text, without)])) - 1, 0)

    def _render(self, messages: list[dict[str, str]]) -> str:
        try:
            return self._template.render(
                messages=messages, add_generation_prompt=True, enable_thinking=False, **self._marks
            )
        except TemplateError as error:
            if messages[0]["role"] != "system":
                raise FatalModelError(f"The model's chat template failed: {error}") from error
        # Some templates have no place for a system message.
        first = f"{messages[0]['content']}\n\n{messages[1]['content']}"
        return self._render([{"role": "user", "content": first}, *messages[2:]])


def shared_length(*sequences: Sequence[object]) -> int:
    """How long a start they have in common."""
    columns = enumerate(zip(*sequences, strict=False))
    return next((i for i, column in columns if len(set(column)) > 1), min(map(len, sequences)))


def _refuse(message: str) -> NoReturn:
    raise TemplateError(message)


def _chat_template(checkpoint: Checkpoint, settings: dict[str, Any]) -> str:
    file = checkpoint.folder / "chat_template.jinja"
    template = file.read_text("utf-8") if file.exists() else settings.get("chat_template")
    if isinstance(template, list):
        template = {named["name"]: named["template"] for named in template}.get("default")
    if not template:
        raise FatalModelError(
            f"The model in {checkpoint.folder} has no chat template. Use its Instruct version."
        )
    return str(template)
