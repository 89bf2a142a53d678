"""Decide which of a table's columns belongs to which question."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence

from eiplgrader.errors import InvalidValueError
from eiplgrader.formats.layouts import Slot
from eiplgrader.formats.tables import fold, quoted


class MatchError(InvalidValueError):
    """The instructor has to say which column is meant."""


def read_choices(options: Sequence[str], titles: Mapping[str, str]) -> dict[str, str]:
    """`--column` values, as each question's id and the column wanted for it."""
    choices = {}
    for option in options:
        label, equals, wanted = option.partition("=")
        if equals and (question := named_question(label, titles)):
            choices[question] = wanted.strip()
        elif len(titles) == 1:
            choices[next(iter(titles))] = option.strip()
        else:
            raise MatchError(
                f"--column takes QUESTION=HEADING, and {label!r} is none of {quoted(list(titles))}"
            )
    return choices


def named_question(label: str, titles: Mapping[str, str]) -> str | None:
    """The question whose id or title this is, in any letter case or spacing."""
    if label in titles:
        return label
    wanted = _name(label)
    found = [question for question in titles if _name(question) == wanted] or [
        question for question, title in titles.items() if _name(title) == wanted
    ]
    if len(found) > 1:
        raise MatchError(f"{label!r} could be any of the questions {quoted(found)}")
    return found[0] if found else None


def match_labels(
    slots: Collection[Slot], titles: Mapping[str, str], choices: Mapping[str, str]
) -> dict[Slot, str]:
    """For a table that names each row's question."""
    matches = _chosen(slots, choices)
    for slot in slots:
        if not slot.text and len(titles) > 1:
            raise MatchError("there are several questions, so add a 'question' column")
        question = named_question(slot.text, titles) if slot.text else next(iter(titles))
        if question:
            matches.setdefault(slot, question)
    return matches


def match_texts(
    slots: Collection[Slot], titles: Mapping[str, str], choices: Mapping[str, str]
) -> dict[Slot, str]:
    """For an export that gives each question's text, which holds its id or title."""
    matches = _chosen(slots, choices)
    names = {question: (_words(question), _words(title)) for question, title in titles.items()}
    candidates = defaultdict(list)
    for slot in slots:
        if slot in matches:
            continue
        found = [question for question in _mentioned(slot.text, names) if question not in choices]
        if len(found) > 1:
            raise MatchError(
                f"{_listed([slot])} could belong to any of the questions {quoted(found)}; "
                "give each its own with --column QUESTION=HEADING"
            )
        if found:
            candidates[found[0]].append(slot)
    for question, its_slots in candidates.items():
        matches |= dict.fromkeys(_one_question(question, its_slots), question)
    if not matches:
        raise MatchError(
            f"no question text holds the id or title of {quoted(list(titles))}; choose among "
            f"{_listed(slots)} with --column QUESTION=HEADING"
        )
    return matches


def _chosen(slots: Collection[Slot], choices: Mapping[str, str]) -> dict[Slot, str]:
    matches: dict[Slot, str] = {}
    for question, wanted in choices.items():
        if wanted.startswith("#"):
            found = [slot for slot in slots if f"#{slot.column + 1}" == wanted]
        else:
            found = [slot for slot in slots if _name(slot.heading) == _name(wanted)]
        if not found:
            words = _words(wanted)
            holding = [slot for slot in slots if words.search(f"{slot.heading}\n{slot.text}")]
            found = _one_question(question, holding)
        if not found:
            raise MatchError(f"--column {wanted!r} is none of {_listed(slots)}")
        if taken := [slot for slot in found if slot in matches]:
            raise MatchError(f"--column gives {_listed(taken)} to two questions")
        matches |= dict.fromkeys(found, question)
    return matches


def _one_question(question: str, slots: list[Slot]) -> list[Slot]:
    if len({fold(slot.text) for slot in slots}) > 1:
        raise ambiguous(question, slots)
    return slots


def ambiguous(question: str, slots: Collection[Slot]) -> MatchError:
    return MatchError(
        f"the question {question!r} could be any of {_listed(slots)}; choose one with "
        f"--column '{question}=HEADING' or --column '{question}=#NUMBER'"
    )


def _mentioned(text: str, names: Mapping[str, Sequence[re.Pattern[str]]]) -> list[str]:
    """A name inside a longer one is no mention: "Sum evens" is not about "Sum"."""
    text = unicodedata.normalize("NFKC", text)
    spans = [
        (question, *match.span())
        for question, patterns in names.items()
        for pattern in patterns
        for match in pattern.finditer(text)
    ]
    whole = (
        question
        for question, start, end in spans
        if not any(a <= start and end <= b and b - a > end - start for _, a, b in spans)
    )
    return list(dict.fromkeys(whole))


def _words(name: str) -> re.Pattern[str]:
    """Matches the name as whole words, so that `q1` is in neither `q10` nor `q1.2`."""
    words = re.findall(r"[^\W_]+[+#]*", unicodedata.normalize("NFKC", name))
    body = r"[\W_]+".join(map(re.escape, words)) or "(?!)"
    return re.compile(rf"(?<!\w){body}(?!\w|[+#]|[.-]\d)", re.IGNORECASE)


def _name(label: str) -> str:
    """Like `fold`, but `q1.1` stays apart from `q11`."""
    return ".".join(map(fold, re.split(r"(?<=\d)[\W_]+(?=\d)", label)))


def _listed(slots: Collection[Slot]) -> str:
    shown = [
        f"#{slot.column + 1} {slot.heading}"
        + ("" if slot.text in slot.heading else f": {slot.text}")
        for slot in slots
    ]
    return quoted(shown)
