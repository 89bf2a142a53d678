import json
import re

import pytest
from support.model_server import Fail, ModelServer, fenced
from support.toolchains import need

from eiplgrader.cli.main import main

ADULTS = "def foo(a):\n    return len([y for y in a if y >= 18])"


@pytest.fixture
def path(tmp_path):
    return tmp_path / "q.yaml"


@pytest.fixture
def write(path):
    def write(code, *tests, **more):
        keys = [f"{key}: {json.dumps(value)}" for key, value in {"code": code, **more}.items()]
        path.write_text("\n".join([*keys, "tests:", *(f"  - {{{test}}}" for test in tests), ""]))

    return write


@pytest.fixture
def check(path, capsys):
    def check(*options):
        status = main(["check", str(path), *(options or ["--no-model"])])
        return status, "".join(capsys.readouterr())

    return check


@pytest.fixture
def mend(path, check):
    """Paste the printed tests into the file, after which it must be clean."""

    def mend():
        status, out = check()
        tests = "".join(re.findall(r"^  - parameters.*\n(?:    .*\n)*", out, re.MULTILINE))
        assert (status, bool(tests)) == (1, True), out
        path.write_text(path.read_text() + tests)
        status, out = check()
        assert status == 0, out
        return tests

    return mend


def test_a_missed_bound_is_a_fault_with_the_test_that_mends_it(write, check, mend):
    write(ADULTS, "parameters: {a: [40, 17, 50]}")
    assert "line 2: return len([y for y in a if y > 18])" in check()[1]
    assert mend() == "  - parameters: {a: [18]}\n    expected: 1\n"


def test_an_input_that_requires_forbids_tells_nothing(write, check):
    requires = "def clean(y):\n    return y != 18\ndef ok(a):\n    return all(map(clean, a))"
    write(ADULTS, "parameters: {a: [40, 17, 50]}", requires=requires)
    status, out = check()
    assert status == 0
    assert "2 alike" in out


def test_an_input_on_which_the_code_fails_tells_nothing(write, check):
    code = "def foo(n):\n    if n < 0:\n        raise ValueError\n    return n"
    write(code, "parameters: {n: 0}", "parameters: {n: 1}")
    assert check()[0] == 0


def test_endless_loops_cost_little_and_count_as_caught(write, check):
    code = "def foo(n):\n    x = 0\n    while n != 0:\n        n -= 1\n        x += 2\n    return x"
    write(code, "parameters: {n: 3}, timeout: 600", requires="def ok(n): return n > -3")
    status, out = check()
    assert status == 0
    assert re.search(r"(\d+) of \1 mutants caught", out)


@pytest.mark.parametrize("mode", [1, 2])
def test_in_place_modes_carry_over(write, mend, mode):
    code = "def foo(a):\n    a[:] = [y for y in a if y > 5]\n    return len(a)"
    write(code, f"parameters: {{a: [1, 9]}}, inplace: {mode}")
    tests = mend()
    assert f"inplace: {mode}" in tests
    assert ("expected_argument" in tests) == (mode == 2)


def test_c_lengths_follow_their_arrays_and_no_test_reads_past_one(write, mend):
    need("c")
    code = """int foo(int *a, int n) {
        int x = a[0];
        for (int i = 1; i < n; i++) if (a[i] > x) x = a[i];
        return x;
    }"""
    write(code, "parameters: {a: [1, 2, 9, 4], n: 4}", language="c")
    found = re.findall(r"a: (\[.*\]), n: (\d+)", mend())
    assert found
    assert all(len(json.loads(array)) == int(length) > 0 for array, length in found)


@pytest.mark.parametrize(
    ("code", "more", "message"),
    [
        (ADULTS.replace(">=", "<"), {}, "gives 0 for foo([20]), but the test expects 1"),
        (ADULTS, {"requires": "len(a) > 0"}, "'requires' must define a function"),
        (ADULTS, {"requires": "def ok(): return True"}, "'requires' cannot be run"),
        (ADULTS, {"requires": "def ok(a): return a[0] < 9"}, "does not allow foo([20])"),
        (ADULTS, {"samples": {"correct": [ADULTS]}}, "is stopped as pasted_code"),
    ],
)
def test_faults_in_the_question_itself(write, check, code, more, message):
    write(code, "parameters: {a: [20]}, expected: 1", **more)
    status, out = check()
    assert status == 1
    assert message in out


def test_code_that_is_left_to_chance_is_a_fault(write, check):
    write("import os\ndef foo(n):\n    return os.urandom(n).hex()", "parameters: {n: 16}")
    assert "from run to run" in check()[1]


def test_an_unreadable_file_is_bad_input(path, check):
    path.write_text("cod: x")
    assert check()[0] == 2


RIGHT, WRONG = fenced(ADULTS), fenced("def foo(a):\n    return 0")


@pytest.mark.parametrize(
    ("script", "status", "message"),
    [
        ({"": WRONG, "adults": RIGHT}, 0, "2 of 2 samples graded rightly"),
        ({"": WRONG}, 1, 'failed the correct sample: "tallies adults"'),
        ({"": WRONG, "tallies": RIGHT}, 1, 'passed the incorrect sample: "tallies minors"'),
        ({"": RIGHT, "minors": WRONG}, 1, "give the answer away"),
        (Fail(400), 1, "could not be finished"),
    ],
)
def test_the_model_is_tried_on_the_samples_and_on_nothing(write, check, script, status, message):
    samples = {"correct": ["tallies adults"], "incorrect": ["tallies minors"]}
    write(ADULTS, "parameters: {a: [17, 18, 19, 20]}", samples=samples, high_level=False)
    with ModelServer(script) as server:
        found = check("--model", "openai/x", "--base-url", server.url)
    assert found[0] == status
    assert message in found[1]
