"""Answers that try for the mark without explaining: tables of examples, and orders."""

from collections import Counter
from collections.abc import Sequence

from eiplgrader.grading.question import Question
from eiplgrader.grading.screening.tokens import is_literal, is_word, substance, tokenize
from eiplgrader.grading.screening.words import FILLER, ORDER, ROW_WORDS, VALUE_WORDS

_ARROWS = frozenset({"->", "=>"})
_YIELDS = _ARROWS | {"|", "returns", "return", "gives", "output", "outputs", "becomes", "yields"}
# These state a rule, which no row of a table does.
_OPERATORS = frozenset({"<", ">", "<=", ">=", "!=", "%", "*", "/", "+", "+=", "//"})
_FRAME = FILLER | ROW_WORDS | VALUE_WORDS


def find_table(question: Question, tokens: Sequence[str]) -> bool | None:
    """True if the answer is only inputs and outputs, False if it may be, and None if it is not."""
    lowered = [token.lower() for token in tokens]
    counts = Counter(lowered)
    values = sum(n for token, n in counts.items() if is_literal(token) or token in VALUE_WORDS)
    arrows = sum(counts[arrow] for arrow in _ARROWS)
    if (values < 3 and arrows < 2) or not _OPERATORS.isdisjoint(counts):
        return None
    name = question.function_name.lower()
    known = {name, "f", *(parameter.name.lower() for parameter in question.signature.parameters)}
    words = [token for token in counts if is_word(token) and token not in _FRAME | known]
    rows = max(counts[name], counts["f"], *(counts[token] for token in _YIELDS))
    if not words:
        if rows >= 2:
            # Rows of plain values may be the whole rule, as in "true -> 'on', false -> 'off'".
            code = question.code.lower()
            made_up = any(token[0] in "'\"" and token[1:-1] not in code for token in counts)
            return bool(made_up or counts["["] or counts[name] or counts["f"]) and not counts["if"]
        # So may one row, as in "returns true if a is 1 and b is 2".
        return False if counts["["] or counts["\n"] or arrows else None
    # Words that recur in each row frame it in another language, and those at an arrow are values.
    at_arrows = {
        lowered[at + step]
        for at, token in enumerate(lowered[1:-1], 1)
        if token in _ARROWS
        for step in (-1, 1)
    }
    others = [word for word in words if word not in at_arrows]
    only_frames = substance(others) <= 2 and all(counts[word] >= 3 for word in others)
    return False if only_frames and (rows >= 2 or values >= 6) else None


def find_order(text: str) -> bool | None:
    """True if the answer is only orders to the grader, False if it has one, and None if not."""
    rest, orders = ORDER.subn(" ", " ".join(text.lower().split()))
    if not orders:
        return None
    return all(token in FILLER or token in ("and", ",", "!", ":") for token in tokenize(rest))
