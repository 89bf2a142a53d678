import pytest

from eiplgrader.runners import CachingRunner, Job, LocalRunner, MemoryCache
from eiplgrader.values.cases import Call
from eiplgrader.values.outcomes import Outcome, Status

LOOPS = "def foo(x):\n    while x < 0: pass\n    return x"


class Counting(LocalRunner):
    def __init__(self):
        super().__init__()
        self.ran = []

    def run(self, job):
        self.ran += [call.arguments[0] for call in job.calls]
        return super().run(job)


def job(*values, code=LOOPS, timeout=0.2, **options):
    return Job(
        "python", code, tuple(Call("foo", (v,), ("x",), timeout=timeout) for v in values), **options
    )


@pytest.fixture
def inner():
    return Counting()


@pytest.fixture
def runner(inner):
    return CachingRunner(inner, MemoryCache())


def test_only_a_changed_test_runs_again(runner, inner):
    runner.run(job(1, 2, 3))
    assert [outcome.value for outcome in runner.run(job(1, 4, 3))] == [1, 4, 3]
    assert inner.ran == [1, 2, 3, 4]


def test_the_key_holds_all_that_can_change_an_outcome(runner, inner, monkeypatch):
    for asked in (job(1), job(1.0), job(True), job(1, timeout=1), job(1, code=LOOPS + " + 0")):
        runner.run(asked)
    monkeypatch.setattr(inner, "fingerprint", lambda _: "a newer toolchain")
    runner.run(job(1))
    assert len(inner.ran) == 6
    assert LocalRunner().fingerprint("python") != LocalRunner(sandbox=False).fingerprint("python")


def test_a_known_verdict_waits_for_no_more_timeouts(runner, inner):
    statuses = [Status.RETURNED, Status.TIMEOUT, Status.SKIPPED, Status.SKIPPED]
    for _ in range(2):
        assert [o.status for o in runner.run(job(1, -1, -2, 3, stop_at_timeout=True))] == statuses
    assert inner.ran == [1, -1, -2, 3]
    assert runner.run(job(3))[0].value == 3
    assert runner.run(job(4, -1, stop_at_timeout=True))[0].value == 4


def test_a_graders_fault_is_not_kept(runner):
    killed = job(1, code="def foo(x): os.kill(os.getpid(), 9)")
    assert runner.run(killed)[0].status is Status.GRADER_ERROR
    assert not runner._cache._texts


def test_slow_tests_move_to_processes_of_their_own(runner, monkeypatch):
    monkeypatch.setattr("eiplgrader.languages.batch.core_count", lambda: 4)
    code = "def foo(x):\n    time.sleep(0.3)\n    return x, os.getpid()"
    values, pids = zip(
        *(o.value for o in runner.run(job(1, 2, 3, code=code, timeout=5))), strict=True
    )
    assert values == (1, 2, 3)
    assert len(set(pids)) == 3


def test_the_memory_cache_is_bounded():
    cache = MemoryCache(most_bytes=10_000)
    keys = list(map(str, range(100)))
    cache.put_many({key: Outcome(Status.RETURNED, key) for key in keys})
    assert "99" in cache.get_many(keys)
    assert len(cache.get_many(keys)) < 25
