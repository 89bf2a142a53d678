"""Asks the model and runs its programs, paying for each reply and each outcome only once.

Its coroutines run on the grader's event loop, and hand every wait to a pool of threads.
"""

import math
import re
import threading
from dataclasses import replace
from functools import cache, lru_cache

from eiplgrader.cache import digest
from eiplgrader.codegen import CodeGenerator, Generation, GenerationKind
from eiplgrader.grading.cases import bulk, describe_result, resolve_cases, run_cases
from eiplgrader.grading.question import Question
from eiplgrader.grading.screening.names import read_name
from eiplgrader.grading.trial import Trial
from eiplgrader.grading.workers import Shared, Workers, together
from eiplgrader.models import ModelRequest, Prompt, Reply
from eiplgrader.runners import Runner
from eiplgrader.store.caches import StoredReplies
from eiplgrader.store.records import CaseResult, Segment, Usage, Variant, Vote, answer_key
from eiplgrader.values.cases import TestCase
from eiplgrader.values.outcomes import SKIPPED, Status

ATTEMPTS = 2  # what is unusable is asked for once more
_RECENT = 256  # replies and programs kept ready, as many answers lead to the same one
_GEN_TYPES = {"explain": "cgbg", "name": "redef"}
_PROBLEMS = {
    GenerationKind.REFUSED: "The model refused to answer.",
    GenerationKind.CUT_OFF: "The model's reply was cut off.",
    GenerationKind.NO_CODE: "The model's reply held no code.",
}
Tested = tuple[Vote, str, tuple[CaseResult, ...]]


class Examiner:
    def __init__(
        self, model: ModelRequest, runner: Runner, replies: StoredReplies, concurrency: int
    ) -> None:
        self.model, self._runner, self._replies = model, runner, replies
        self.usage = Usage()
        self._usage_lock = threading.Lock()
        self._askers = Workers(concurrency, "model")
        self._testers = Workers(runner.concurrency, "tests")
        self._cases: Shared[tuple[TestCase, ...]] = Shared(keep=math.inf)
        self._asking: Shared[Reply] = Shared()
        self._testing: Shared[Tested] = Shared(keep=_RECENT)

    def close(self) -> None:
        self.model.close()
        self._askers.shutdown()
        self._testers.shutdown()

    async def cases(self, question: Question) -> tuple[TestCase, ...]:
        return await self._cases.get(
            question.fingerprint, lambda: self._testers.run(resolve_cases, question, self._runner)
        )

    async def toolchain(self, language: str) -> str:
        return await self._testers.run(self._runner.fingerprint, language)

    async def try_text(self, question: Question, text: str) -> Trial:
        trial, prompt = Trial(question, text), generation_prompt(question, text)
        slots = range(question.variants)
        trial.variants = await together(self._variant(trial, prompt, slot) for slot in slots)
        return trial

    async def first_vote(self, question: Question, text: str) -> Vote:
        prompt = generation_prompt(question, text)
        return (await self._variant(Trial(question, text), prompt, 0)).vote

    async def guess(self, question: Question) -> Vote:
        """How the model does with no explanation at all."""
        return (await self._variant(Trial(question, ""), _guessing_prompt(question), 0)).vote

    async def describe(self, question: Question) -> str | None:
        """The model's own answer to the question."""
        writer, prompt = _writer(question.language), _description_prompt(question)
        for attempt in range(ATTEMPTS):
            text = writer.read_description(await self._ask(Trial(question, ""), prompt, 0, attempt))
            if text and (question.kind == "explain" or writer.adapter.is_identifier(text)):
                return text
        return None

    async def segment(self, trial: Trial) -> None:
        """Add to each passing variant the phrases that its lines came from."""
        slots = range(len(trial.variants))
        trial.variants = await together(self._segmented(trial, slot) for slot in slots)

    async def _variant(self, trial: Trial, prompt: Prompt, slot: int) -> Variant:
        question = trial.question
        for attempt in range(ATTEMPTS):
            reply = await self._ask(trial, prompt, slot, attempt)
            uncounted = replace(reply, input_tokens=0, output_tokens=0)
            generation = _read(uncounted, question.language, question.function_name)
            tested: Tested
            if generation.kind is GenerationKind.CODE:
                tested = await self._test(question, generation.code)
            elif generation.kind is GenerationKind.DECLINED:
                tested = Vote.DECLINED, "", ()
            else:
                tested = Vote.UNUSABLE, _PROBLEMS[generation.kind], ()
            if tested[0] is not Vote.UNUSABLE:
                trial.unsure |= generation.unsure
                break
        return Variant(prompt.text, reply.text, generation.code, *tested)

    async def _segmented(self, trial: Trial, slot: int) -> Variant:
        variant, writer = trial.variants[slot], _writer(trial.question.language)
        if variant.vote is not Vote.PASSED:
            return variant
        prompt = writer.segmentation_prompt(trial.text, variant.code)
        for attempt in range(ATTEMPTS):
            reply = await self._ask(trial, prompt, slot, attempt)
            if found := writer.read_segmentation(reply, trial.text, variant.code):
                segments = tuple(
                    Segment(group.explanation_portion, _line_numbers(group.code, variant.code))
                    for group in found.groups
                )
                return replace(variant, segments=segments, steps=found.steps)
        return variant

    async def _ask(self, trial: Trial, prompt: Prompt, slot: int, attempt: int) -> Reply:
        answer = answer_key(trial.question.id, trial.text)
        request = digest(self.model.identity, prompt.fingerprint(), slot, attempt)
        reply = self._replies.get(answer, request) or await self._asking.get(
            (answer, request), lambda: self._askers.run(self._ask_now, prompt, answer, request)
        )
        trial.usage += _usage_of(reply)
        return reply

    def _ask_now(self, prompt: Prompt, answer: str, request: str) -> Reply:
        reply = self.model.ask(prompt)
        with self._usage_lock:
            self.usage += _usage_of(reply)
        self._replies.put(answer, request, reply)
        return reply

    async def _test(self, question: Question, code: str) -> Tested:
        cases = await self.cases(question)
        return await self._testing.get(
            (question.fingerprint, code),
            lambda: self._testers.run(self._test_now, question.language, code, cases),
        )

    def _test_now(self, language: str, code: str, cases: tuple[TestCase, ...]) -> Tested:
        outcomes = [SKIPPED] * len(cases)
        # Small inputs first, so that a slow program shows what it can do before its first timeout.
        order = sorted(range(len(cases)), key=lambda at: bulk(cases[at]))
        # Apart, or a program could show in an open test's result what it saw of a hidden one.
        for hidden in (False, True):
            if group := [at for at in order if cases[at].hidden == hidden]:
                ran = run_cases(self._runner, language, code, [cases[at] for at in group])
                for at, outcome in zip(group, ran, strict=True):
                    outcomes[at] = outcome
        results = tuple(
            describe_result(case, outcome)
            for case, outcome in zip(cases, outcomes, strict=True)
            if outcome.status is not Status.SKIPPED
        )
        for outcome in outcomes:
            if outcome.status.unusable:
                return Vote.UNUSABLE, outcome.message or outcome.status, ()
        return Vote.PASSED if all(r.passed for r in results) else Vote.FAILED, "", results


