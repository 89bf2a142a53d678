import gc
import logging
import multiprocessing
import pickle
import threading
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest
from support.toolchains import need

from eiplgrader import CodeTester, errors
from eiplgrader.languages import LanguageExecutor, language_registry

ADD = "def foo(a, b): return a + b"
SUM = {"parameters": {"a": 1, "b": 2}, "expected": 3}
TYPED = SUM | {"parameter_types": {"a": "int", "b": "int"}, "expected_type": "int"}


def run(code, *cases, **options):
    with CodeTester(code, list(cases), **options) as tester:
        return tester.run_tests()


def test_a_result_and_its_rows():
    result = run(ADD, SUM)
    assert result.was_successful()
    assert (result.tests_run, result.testsRun) == (1, 1)
    assert result.test_results == [
        {
            "function_call": "foo(1, 2)",
            "expected_output": 3,
            "actual_output": 3,
            "pass": True,
            "error": None,
        }
    ]


def test_failures_and_errors_for_a_list_of_programs():
    programs = [ADD, "def foo(a, b): return 0", "def foo(a, b):\n    while 1: pass"]
    programs += ["def foo(", "def bar(): pass", "def foo(a, b): return a[b]"]
    counts = [(r.successes, r.failures, r.errors) for r in run(programs, SUM, timeout=0.2)]
    assert counts == [(1, 0, 0), (0, 1, 0), (0, 1, 0), (0, 0, 1), (0, 0, 1), (0, 0, 1)]


def test_a_tests_own_keys_override_the_testers():
    code = "def f(xs): return xs[::-1]\ndef g(xs): xs.sort()"
    reverse = {"parameters": {"xs": [1, 3, 2]}, "expected": [2, 3, 1]}
    sort = reverse | {"expected": [1, 2, 3], "function_name": "g", "inplace": 1}
    assert run(code, reverse, sort, reverse, function_name="f").successes == 3
    assert reverse["parameters"] == {"xs": [1, 3, 2]}


@pytest.mark.parametrize(
    ("body", "more", "passes"),
    [
        ("xs.sort(); return xs", {"expected": [1, 2]}, True),
        ("xs.sort()", {"expected": [1, 2]}, True),
        ("return sorted(xs)", {"expected": [1, 2]}, False),
        ("xs.sort(); return []", {"expected": [1, 2]}, False),
        ("return xs.pop()", {"expected": 1}, True),
        ("return xs.pop()", {"expected": 1, "expected_argument": [2]}, True),
        ("return xs[-1]", {"expected": 1, "expected_argument": [2]}, False),
        ("return list(map(str, xs))", {"expected": ["2", "1"]}, True),
    ],
)
def test_inplace_mode_two(body, more, passes):
    result = run(f"def foo(xs): {body}", {"parameters": {"xs": [2, 1]}} | more, inplace="2")
    assert result.was_successful() == passes


def test_an_invalid_inplace_mode_is_that_tests_error():
    wrong, right = run(ADD, SUM | {"inplace": "3"}, SUM).test_results
    assert wrong["error"] == (
        "Invalid inplace mode: 3\n"
        'Valid modes: "0" (return value), "1" (modify in-place), "2" (both)'
    )
    assert right["pass"]


@pytest.mark.parametrize(
    ("cases", "language", "message"),
    [
        ([], "python", "No tests"),
        ([{"expected": 1}], "python", "needs 'parameters'"),
        ([{"parameters": {}}], "python", "no 'expected'"),
        ([SUM | {"timeout": 0}], "python", "'timeout' must be a number, above 0"),
        ([SUM | {"expected": object()}], "python", "A test value must be"),
        ([SUM], "cobol", "Unsupported language: cobol"),
        (
            [TYPED | {"parameter_types": {"a": "int"}}],
            "java",
            "Missing required type information:\n- parameter_types['b'] not provided",
        ),
        ([TYPED | {"expected_type": "unknown_type"}], "go", "Invalid type string: 'unknown_type'"),
        ([TYPED | {"expected": 2.5}], "c", "'expected' does not fit its type 'int': 2.5 is no"),
        (
            [SUM],
            "cpp",
            "Missing required type information:\n- parameter_types not provided\n"
            "- expected_type not provided\n\nTest case must include:\n{\n"
            '    "parameters": {...},\n    "parameter_types": {"param1": "type1", ...},\n'
            '    "expected": ...,\n    "expected_type": "type"\n}',
        ),
    ],
)
def test_bad_tests_are_value_errors(cases, language, message):
    with pytest.raises(ValueError) as raised:
        run(ADD, *cases, language=language)
    assert message in str(raised.value)
    assert isinstance(raised.value, errors.EiplGraderError)


def test_user_errors_are_logged_as_info_and_ours_as_errors(caplog, monkeypatch):
    caplog.set_level(logging.INFO, "eiplgrader")
    with pytest.raises(ValueError):
        run(ADD)
    monkeypatch.setattr(language_registry.classes("python")[1], "build", None)
    assert run(ADD + " # never run before", SUM).errors == 1
    assert [(r.levelname, bool(r.exc_info)) for r in caplog.records] == [
        ("INFO", False),
        ("ERROR", True),
    ]


