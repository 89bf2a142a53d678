"""Answers to a naming question."""

import re

from eiplgrader.grading.question import Question
from eiplgrader.grading.screening.tokens import visible
from eiplgrader.languages import language_registry

_LONGEST = 200
_WRAPPED = re.compile(r"""[`"'*]*([\w$]+)(?: ?\([^()]*\))?[`"'*]*[.;:]?""")


def read_name(question: Question, text: str) -> str | None:
    """The identifier, without any quotes, emphasis or parameters around it."""
    if len(text) > _LONGEST:
        return None
    name = visible(text)
    if wrapped := _WRAPPED.fullmatch(name):
        name = wrapped[1]
    return name if language_registry.get_adapter(question.language).is_identifier(name) else None