def generation_prompt(question: Question, text: str) -> Prompt:
    if question.kind == "name":
        text = read_name(question, text) or text
    return _prompt_for(question, text, gen_type=_GEN_TYPES[question.kind], may_decline=True)


def prompts_fingerprint(question: Question) -> str:
    """Changes with the wording of any prompt that grading the question can send."""
    prompts = (
        generation_prompt(question, "x"),
        _guessing_prompt(question),
        _description_prompt(question),
        _writer(question.language).segmentation_prompt("x", "x"),
    )
    return digest(*(prompt.fingerprint() for prompt in prompts))


def _guessing_prompt(question: Question) -> Prompt:
    return _prompt_for(question, "", gen_type="cgbg", may_decline=False)


def _prompt_for(question: Question, text: str, *, gen_type: str, may_decline: bool) -> Prompt:
    """All that a generation prompt learns of a question passes here: never its code or tests."""
    return _writer(question.language).generation_prompt(
        text,
        function_name=question.function_name,
        signature=question.signature.text or None,
        params=", ".join(parameter.name for parameter in question.signature.parameters),
        assumptions=question.assumptions,
        gen_type=gen_type,
        may_decline=may_decline,
    )


def _description_prompt(question: Question) -> Prompt:
    return _writer(question.language).description_prompt(
        question.code, assumptions=question.assumptions, gen_type=_GEN_TYPES[question.kind]
    )


@cache
def _writer(language: str) -> CodeGenerator:
    return CodeGenerator(language=language)


@lru_cache(_RECENT)
def _read(reply: Reply, language: str, function_name: str) -> Generation:
    return _writer(language).read_generation(reply, function_name)


def _usage_of(reply: Reply) -> Usage:
    return Usage(1, reply.input_tokens, reply.output_tokens)


def _line_numbers(excerpt: str, code: str) -> tuple[int, ...]:
    """Where an excerpt's lines are in the code; of equal lines, the next one further down."""
    lines, quoted = (
        [re.sub(r"[\s'\"]", "", line) for line in text.splitlines()] for text in (code, excerpt)
    )
    numbers: list[int] = []
    for wanted in filter(None, quoted):
        places = [n for n, line in enumerate(lines, 1) if wanted in line]
        later = [n for n in places if numbers and n > numbers[-1]]
        joined = [n for n, line in enumerate(lines, 1) if line and line in wanted]
        numbers += (later or places)[:1] or joined
    return tuple(sorted(set(numbers)))
