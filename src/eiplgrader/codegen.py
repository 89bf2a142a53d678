"""`CodeGenerator`: a student's words in, programs out."""

import logging
import os
import threading
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from copy import copy
from dataclasses import dataclass, replace
from enum import StrEnum
from typing import Any, Self

from eiplgrader.errors import GenerationError, InvalidValueError
from eiplgrader.languages import LanguageAdapter, language_registry
from eiplgrader.languages.prompting import segmentation
from eiplgrader.languages.prompting.chat import Chat
from eiplgrader.languages.prompting.prompts import DECLINE, FENCE, build_description_prompt
from eiplgrader.languages.prompting.replies import choose_program, final_answer
from eiplgrader.languages.prompting.segmentation import Segmentation
from eiplgrader.models import ModelRequest, Prompt, Reply, Stop, find_provider
from eiplgrader.models.memory import ReplyCache

__all__ = ["CodeGenerator", "Generation", "GenerationKind", "NotAnExplanationError", "Segmentation"]

logger = logging.getLogger(__name__)

SURE = 0.6
"""The least probability with which a model must have chosen between writing and declining."""


class NotAnExplanationError(GenerationError):
    """The model found nothing in the response to write code from."""


class GenerationKind(StrEnum):
    CODE = "code"
    DECLINED = "declined"
    REFUSED = "refused"
    CUT_OFF = "cut_off"
    NO_CODE = "no_code"


@dataclass(frozen=True)
class Generation:
    """What one reply held. `unsure`: the model doubted whether it was given an explanation."""

    kind: GenerationKind
    code: str = ""
    unsure: bool = False


