"""How far a model's verdicts on one question can be trusted, judged by the question's samples."""

import re
from dataclasses import dataclass, replace
from typing import Literal

from eiplgrader.grading.examiner import Examiner
from eiplgrader.grading.question import Question
from eiplgrader.grading.screening import screen
from eiplgrader.grading.trial import Trial
from eiplgrader.grading.workers import together
from eiplgrader.store.records import Vote

WEAK_MODEL_SAMPLES = 3
_SHORTEST_SENTENCE = 20  # in bytes; "idk" is in no sample, yet is no other language
_LEAST_FAMILIAR_SHARE = 0.2
SampleKind = Literal["correct", "incorrect", "line_by_line"]


@dataclass(frozen=True)
class SampleResult:
    """`right` and `level_right` are None when the sample shows nothing either way."""

    kind: SampleKind
    text: str
    vote: Vote | None
    right: bool | None
    level_right: bool | None = None
    described: bool = False  # the model's own description, in place of a correct sample


@dataclass(frozen=True)
class Qualification:
    """Each doubt is a sentence for staff, and is empty when there is none."""

    samples: tuple[SampleResult, ...] = ()
    doubt_of_passes: str = ""
    doubt_of_failures: str = ""
    doubt_of_level: str = ""
    gives_away: bool = False
    known_words: frozenset[str] | None = None  # those on which a weak model has proved itself

    def doubt_of_failing(self, text: str) -> str:
        """A weak model that reads the samples' human language may not read another."""
        if self.doubt_of_failures or self.known_words is None:
            return self.doubt_of_failures
        words = _words(text)
        familiar = len(words & self.known_words) >= _LEAST_FAMILIAR_SHARE * len(words)
        return "" if familiar or len(text.encode()) < _SHORTEST_SENTENCE else _UNFAMILIAR

    @property
    def trust_passes(self) -> bool:
        return not self.doubt_of_passes

    @property
    def trust_level(self) -> bool:
        return not self.doubt_of_level

    @property
    def misses_retellings(self) -> bool:
        return any(s.kind == "line_by_line" and s.level_right is False for s in self.samples)

    @property
    def notes(self) -> tuple[str, ...]:
        level = "Long answers" if self.misses_retellings else "Answers that seem line by line"
        doubts = {
            "Passes": self.doubt_of_passes,
            "Failures": self.doubt_of_failures,
            level: self.doubt_of_level,
        }
        return tuple(f"{what} go to review. {why}" for what, why in doubts.items() if why)


async def qualify(examiner: Examiner, question: Question) -> Qualification:
    await examiner.cases(question)
    samples = question.samples
    # Screening settles its own cases before the model sees them, so they say nothing of it.
    incorrect = [text for text in samples.incorrect if not screen(question, text)]
    work = [_grade_sample(examiner, question, "correct", text) for text in samples.correct]
    work = work or [_grade_description(examiner, question)]
    work += [_grade_sample(examiner, question, "incorrect", text) for text in incorrect]
    if question.judges_level:
        work += [_grade_sample(examiner, question, "line_by_line", t) for t in samples.line_by_line]
    *results, guess = await together([*work, _guess(examiner, question)])

    weak, in_prose = examiner.model.weak, question.kind == "explain"
    gives_away = guess.right is False
    return Qualification(
        samples=tuple(results),
        doubt_of_passes=_GIVES_AWAY if gives_away else _doubt(results, "incorrect", weak),
        doubt_of_failures=_doubt(results, "correct", weak),
        doubt_of_level=_doubt_of_level(results, weak) if question.judges_level else "",
        gives_away=gives_away,
        known_words=_words(*(r.text for r in results)) if weak and in_prose else None,
    )


_GIVES_AWAY = (
    "The model passed the tests with no explanation at all, so the signature or the assumptions "
    "give the answer away. Use neutral names, or add tests."
)
_UNFAMILIAR = (
    "The answer has few of the samples' words, so it may be in a language that this model does "
    "not read."
)


def _words(*texts: str) -> frozenset[str]:
    return frozenset(re.findall(r"\w{2,}", " ".join(texts).casefold()))


async def _guess(examiner: Examiner, question: Question) -> SampleResult:
    vote = await examiner.guess(question)
    return SampleResult("incorrect", "", vote, right=vote is not Vote.PASSED)


async def _grade_description(examiner: Examiner, question: Question) -> SampleResult:
    text = await examiner.describe(question)
    if text is None:
        return SampleResult("correct", "", Vote.UNUSABLE, right=None, described=True)
    return replace(await _grade_sample(examiner, question, "correct", text), described=True)


async def _grade_sample(
    examiner: Examiner, question: Question, kind: SampleKind, text: str
) -> SampleResult:
    trial = await examiner.try_text(question, text)
    passed, failed = trial.count(Vote.PASSED), trial.count(Vote.FAILED, Vote.DECLINED)
    right: bool | None
    if kind == "incorrect":
        settled = trial.vote in (Vote.FAILED, Vote.DECLINED)
        right = False if passed > failed else settled or None
        return SampleResult(kind, text, trial.vote, right)
    right = False if failed > passed else trial.vote is Vote.PASSED or None
    if question.judges_level and question.samples.line_by_line:
        await examiner.segment(trial)
    return SampleResult(kind, text, trial.vote, right, _level_right(trial, kind))


def _level_right(trial: Trial, kind: SampleKind) -> bool | None:
    if not trial.retellings:
        return None
    if kind == "correct":
        return not any(trial.retellings)
    return trial.agreed_retelling or (None if any(trial.retellings) else False)


def _doubt(results: list[SampleResult], kind: SampleKind, weak: bool) -> str:
    samples = [result for result in results if result.kind == kind]
    right = sum(sample.right is True for sample in samples)
    if any(sample.described for sample in samples) and not right:
        return (
            "With no correct sample, the model graded its own description of the code, and did "
            "not pass it. Add correct samples, or use a stronger model."
        )
    for sample in samples:
        if sample.right is False:
            did, mend = ("failed", "") if kind == "correct" else ("passed", "Add tests. ")
            return (
                f'The model {did} the {kind} sample "{sample.text}". '
                f"{mend}Use a stronger model if the sample is sound."
            )
    needed = WEAK_MODEL_SAMPLES if weak else int(kind == "correct")
    if right >= needed:
        return ""
    return (
        f"This model must grade {needed} {kind} sample{'s' * (needed > 1)} rightly, and it has "
        f"graded {right}. Add {kind} samples, or use a stronger model."
    )


def _doubt_of_level(results: list[SampleResult], weak: bool) -> str:
    if not any(result.kind == "line_by_line" for result in results):
        return "Add samples.line_by_line, so that the model can show that it tells them apart."
    for sample in results:
        if sample.level_right is False:
            return (
                f'The model misjudged the level of the {sample.kind} sample "{sample.text}". '
                "Use a stronger model, or change max_segments."
            )
    right = [result.kind for result in results if result.level_right]
    if "line_by_line" in right and right.count("correct") >= (WEAK_MODEL_SAMPLES if weak else 1):
        return ""
    return (
        "The model settled the level of too few samples. Add correct and line_by_line samples, "
        "or use a stronger model."
    )
