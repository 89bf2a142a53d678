"""Tests that a question could have: allowed by `requires`, and handled soundly by its code."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import islice

from eiplgrader.errors import InputError, InvalidValueError
from eiplgrader.grading.cases import bulk, complete_case, run_cases
from eiplgrader.grading.checks.inputs import Inputs
from eiplgrader.grading.checks.lengths import Lengths
from eiplgrader.grading.question import Question
from eiplgrader.languages import language_registry
from eiplgrader.runners import Runner
from eiplgrader.values.cases import TestCase
from eiplgrader.values.data import Value
from eiplgrader.values.judge import judge
from eiplgrader.values.outcomes import Outcome, Status

MOST_CANDIDATES = 500
_MOST_PROPOSED = 1500
_MOST_TIMEOUTS = 20
_EXPECTATIONS = ("expected", "expected_argument", "hidden")


class Candidates:
    def __init__(self, question: Question, cases: Sequence[TestCase], runner: Runner) -> None:
        self._question, self._cases, self._runner = question, cases, runner
        self._adapter = language_registry.get_adapter(question.language)
        self._lengths = Lengths(question.language, [case.call for case in cases])

    def find(self, constants: Sequence[float | str], timeout: float) -> list[TestCase]:
        """Complete with what the code gives, and the simplest first."""
        proposed = list(islice(self._proposed(constants, timeout), _MOST_PROPOSED))
        allowed = sorted(self.allowed(proposed)[:MOST_CANDIDATES], key=bulk)
        outcomes = self._run(self._question.code, allowed)
        found = [
            (case, outcome)
            for written, outcome in zip(allowed, outcomes, strict=False)
            if judge(case := complete_case(written, outcome), outcome)
        ]
        return self.repeatable(self._question.code, found)

    def allowed(self, cases: Sequence[TestCase]) -> list[TestCase]:
        """Those on which `requires` gives true."""
        code = self._question.requires
        if code is None:
            return list(cases)
        name, returns = self._predicate(code)
        asked = [
            TestCase(
                replace(
                    case.call,
                    function_name=name,
                    expected_type=case.call.expected_type and (returns or "bool"),
                    inplace="0",
                    result_length=None,
                )
            )
            for case in cases
        ]
        outcomes = self._run(code, asked)
        if broken := next((outcome for outcome in outcomes if outcome.status.unusable), None):
            raise self._fault(f"'requires' cannot be run. {broken.message}")
        return [case for case, outcome in zip(cases, outcomes, strict=False) if outcome.value]

    def repeatable(self, code: str, runs: Sequence[tuple[TestCase, Outcome]]) -> list[TestCase]:
        """Those whose outcome owes nothing to chance, or to memory that is not the program's."""
        for filler in self._lengths.fillers:
            runs = runs[::-1]
            calls = (self._lengths.padded(case.call, filler) for case, _ in runs)
            again = self._run(code, list(map(TestCase, calls)))
            runs = [run for run, new in zip(runs, again, strict=False) if self._same(*run, new)]
        return sorted((case for case, _ in runs), key=bulk)

    def _same(self, case: TestCase, old: Outcome, new: Outcome) -> bool:
        if Status.RETURNED not in (old.status, new.status):
            return True
        if self._lengths.pads:
            value, argument = _cut(new.value, old.value), _cut(new.argument, old.argument)
            new = replace(new, value=value, argument=argument)
        blank = TestCase(case.call, tolerance=case.tolerance, unordered=case.unordered)
        return old.status is new.status and judge(complete_case(blank, old), new)

    def _proposed(self, constants: Sequence[float | str], timeout: float) -> Iterator[TestCase]:
        tests, result_length = self._question.tests, self._lengths.result_length()
        if result_length is None:
            return
        model = {key: value for key, value in tests[0].fields.items() if key not in _EXPECTATIONS}
        names = list(model["parameters"])
        written = [tuple(test.fields["parameters"].values()) for test in tests]
        seen = set(map(repr, written))
        for varied in Inputs([t for t in written if len(t) == len(names)], constants):
            arguments = self._lengths.fitted(varied)
            if arguments is None or repr(arguments) in seen:
                continue
            seen.add(repr(arguments))
            own = {"parameters": dict(zip(names, arguments, strict=True)), "timeout": timeout}
            own["result_length"] = result_length(arguments)
            with suppress(InvalidValueError):  # it does not fit the function's types
                yield self._adapter.read_case(model | own)

    def _predicate(self, code: str) -> tuple[str, str | None]:
        """The name and return type of the function in `requires` that its helpers serve."""
        names = [name for name in self._adapter.function_names(code) if name != "main"]
        if not names:
            raise self._fault(
                "'requires' must define a function that takes the same parameters as the "
                "question's, and returns whether they are allowed."
            )
        usual = ("allowed", "requires", self._question.function_name)
        name = next((name for name in usual if name in names), names[-1])
        signature = self._adapter.find_signature(code, name)
        return name, signature.returns if signature else None

    def _run(self, code: str, cases: Sequence[TestCase]) -> list[Outcome]:
        """Outcomes of the first cases: all of them, unless too many never end."""
        outcomes: list[Outcome] = []
        for _ in range(_MOST_TIMEOUTS):
            if rest := cases[len(outcomes) :]:
                batch = run_cases(self._runner, self._question.language, code, rest)
                while batch[-1].status is Status.SKIPPED and len(batch) > 1:
                    batch.pop()
                outcomes += batch
        return outcomes

    def _fault(self, cause: str) -> InputError:
        return InputError(self._question.path, None, cause)


def _cut(padded: Value, plain: Value) -> Value:
    return padded[: len(plain)] if isinstance(padded, list) and isinstance(plain, list) else padded
