"""From what was found about an answer to its verdict and its feedback."""

import re
from collections import Counter

from eiplgrader.errors import GenerationError
from eiplgrader.grading.qualification import Qualification
from eiplgrader.grading.question import Question
from eiplgrader.grading.screening import screen
from eiplgrader.grading.trial import Trial
from eiplgrader.store.records import Assessment, CaseResult, Evidence, Reason, Verdict, Vote

IN_REVIEW = "An instructor will look at this answer."
_NOT_GRADED = "This answer could not be graded just now, through no fault of yours."
_ASK_FOR_PURPOSE = (
    "Your answer retells the code step by step. Say what the function is for: what does its "
    "result tell you about its input?"
)
_NOT_EXPLAINED = {
    "explain": "Your answer does not say what the function does. Describe what it gives for its "
    "input, so that someone who has not seen it could write it.",
    "name": "That name does not say what the function does. Choose one that tells its purpose.",
}
_CLAUSE_BREAK = re.compile(r"[.,;:\n。、，；،؛।]|\b(?:then|and)\b", re.IGNORECASE)
_BYTES_A_STEP = 30


def assess_without_model(question: Question, text: str) -> Assessment | None:
    screened = screen(question, text)
    if screened is None:
        return None
    verdict = Verdict.INCORRECT if screened.certain else Verdict.REVIEW
    return Assessment(verdict, screened.reason, screened.feedback)


def assess_fault(error: Exception) -> Assessment:
    reason = Reason.MODEL_ERROR if isinstance(error, GenerationError) else Reason.GRADER_ERROR
    return Assessment(Verdict.ERROR, reason, _NOT_GRADED, str(error) or repr(error))


def needs_segmentation(trial: Trial, qualification: Qualification) -> bool:
    """Whether the level of the answer can still change its verdict."""
    trusted = qualification.trust_passes or qualification.trust_level
    return trial.question.judges_level and trial.vote is Vote.PASSED and trusted


def assess(trial: Trial, qualification: Qualification, model: str) -> Assessment:
    verdict, reason, note = _decide(trial, qualification)
    shown, difference = _illustration(trial) if reason is Reason.FAILED_TESTS else (None, None)
    if shown is None:
        coded = (i for i, v in enumerate(trial.variants) if v.vote in (Vote.PASSED, Vote.FAILED))
        shown = next(coded, None) if reason is not Reason.NOT_AN_EXPLANATION else None
    evidence = Evidence(model, tuple(trial.variants), difference, shown, trial.usage)
    feedback = IN_REVIEW if verdict is Verdict.REVIEW else _feedback(trial, reason, difference)
    return Assessment(verdict, reason, feedback, note, evidence)


def _decide(trial: Trial, qualification: Qualification) -> tuple[Verdict, Reason, str]:
    vote = trial.vote
    if vote is None or vote is Vote.UNUSABLE:
        votes = Counter(variant.vote for variant in trial.variants)
        tally = ", ".join(f"{count} {name}" for name, count in votes.items())
        reason = Reason.VARIANTS_DISAGREE if vote is None else Reason.NO_USABLE_CODE
        return Verdict.REVIEW, reason, f"Variants: {tally}."
    if trial.unsure and vote is not Vote.FAILED:
        return Verdict.REVIEW, Reason.NOT_AN_EXPLANATION, "The model doubted that this explains."
    if vote is Vote.PASSED:
        return _decide_pass(trial, qualification)
    if trial.may_be_inefficient:
        note = "The code was right wherever it had enough time and memory, so it may be only slow."
        return Verdict.REVIEW, Reason.OVER_LIMIT, note
    if doubt := qualification.doubt_of_failing(trial.text):
        return Verdict.REVIEW, Reason.MODEL_UNQUALIFIED, f"The variants {vote}. {doubt}"
    reason = Reason.FAILED_TESTS if vote is Vote.FAILED else Reason.NOT_AN_EXPLANATION
    return Verdict.INCORRECT, reason, ""


def _decide_pass(trial: Trial, qualification: Qualification) -> tuple[Verdict, Reason, str]:
    if trial.agreed_retelling and qualification.trust_level and not _too_brief_to_retell(trial):
        return Verdict.INCORRECT, Reason.LINE_BY_LINE, ""
    if not qualification.trust_passes:
        note = f"The variants passed. {qualification.doubt_of_passes}"
        return Verdict.REVIEW, Reason.MODEL_UNQUALIFIED, note
    if trial.question.judges_level and (doubt := _doubt_of_level(trial, qualification)):
        return Verdict.REVIEW, Reason.LINE_BY_LINE, f"The variants passed. {doubt}".strip()
    return Verdict.CORRECT, Reason.PASSED, ""


def _doubt_of_level(trial: Trial, qualification: Qualification) -> str:
    if any(trial.retellings):
        share = f"{sum(trial.retellings)} of {trial.count(Vote.PASSED)}"
        return f"{share} found it line by line. {qualification.doubt_of_level}"
    if _too_brief_to_retell(trial):
        return ""
    if len(trial.retellings) < trial.quorum:
        return "The model could not segment the answer, so its level is unknown."
    return qualification.doubt_of_level if qualification.misses_retellings else ""


def _too_brief_to_retell(trial: Trial) -> bool:
    """Length is in bytes, which evens out scripts that say more with each character."""
    allowed = trial.question.max_segments
    clauses = [clause for clause in _CLAUSE_BREAK.split(trial.text) if clause.strip()]
    return len(clauses) <= allowed and len(trial.text.encode()) <= _BYTES_A_STEP * (allowed + 1)


def _illustration(trial: Trial) -> tuple[int | None, CaseResult | None]:
    """The open test that most variants fail, as that is least likely to be one's own quirk."""
    failures = [
        (number, test)
        for number, variant in enumerate(trial.variants)
        for test in variant.tests
        if not test.passed and not test.hidden
    ]
    failed_by = Counter(test.call for _, test in failures)
    return min(
        failures,
        key=lambda failure: (-failed_by[failure[1].call], bool(failure[1].error)),
        default=(None, None),
    )


def _feedback(trial: Trial, reason: Reason, difference: CaseResult | None) -> str:
    if reason is Reason.LINE_BY_LINE:
        return _ASK_FOR_PURPOSE
    if reason is Reason.NOT_AN_EXPLANATION:
        return _NOT_EXPLAINED[trial.question.kind]
    if reason is Reason.PASSED:
        return "Correct: code written from your answer behaves like the function."
    differs = "Code written from your answer does not behave like the function"
    if difference is None:
        return f"{differs} on a hidden test."
    yours = f"stops ({difference.error})" if difference.error else f"gives {difference.actual}"
    wanted = f"For {difference.call}, the function gives {difference.expected}"
    return f"{differs}. {wanted}, but yours {yours}."
