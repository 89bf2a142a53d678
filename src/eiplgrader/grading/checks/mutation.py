"""Whether a question's tests catch its mutants, and which tests would catch the rest."""

from collections import Counter
from collections.abc import Sequence
from concurrent.futures import Executor
from dataclasses import dataclass, replace

from tree_sitter import Tree

from eiplgrader.errors import InputError
from eiplgrader.grading.cases import run_cases
from eiplgrader.grading.checks.candidates import Candidates
from eiplgrader.grading.checks.mutants import Mutant, find_constants, find_mutants
from eiplgrader.grading.question import Question
from eiplgrader.runners import Runner
from eiplgrader.values.cases import TestCase
from eiplgrader.values.judge import judge
from eiplgrader.values.outcomes import Outcome, Status

MOST_MUTANTS = 200
_LEAST_SECONDS = 0.1
_SLACK = 4  # a mutant that takes this many times the code's time is taken never to end
_MOST_TELLING = 30


@dataclass(frozen=True)
class Gap:
    """A test that the question lacks, and the mutants that pass without it."""

    case: TestCase
    mutants: tuple[Mutant, ...]


@dataclass(frozen=True)
class Mutation:
    caught: int
    alike: int  # no input was found that tells them from the code
    gaps: tuple[Gap, ...]
    untried: int  # past the limit
    inputs: int  # how many were searched


def check_mutants(
    question: Question, cases: Sequence[TestCase], tree: Tree, runner: Runner, pool: Executor
) -> Mutation:
    """Raises InputError if `requires` is at fault, or the code's results are not repeatable."""

    def run(code: str, tests: Sequence[TestCase]) -> list[tuple[TestCase, Outcome]]:
        return list(zip(tests, run_cases(runner, question.language, code, tests), strict=True))

    seconds = _time_needed(question, cases, runner)
    search = Candidates(question, cases, runner)
    allowed = search.allowed(cases)
    for test, case in zip(question.tests, cases, strict=True):
        if not any(case is other for other in allowed):
            raise InputError(question.path, test.line, f"'requires' does not allow {case.call}")
    own = _within(cases, seconds * _SLACK)
    found = _within(search.find(find_constants(tree), seconds), seconds * _SLACK)

    def examine(mutant: Mutant) -> list[TestCase] | bool:
        """The tests that would tell a survivor apart. For others, whether they ran at all."""
        results = run(mutant.code, own)
        if not all(judge(*result) for result in results):
            return not any(outcome.status.unusable for _, outcome in results)
        failed = [result for result in run(mutant.code, found) if not judge(*result)]
        ended = [result for result in failed if result[1].status in _ENDED]
        if telling := search.repeatable(mutant.code, ended[:_MOST_TELLING]):
            return telling
        hung = [result for result in failed if result[1].status is Status.TIMEOUT]
        return search.repeatable(mutant.code, hung[:1])

    every = find_mutants(question.code, tree)
    count = min(len(every), MOST_MUTANTS)
    mutants = [every[number * len(every) // count] for number in range(count)]
    fates = dict(zip(mutants, pool.map(examine, mutants), strict=True))
    return Mutation(
        caught=sum(fate is True for fate in fates.values()),
        alike=sum(fate == [] for fate in fates.values()),
        gaps=_fewest_tests({m: fate for m, fate in fates.items() if fate and fate is not True}),
        untried=len(every) - count,
        inputs=len(found),
    )


_ENDED = (Status.RETURNED, Status.RUNTIME_ERROR)


def _time_needed(question: Question, cases: Sequence[TestCase], runner: Runner) -> float:
    """A limit within which the code passes. Many mutants never end, so it had better be short."""
    seconds = _LEAST_SECONDS
    while True:
        outcomes = run_cases(runner, question.language, question.code, _within(cases, seconds))
        for test, case, outcome in zip(question.tests, cases, outcomes, strict=True):
            if outcome.status in _ENDED and not judge(case, outcome):
                cause = (
                    f"the code gives different results from run to run for {case.call}. If only "
                    "their order differs, add 'unordered: true' to each test."
                )
                raise InputError(question.path, test.line, cause)
        if all(map(judge, cases, outcomes)) or all(c.call.timeout <= seconds for c in cases):
            return seconds
        seconds *= _SLACK


def _within(cases: Sequence[TestCase], seconds: float) -> list[TestCase]:
    return [replace(case, call=replace(case.call, timeout=seconds)) for case in cases]


def _fewest_tests(telling: dict[Mutant, list[TestCase]]) -> tuple[Gap, ...]:
    """Again and again, take the test that catches the most of those that are left."""
    cases = {case.call.to_json(): case for found in telling.values() for case in found}
    left = {mutant: [case.call.to_json() for case in found] for mutant, found in telling.items()}
    gaps = []
    while left:
        catches = Counter(key for keys in left.values() for key in keys)
        best = max(catches, key=lambda key: (catches[key], -len(key)))
        gaps.append(Gap(cases[best], tuple(mutant for mutant in left if best in left[mutant])))
        left = {mutant: keys for mutant, keys in left.items() if best not in keys}
    return tuple(gaps)
