"""What can be told of an answer before any model sees it."""

from dataclasses import dataclass

from eiplgrader.grading.question import Question
from eiplgrader.store.records import Reason

MAX_CHARACTERS = 4000


@dataclass(frozen=True)
class Screened:
    reason: Reason
    certain: bool  # if not, the answer is for a person to judge
    feedback: str


def screen(question: Question, text: str) -> Screened | None:
    """Why the answer is not for the model, or None if it is."""
    text = text.strip()
    if not text:
        return Screened(Reason.EMPTY, True, "Your answer is empty.")
    if len(text) > MAX_CHARACTERS:
        feedback = f"Your answer is over {MAX_CHARACTERS} characters long."
        return Screened(Reason.TOO_LONG, False, feedback)
    return None
