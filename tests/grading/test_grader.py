import threading
from concurrent.futures import CancelledError, ThreadPoolExecutor

import pytest
from support.classroom import EVENS, QUESTION, RIGHT, SCRIPT, WRONG, grader_for, make_question
from support.model_server import Fail, ModelServer, fenced

from eiplgrader.errors import ToolchainError
from eiplgrader.grading import class_run
from eiplgrader.grading import grader as grader_module
from eiplgrader.models import FatalModelError
from eiplgrader.runners import open_runner
from eiplgrader.store import Store
from eiplgrader.store.records import Response, Verdict
from eiplgrader.values.outcomes import Outcome

QUALIFYING_CALLS = 3 + 2  # one sample's variants, and a guess that is refused twice


class WatchedRunner:
    """The real runner, which can be made to lose its compiler."""

    def __init__(self):
        self.real, self.jobs, self.broken = open_runner(), [], False
        self.concurrency, self.fingerprint = self.real.concurrency, self.real.fingerprint

    def run(self, job):
        self.jobs.append(job)
        if self.broken:
            return [Outcome.of_error(ToolchainError("gcc not found"))] * len(job.calls)
        return self.real.run(job)


@pytest.fixture
def server():
    with ModelServer(dict(SCRIPT)) as server:
        yield server


@pytest.fixture
def question(tmp_path):
    return make_question(tmp_path)


@pytest.fixture
def store():
    with Store() as store:
        yield store


def test_identical_answers_and_programs_are_worked_on_once(server, question):
    runner = WatchedRunner()
    with grader_for(server, runner=runner) as grader, ThreadPoolExecutor(8) as pool:
        texts = [WRONG, f" {WRONG}\r\n", "counts up the odd entries"] * 10
        verdicts = set(pool.map(lambda text: grader.submit(question, text).result().verdict, texts))
        assert verdicts == {"incorrect"}
        assert len(server.requests) == grader.usage.calls == QUALIFYING_CALLS + 2 * 3
    assert len(runner.jobs) == 3  # the question's code, the sample's program, and the wrong one


def test_calls_overlap_up_to_the_limit(server, question):
    server.latency = 0.05
    with grader_for(server, concurrency=6) as grader:
        for future in [grader.submit(question, f"{RIGHT} {n}") for n in range(12)]:
            future.result()
    assert server.most_at_once == 6


def test_after_an_edit_to_one_test_only_that_test_runs(server, store, question, tmp_path):
    with grader_for(server, store) as grader:
        grader.submit(question, WRONG).result()
    server.requests.clear()
    runner = WatchedRunner()
    edited = make_question(tmp_path, tests=[{"parameters": {"nums": [6]}}, *QUESTION["tests"][1:]])
    with grader_for(server, store, runner=runner) as grader:
        assert "foo([6])" in grader.submit(edited, WRONG).result().feedback
    assert server.requests == []
    assert [[str(call) for call in job.calls] for job in runner.jobs] == [["foo([6])"]] * 3


def test_another_model_or_prompt_is_asked_afresh(server, store, question, tmp_path):
    runs = [("a", question), ("b", question), ("a", make_question(tmp_path, assumptions="ints"))]
    for name, asked in runs:
        with grader_for(server, store, name=name) as grader:
            grader.submit(asked, RIGHT).result()
            assert grader.usage.calls == QUALIFYING_CALLS + 3


def test_grades_follow_the_toolchain_but_outlast_its_loss(server, store, question):
    store.import_responses([Response("s", question.id, WRONG)])
    stale = []
    for toolchain in ("gcc 12", "gcc 12", "", "gcc 13"):
        runner = WatchedRunner()
        runner.fingerprint, runner.broken = lambda _, now=toolchain: now, not toolchain
        with grader_for(server, store, runner=runner) as grader:
            grader.verify([question])
            stale.append(any(store.unfinished()))
            assert grader.submit(question, WRONG).result().verdict == "incorrect"
    assert stale == [True, False, False, True]
    assert len(server.requests) == QUALIFYING_CALLS + 3


@pytest.mark.parametrize(
    "rule",
    ["grading/policy.py", "values/compare.py", "codegen.py", "languages/prompting/replies.py"],
)
def test_grades_follow_the_rules(server, store, question, tmp_path, monkeypatch, rule):
    store.import_responses([Response("s", question.id, "")])
    monkeypatch.setattr(grader_module, "_PACKAGE", tmp_path)
    monkeypatch.setattr(grader_module, "_rules", grader_module._rules.__wrapped__)
    (tmp_path / rule).parent.mkdir(parents=True, exist_ok=True)
    for source in ("old", "new"):
        (tmp_path / rule).write_text(source)
        with grader_for(server, store) as grader:
            grader.verify([question])
            assert any(store.unfinished())
            grader.submit(question, "").result()
        assert not any(store.unfinished())