def test_a_subclass_sees_every_test():
    class Noting(CodeTester):
        def _execute_single_test(self, code, test_case):
            return super()._execute_single_test(code, test_case) | {"note": test_case["name"]}

    result = Noting(ADD, [SUM | {"name": "one"}, SUM | {"name": "two"}]).run_tests()
    assert [(row["note"], row["pass"]) for row in result.test_results] == [
        ("one", True),
        ("two", True),
    ]


def test_a_subclass_may_replace_the_other_steps_and_stays_on_its_thread():
    class Trusting(CodeTester):
        def _validate_test_cases(self):
            pass

        def _run_test(self, code):
            assert threading.current_thread() is threading.main_thread()
            return super()._run_test(code.replace("-", "+"))

    results = Trusting([ADD, "def foo(a, b): return a - b"], [SUM]).run_tests()
    assert [result.successes for result in results] == [1, 1]


@pytest.fixture
def register(monkeypatch):
    """Registers an executor as "mine", with another language's adapter, for one test."""
    plugins = language_registry._plugins
    monkeypatch.setattr(plugins, "_loaded", dict(plugins._loaded))
    return lambda executor, like="python": language_registry.register(
        "mine", language_registry.classes(like)[0], executor
    )


def answering(answer):
    class Answering(LanguageExecutor):
        prepare_code = cleanup = lambda *_: None

        def execute_test(self, code, test_case):
            return answer(code, test_case)

    return Answering


def test_a_language_keeps_its_registered_name_and_may_be_redefined(register):
    for number in (1, 3):
        register(answering(lambda *_, number=number: {"actual": number}))
        assert run(ADD, SUM, language="mine").test_results[0]["actual_output"] == number
    assert list(map(language_registry.canonical_name, ["Mine", "py"])) == ["mine", "python"]


@pytest.mark.parametrize(
    ("executor", "advice"), [(object(), "not a subclass"), (LanguageExecutor, "must define")]
)
def test_an_unfit_language_is_refused(register, executor, advice):
    with pytest.raises(ValueError, match=advice):
        register(executor)


def test_programs_are_tested_at_once(register):
    everyone = threading.Barrier(3, timeout=60)
    register(answering(lambda *_: {"actual": everyone.wait()}))
    results = run(["a", "b", "c"], SUM, language="mine")
    assert {result.test_results[0]["actual_output"] for result in results} == {0, 1, 2}


def test_testers_share_an_executor_its_builds_and_its_outcomes(register):
    need("c")
    compilers, ran = [], []

    class Counting(language_registry.classes("c")[1]):
        def compile(self, *arguments):
            compilers.append(self)
            return super().compile(*arguments)

        def run_calls(self, code, calls, *options):
            ran.extend(map(str, calls))
            return super().run_calls(code, calls, *options)

    register(Counting, like="c")
    code = "int foo(int a, int b) { return a + b; }"
    added = TYPED | {"parameters": {"a": 3, "b": 0}}
    assert run(code, TYPED, language="mine").successes == 1
    assert run(code, TYPED, added, TYPED | {"expected": 4}, language="mine").successes == 2
    assert (len(compilers), ran) == (1, ["foo(1, 2)", "foo(3, 0)"])
    run(code.replace("+", "-"), TYPED, language="mine")
    assert compilers == [compilers[0]] * 2


@pytest.mark.parametrize(
    ("error", "family"),
    [
        (errors.InputError("file", 3, "cause"), errors.ConfigurationError),
        (errors.GenerationError("no code"), errors.GenerationError),
        (errors.ParameterCountError(1, 2), errors.StructuralError),
        (errors.FunctionNotFoundError("foo"), errors.TestingError),
        (errors.CompilationError("words"), errors.TestingError),
        (errors.ExecutionError("words"), errors.TestingError),
        (errors.ExecutionTimeoutError(), errors.TestingError),
    ],
)
def test_an_error_has_its_family_and_can_leave_a_process_pool(error, family):
    assert isinstance(error, family) and isinstance(error, errors.EiplGraderError)
    copy = pickle.loads(pickle.dumps(error))
    assert (type(copy), str(copy), vars(copy)) == (type(error), str(error), vars(error))


def test_an_executor_gives_the_standard_dict():
    executor = language_registry.get_executor("python")
    assert executor.execute_test("x = 1", SUM) == {
        "passed": False,
        "error": "Function 'foo' not found in the code",
        "actual": None,
        "expected": 3,
        "function_call": "foo(1, 2)",
    }
    inferred = executor.validate_or_infer_types({"parameters": {"m": [[1, 2.5]]}, "expected": "x"})
    assert (inferred["parameter_types"], inferred["expected_type"]) == (
        {"m": "double[][]"},
        "string",
    )
    executor.cleanup()


def returns(number):
    return run(f"def foo(): return {number}", {"parameters": {}, "expected": number}).successes


def test_threads_get_their_own_results_and_nothing_leaks():
    def open_descriptors():
        with ThreadPoolExecutor(16) as pool:
            assert sum(pool.map(returns, next(batches))) == 150
        gc.collect()
        return psutil.Process().num_fds()

    batches = iter([range(150), range(150, 300)])
    before = open_descriptors()
    assert open_descriptors() < before + 40  # a few spare processes may come or go


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_forked_pool_works_beside_its_parent():
    assert returns(1000)
    with multiprocessing.get_context("fork").Pool(2) as pool:
        assert pool.map(returns, range(1001, 1005)) == [1] * 4
        assert returns(1005)