class CodeGenerator:
    """Asks a model for the code that a student's words describe. Safe to call from threads.

    `generate_code` does the whole job. The `*_prompt` and `read_*` methods are its steps, for
    callers that ask the model themselves; they need no key.
    """

    def __init__(
        self,
        api_key: str | None = None,
        client_type: str = "openai",
        language: str = "python",
        *,
        base_url: str | None = None,
        model: str | None = None,
        cache_size: int = 1024,
    ) -> None:
        self.client_type, self.language, self.model = client_type, language, model
        self.adapter: LanguageAdapter = language_registry.get_adapter(language)
        self._provider = find_provider(client_type)
        self._api_key, self._base_url = api_key, base_url
        self._cache = ReplyCache(cache_size)
        self._models: dict[str | None, ModelRequest] = {}
        self._lock = threading.Lock()

    def generate_code(
        self,
        student_response: str,
        *,
        model: str | None = None,
        gen_type: str = "cgbg",
        function_name: str | None = None,
        params: str | Iterable[str] | None = None,
        assumptions: str = "",
        num_to_gen: int = 1,
        temperature: float | None = None,
        segmentation_few_shot_file: str | os.PathLike[str] | None = None,
        segment: bool = False,
        language: str | None = None,
        **kwargs: Any,
    ) -> dict[str, Any]:
        """Return {"code": [one program a variant], "language": ...}, and "segmentation" if asked.

        The function is called `function_name`: by default "foo", or with "redef" the response.
        A variant that gives no code is asked for once more, then left out; if none is left,
        this raises a `GenerationError` that says why.
        """
        if not isinstance(student_response, str) or not student_response.strip():
            raise InvalidValueError("The student's response must be text, and not empty.")
        if not isinstance(num_to_gen, int) or num_to_gen < 1:
            raise InvalidValueError(f"num_to_gen must be 1 or more, not {num_to_gen!r}.")
        if not (temperature is None or (isinstance(temperature, int | float) and temperature >= 0)):
            raise InvalidValueError(f"temperature must be 0 or more, not {temperature!r}.")
        name = function_name or (student_response.strip() if gen_type == "redef" else "foo")
        writer = self._for_language(language)
        prompt = writer.generation_prompt(
            student_response,
            function_name=name,
            gen_type=gen_type,
            params=params,
            assumptions=assumptions,
            **kwargs,
        )
        prompt = replace(prompt, temperature=temperature)
        examples = None
        if segmentation_few_shot_file:
            examples = segmentation.read_segmentation_examples(segmentation_few_shot_file)
        request = self._open(model or self.model)
        with ThreadPoolExecutor(min(num_to_gen, request.concurrency)) as pool:
            variants = range(num_to_gen)
            code = _programs(pool.map(lambda i: writer._write(request, prompt, i, name), variants))
            language = language_registry.canonical_name(writer.language)
            result: dict[str, Any] = {"code": code, "language": language}
            if segment or examples:
                found = pool.map(
                    lambda i: writer._segment(request, student_response, code[i], i, examples),
                    range(len(code)),
                )
                result["segmentation"] = list(found)
        return result

    def generation_prompt(
        self, response: str, *, function_name: str = "foo", gen_type: str = "cgbg", **kwargs: Any
    ) -> Prompt:
        """Takes `signature`, `params`, `assumptions`, and `may_decline=False` to force a guess."""
        name = response.strip()
        if gen_type == "redef" and name and not self.adapter.is_identifier(name):
            language = self.adapter.get_config().display_name
            raise InvalidValueError(
                f"{name[:80]!r} cannot name a function in {language}. A name is one word of "
                "letters, digits and underscores, starts with no digit, and is not a keyword."
            )
        text = self._create_prompt(
            response, function_name=function_name, gen_type=gen_type, **kwargs
        )
        return _as_prompt(text)

    def read_generation(self, reply: Reply, function_name: str = "foo") -> Generation:
        if reply.stop is not Stop.FINISHED:
            return Generation(GenerationKind(reply.stop.value))
        blocks = self._parse_response(reply.text).get("code") or []
        blocks = [blocks] if isinstance(blocks, str) else blocks
        code = choose_program(blocks, function_name, self.adapter) or ""
        unsure = reply.confidence is not None and reply.confidence < SURE
        declined = DECLINE in final_answer(reply.text).replace("\\_", "_")
        if declined and function_name not in code:
            return Generation(GenerationKind.DECLINED, unsure=unsure)
        if not code.strip():
            return Generation(GenerationKind.NO_CODE)
        return Generation(GenerationKind.CODE, code, unsure or (declined and DECLINE not in code))

    def segmentation_prompt(
        self, response: str, code: str, examples: tuple[tuple[str, str], ...] | None = None
    ) -> Prompt:
        chat = segmentation.build_segmentation_prompt(response, code, self.adapter, examples)
        return _as_prompt(chat, schema=segmentation.SCHEMA)

    def read_segmentation(self, reply: Reply, response: str, code: str) -> Segmentation | None:
        """None when the reply is unusable, or holds a phrase or a line that is not there."""
        if reply.stop is not Stop.FINISHED:
            return None
        return segmentation.read_segmentation(reply.text, response, code, self.adapter)

    def description_prompt(
        self, code: str, *, assumptions: str = "", gen_type: str = "cgbg"
    ) -> Prompt:
        """Ask for the model's own explanation of the code, or with "redef" its own name for it."""
        config = self.adapter.get_config()
        return _as_prompt(build_description_prompt(config, code, gen_type, assumptions))

    def read_description(self, reply: Reply) -> str | None:
        """None when there is no description in plain words."""
        text = final_answer(reply.text)
        if reply.stop is not Stop.FINISHED or FENCE in text:
            return None
        text = text.strip()
        return (text if " " in text else text.strip("`'\"*.()")) or None

    def close(self) -> None:
        with self._lock:
            while self._models:
                self._models.popitem()[1].close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def _create_prompt(self, student_response: str, **kwargs: Any) -> str:
        name, gen_type = kwargs.pop("function_name", "foo"), kwargs.pop("gen_type", "cgbg")
        return self.adapter.generate_prompt(student_response, name, gen_type, **kwargs)

    def _parse_response(self, llm_response: str) -> dict[str, Any]:
        return {"code": self.adapter.extract_code(llm_response), "language": self.language}

    def _for_language(self, language: str | None) -> Self:
        """A twin that shares this generator's models and cache, so that threads do not clash."""
        if language is None or language == self.language:
            return self
        twin = copy(self)
        twin.language, twin.adapter = language, language_registry.get_adapter(language)
        return twin

    def _open(self, model: str | None) -> ModelRequest:
        with self._lock:
            if model not in self._models:
                self._models[model] = self._provider(
                    model, api_key=self._api_key, base_url=self._base_url
                )
            return self._models[model]

    def _write(self, model: ModelRequest, prompt: Prompt, variant: int, name: str) -> Generation:
        seen: list[Generation] = []

        def read(reply: Reply) -> Generation | None:
            seen.append(self.read_generation(reply, name))
            usable = seen[-1].kind in (GenerationKind.CODE, GenerationKind.DECLINED)
            return seen[-1] if usable else None

        return self._cache.ask(model, prompt, variant, read) or seen[-1]

    def _segment(
        self,
        model: ModelRequest,
        response: str,
        code: str,
        variant: int,
        examples: tuple[tuple[str, str], ...] | None,
    ) -> dict[str, Any]:
        prompt = self.segmentation_prompt(response, code, examples)
        found = self._cache.ask(
            model, prompt, variant, lambda reply: self.read_segmentation(reply, response, code)
        )
        if found is None:
            logger.warning("%s gave no segmentation that matches the words and code", model.name)
        return found.to_json() if found else {"groups": []}


def _as_prompt(text: str, **options: Any) -> Prompt:
    if isinstance(text, Chat):
        return Prompt(text.request, text.system, text.examples, **text.steering, **options)
    return Prompt(text, **options)


def _programs(variants: Iterable[Generation]) -> list[str]:
    generations = list(variants)
    if programs := [generation.code for generation in generations if generation.code]:
        return programs
    kinds = {generation.kind for generation in generations}
    if kinds == {GenerationKind.DECLINED}:
        raise NotAnExplanationError("The response does not say what the function does.")
    why = ", ".join(sorted(kind.replace("_", " ") for kind in kinds))
    raise GenerationError(f"The model's replies held no usable code ({why}).")