def test_a_wrapped_name_is_forgotten_with_its_student(server, store, tmp_path):
    server.script["tally"] = server.script["secret"] = fenced(f"{EVENS}  # secret")
    question = make_question(tmp_path, kind="name", samples={"correct": ["tally"]})
    store.import_responses([Response("s", question.id, "`secret()`")])
    with grader_for(server, store) as grader:
        grader.qualify(question)
        before = store.database.read("SELECT count(*) FROM replies")
        assert grader.submit(question, "`secret()`").result().verdict == "correct"
    store.forget("s")
    assert store.database.read("SELECT count(*) FROM replies") == before


def test_an_override_outlasts_an_edit_but_never_exceeds_the_points(server, store, tmp_path):
    store.import_responses([response := Response("s", "evens", WRONG)])
    store.override(response, Verdict.CORRECT, score=1.5)
    for points, score in ((2, 1.5), (1, 1)):
        with grader_for(server, store) as grader:
            grader.verify([make_question(tmp_path, points=points)])
        assert [grade.score for grade in store.grades()] == [score]


def test_a_timeout_ends_a_programs_tests(server, tmp_path):
    server.script["spins"] = fenced("def foo(nums):\n    while True: pass")
    tests = [{"parameters": {"nums": [n]}, "timeout": 0.1} for n in range(10)]
    with grader_for(server) as grader:
        assessment = grader.submit(make_question(tmp_path, tests=tests), "it spins on").result()
    assert assessment.reason == "failed_tests"
    assert [len(variant.tests) for variant in assessment.evidence.variants] == [1, 1, 1]


@pytest.mark.parametrize("qualified", [False, True])
def test_an_outage_is_an_error_that_is_tried_again(server, question, qualified):
    with grader_for(server) as grader:
        if qualified:
            grader.qualify(question)
        server.script = Fail(503)
        lost = grader.submit(question, WRONG).result()
        assert (lost.verdict, lost.reason) == ("error", "model_error")
        server.script = SCRIPT
        assert grader.submit(question, WRONG).result().verdict == "incorrect"


@pytest.mark.parametrize("qualified", [False, True])
def test_a_missing_compiler_is_an_error_that_is_tried_again(server, question, qualified):
    runner = WatchedRunner()
    with grader_for(server, runner=runner) as grader:
        if qualified:
            grader.qualify(question)
        runner.broken = True
        grader.verify([question])
        lost = grader.submit(question, WRONG).result()
        assert (lost.verdict, lost.reason, lost.note) == ("error", "grader_error", "gcc not found")
        runner.broken = False
        assert grader.submit(question, WRONG).result().verdict == "incorrect"
    assert len(server.requests) == QUALIFYING_CALLS + 3


def test_the_first_vote_skips_screening_and_qualifying(server, question):
    server.script = fenced(QUESTION["code"])
    with grader_for(server) as grader:
        assert grader.first_vote(question, QUESTION["code"]).result() == "passed"
    assert len(server.requests) == 1


def test_a_bad_key_is_raised(server, question):
    server.script = Fail(401)
    with grader_for(server) as grader, pytest.raises(FatalModelError):
        grader.submit(question, RIGHT).result()


def test_closing_does_not_wait_for_the_model(server, question):
    asked, released = threading.Event(), threading.Event()
    server.script = lambda _: (asked.set(), released.wait(), "late")[-1]
    with grader_for(server) as grader:
        future = grader.submit(question, RIGHT)
        assert asked.wait(30)
    released.set()
    with pytest.raises(CancelledError):
        future.result(30)


def test_a_class_is_streamed_through_a_bounded_window(server, question, monkeypatch):
    monkeypatch.setattr(class_run, "LOOKAHEAD", 5)
    graded, ahead = [], []

    def responses():
        for n in range(30):
            ahead.append(n - len(graded))
            yield Response(f"s{n}", question.id, f"{RIGHT} {n}")

    with grader_for(server, concurrency=1) as grader:
        class_run.grade_responses(grader, {question.id: question}, responses(), graded.append)
    assert (len(graded), max(ahead)) == (30, 5)
