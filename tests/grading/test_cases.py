import pytest
from support.classroom import make_question
from support.toolchains import need

from eiplgrader.errors import InputError
from eiplgrader.grading.cases import resolve_cases
from eiplgrader.runners import open_runner


def resolve(folder, body, **test):
    tests = [{"parameters": {"xs": [3, 1]}, **test}]
    question = make_question(folder, code=f"def foo(xs):\n    {body}\n", tests=tests)
    return resolve_cases(question, open_runner())[0]


def test_expected_values_come_from_the_code(tmp_path):
    assert resolve(tmp_path, "return sum(xs)").expected == 4
    assert resolve(tmp_path, "xs.sort()", inplace=1).expected == [1, 3]
    both = resolve(tmp_path, "return xs.pop()", inplace=2)
    assert (both.expected, both.expected_argument) == (1, [3])


def test_a_written_list_stands_for_the_codes_set(tmp_path):
    assert resolve(tmp_path, "return set(xs)", expected=[3, 1]).expected == {1, 3}


@pytest.mark.parametrize(
    ("body", "test", "cause"),
    [
        ("return sum(xs)", {"expected": 5}, r"gives 4 for foo\(\[3, 1\]\), but the test expects 5"),
        ("return xs[2]", {}, "fails on .*IndexError"),
        ("while True: pass", {"timeout": 0.05}, "Execution timeout"),
        ("return object()", {}, "not plain data"),
        ("xs.sort()", {}, "any program would pass"),
        ("xs = sorted(xs)", {"inplace": 1}, "doing nothing would pass"),
        ("import not_a_module", {}, "cannot be run"),
    ],
)
def test_a_question_that_fails_its_own_test_is_refused(tmp_path, body, test, cause):
    with pytest.raises(InputError, match=cause) as caught:
        resolve(tmp_path, body, **test)
    lines = (tmp_path / "evens.yaml").read_text().splitlines()
    assert "parameters" in lines[caught.value.line - 1]


@pytest.mark.parametrize(
    ("language", "code"),
    [
        ("c", "long foo(const int *xs, int n) { return xs[n - 1]; }"),
        ("cpp", "long foo(const std::vector<int>& xs, int n) { return xs[n - 1]; }"),
        ("go", "func foo(xs []int, n int) int64 { return int64(xs[n-1]) }"),
        ("java", "static long foo(List<Integer> xs, int n) { return xs.get(n - 1); }"),
        ("rust", "fn foo(xs: &[i32], n: usize) -> i64 { xs[n - 1] as i64 }"),
        ("haskell", "foo :: [Int] -> Int -> Int\nfoo xs n = xs !! (n - 1)"),
        ("typescript", "function foo(xs: number[], n: number): number { return xs[n - 1]; }"),
    ],
)
def test_types_are_read_from_the_signature(tmp_path, language, code):
    need(language)
    tests = [{"parameters": {"xs": [3, 8], "n": 2}}]
    question = make_question(tmp_path, language=language, code=code, tests=tests)
    assert resolve_cases(question, open_runner())[0].expected == 8
