"""How well verdicts agree with labels."""

import random
import statistics
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from concurrent.futures import Future
from dataclasses import dataclass

from eiplgrader.grading.grader import Grader
from eiplgrader.grading.question import Question
from eiplgrader.grading.workers import is_fatal
from eiplgrader.store.records import Grade, Reason, Verdict, Vote

# Each pair is a way to write correct and incorrect.
_SPELLINGS = (
    ("correct", "incorrect"),
    ("right", "wrong"),
    ("pass", "fail"),
    ("passed", "failed"),
    ("true", "false"),
    ("t", "f"),
    ("yes", "no"),
    ("y", "n"),
    ("1", "0"),
    ("1.0", "0.0"),
    ("1.00", "0.00"),
    ("1,0", "0,0"),
    ("ok", "not correct"),
    ("✓", "✗"),
    ("✔", "✘"),
    ("✅", "❌"),
)
_LABELS = {right: Verdict.CORRECT for right, _ in _SPELLINGS} | {
    wrong: Verdict.INCORRECT for _, wrong in _SPELLINGS
}
_FINAL = (Verdict.CORRECT, Verdict.INCORRECT)
_DRAWS = 4000
_NOT_FOR_A_MODEL = (Reason.EMPTY, Reason.TOO_LONG, Reason.NOT_A_NAME)


@dataclass(frozen=True)
class Agreement:
    """A share is None when there is nothing to take it of."""

    answers: int
    final: int  # those graded correct or incorrect
    agreement: float | None  # of the final verdicts, as is kappa
    kappa: float | None
    kappa_interval: tuple[float, float] | None  # 95%
    wrong_passes: int
    wrong_pass_share: float | None  # of the answers labelled incorrect
    wrong_fails: int
    wrong_fail_share: float | None  # of the answers labelled correct
    review: int
    review_share: float | None
    errors: int  # left out of every share


def read_label(text: str) -> Verdict | None:
    return _LABELS.get(" ".join(text.casefold().split()).strip("'\"").rstrip(".!\ufe0f"))


def disagree(label: Verdict, verdict: Verdict) -> bool:
    return verdict in _FINAL and verdict is not label


def measure(pairs: Iterable[tuple[Verdict, Verdict]]) -> Agreement:
    """From each answer's label and verdict."""
    counts = Counter(pairs)
    table = [counts[label, verdict] for label in _FINAL for verdict in _FINAL]
    right_passes, wrong_fails, wrong_passes, right_fails = table
    right_held, wrong_held = (counts[label, Verdict.REVIEW] for label in _FINAL)
    final, review = sum(table), right_held + wrong_held
    kappa = _kappa(table)
    return Agreement(
        answers=counts.total(),
        final=final,
        agreement=_share(right_passes + right_fails, final),
        kappa=kappa,
        kappa_interval=None if kappa is None else _interval(table, kappa),
        wrong_passes=wrong_passes,
        wrong_pass_share=_share(wrong_passes, wrong_passes + right_fails + wrong_held),
        wrong_fails=wrong_fails,
        wrong_fail_share=_share(wrong_fails, wrong_fails + right_passes + right_held),
        review=review,
        review_share=_share(review, final + review),
        errors=counts.total() - final - review,
    )


def one_sample_verdicts(
    grader: Grader, questions: Mapping[str, Question], grades: Iterable[Grade]
) -> list[Verdict]:
    """What the plain method makes of answers: one program each, with no screening or review."""
    votes: list[Future[Vote] | Vote | None] = []
    for grade in grades:
        found, response = grade.assessment, grade.response
        if found.verdict is Verdict.ERROR:
            votes.append(None)
        elif found.evidence.variants:
            votes.append(found.evidence.variants[0].vote)
        elif found.reason in _NOT_FOR_A_MODEL:
            votes.append(Vote.FAILED)
        else:
            votes.append(grader.first_vote(questions[response.question], response.text))
    return list(map(_verdict_of, votes))


def _verdict_of(vote: Future[Vote] | Vote | None) -> Verdict:
    if isinstance(vote, Future):
        if (error := vote.exception()) and is_fatal(error):
            raise error
        vote = None if error else vote.result()
    if vote is None:
        return Verdict.ERROR
    return Verdict.CORRECT if vote is Vote.PASSED else Verdict.INCORRECT


def _share(part: int, whole: int) -> float | None:
    return part / whole if whole else None


def _kappa(table: Sequence[float]) -> float | None:
    """Cohen's, of a two-by-two table in rows. None when both sides only ever say the same."""
    a, b, c, d = table
    spread = (a + b) * (b + d) + (a + c) * (c + d)
    return 2 * (a * d - b * c) / spread if spread else None


def _interval(table: Sequence[int], kappa: float) -> tuple[float, float]:
    """Jeffreys': the usual formula and the bootstrap both claim certainty when a cell is empty."""
    chance = random.Random(0)
    draws = ([chance.gammavariate(count + 0.5, 1) for count in table] for _ in range(_DRAWS))
    low, *_, high = statistics.quantiles((_kappa(draw) or 0 for draw in draws), n=40)
    return min(low, kappa), max(high, kappa)
