"""Prompts that ask for code from a student's words, and for words from a question's code."""

from collections.abc import Iterable
from functools import cache, partial
from typing import TYPE_CHECKING, Any

from eiplgrader.errors import InvalidValueError
from eiplgrader.languages.prompting.chat import Chat, read_examples, render

if TYPE_CHECKING:
    from eiplgrader.languages import LanguageConfig

DECLINE = "NOT_AN_EXPLANATION"
FENCE = "```"
SUBJECTS = {"cgbg": "explanation", "redef": "name"}


def build_prompt(
    config: "LanguageConfig",
    student_response: str,
    function_name: str,
    gen_type: str,
    *,
    signature: str | None = None,
    params: str | Iterable[str] | None = None,
    assumptions: str | None = None,
    may_decline: bool = True,
    **unused: Any,
) -> str:
    """Ask for the function that the words describe, or with "redef" that the name suggests."""
    subject = subject_of(gen_type)
    system = render(
        "generation_system",
        language=config.display_name,
        notes=config.prompt_notes,
        subject=subject,
        decline=DECLINE if may_decline else None,
    )
    request = partial(
        render,
        "generation_request",
        subject=subject,
        function_name=function_name,
        signature=signature,
        params=params if params is None or isinstance(params, str) else ", ".join(params),
        assumptions=assumptions,
    )
    return Chat.of(
        system,
        _examples(config.name, subject, may_decline),
        request(words=student_response),
        opening=f"{FENCE}{config.name}\n{(signature or '').strip()}",
        stop_after=f"\n{FENCE}",
        instead=DECLINE if may_decline else "",
        borderline=request(words=read_examples("generation")["borderline"][subject])
        if may_decline
        else "",
    )


def build_description_prompt(
    config: "LanguageConfig", code: str, gen_type: str, assumptions: str
) -> Chat:
    """Ask for a correct answer to a question: an explanation of its code, or a name for it."""
    subject = subject_of(gen_type)
    examples = [
        (render("description_request", code=shown, assumptions=""), example[subject])
        for example in read_examples("generation")["examples"]
        if (shown := example.get("code", {}).get(config.name)) and subject in example
    ]
    return Chat.of(
        render("description_system", language=config.display_name, subject=subject),
        examples,
        render("description_request", code=code, assumptions=assumptions),
    )


def subject_of(gen_type: str) -> str:
    if gen_type not in SUBJECTS:
        raise InvalidValueError(f"Invalid gen_type: {gen_type!r}. Use 'cgbg' or 'redef'.")
    return SUBJECTS[gen_type]


@cache
def _examples(language: str, subject: str, may_decline: bool) -> tuple[tuple[str, str], ...]:
    turns: list[tuple[str, str]] = []
    signature = None
    for example in read_examples("generation")["examples"]:
        code = example.get("code", {}).get(language)
        if code:
            signature = code.splitlines()[0].removesuffix(" {")
        # An example of declining borrows the signature of the one before it.
        declines = may_decline and signature and "code" not in example
        # More declining than writing would teach a small model to decline.
        declines = declines and 2 * sum(reply == DECLINE for _, reply in turns) <= len(turns)
        if subject in example and (code or declines):
            request = render(
                "generation_request",
                subject=subject,
                words=example[subject],
                signature=signature,
                assumptions="",
            )
            turns.append((request, f"{FENCE}{language}\n{code}{FENCE}" if code else DECLINE))
    return tuple(turns)
