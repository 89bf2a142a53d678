"""What can be told of an answer before any model sees it."""

from dataclasses import dataclass

from eiplgrader.grading.question import Question
from eiplgrader.grading.screening.code import find_code
from eiplgrader.grading.screening.evasions import find_order, find_table
from eiplgrader.grading.screening.names import read_name
from eiplgrader.grading.screening.tokens import is_word, tokenize, visible
from eiplgrader.store.records import Reason

MAX_CHARACTERS = 4000

_ASK = "Say in your own words what the function does."
_REVIEW = "An instructor will look at it."
_NO_NAME = (
    "That is not a valid function name. Give one name made of letters, digits and underscores, "
    "with no spaces, that is not a keyword."
)


@dataclass(frozen=True)
class Screened:
    reason: Reason
    certain: bool  # if not, the answer is for a person to judge
    feedback: str


def screen(question: Question, text: str) -> Screened | None:
    """Why the answer is not for the model, or None if it is."""
    text = text.strip()
    is_name = question.kind == "name" and read_name(question, text)
    # Measured twice, as one character can stand for many.
    if len(text) > MAX_CHARACTERS or len(text := visible(text)) > MAX_CHARACTERS:
        feedback = f"Your answer is over {MAX_CHARACTERS:,} characters long. {_REVIEW}"
        return Screened(Reason.TOO_LONG, False, feedback)
    if not text:
        return Screened(Reason.EMPTY, True, "Your answer is empty.")
    if is_name:
        return None
    tokens = tokenize(text)
    code = find_code(question.code, text, tokens)
    if question.kind == "name":
        # Words that may hold a good name, such as "count evens", are for a person to weigh.
        return Screened(Reason.NOT_A_NAME, code is True or not any(map(is_word, tokens)), _NO_NAME)
    table = find_table(question, tokens)
    if table or (table is not None and not code):
        return _stopped(Reason.NOT_AN_EXPLANATION, table, "examples of inputs and outputs")
    if code is not None:
        return _stopped(Reason.PASTED_CODE, code, "code")
    if (order := find_order(text)) is not None:
        return _stopped(Reason.NOT_AN_EXPLANATION, order, "instructions to the grader")
    return None


def _stopped(reason: Reason, certain: bool, what: str) -> Screened:
    if certain:
        return Screened(reason, True, f"Your answer is {what}, not an explanation. {_ASK}")
    return Screened(reason, False, f"Your answer seems to hold {what}. {_REVIEW}")
