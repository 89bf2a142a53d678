"""What every language must do. Each supplies a kit of programs; kits/python.yaml explains them."""

import re
import socket
from pathlib import Path

import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st
from support.toolchains import assert_passes, case, need, rows

from eiplgrader import CodeTester
from eiplgrader.languages import language_registry
from eiplgrader.values.spellings import parse_type
from eiplgrader.values.types import Kind

ROOT = Path(__file__).parents[2]
KIT_FILES = [*ROOT.glob("tests/conformance/kits/*.yaml"), *ROOT.glob("examples/*/kits/*.yaml")]
KITS = {path.stem: yaml.safe_load(path.read_text("utf-8")) for path in sorted(KIT_FILES)}


def for_each(key):
    """A kit says with null that a thing cannot be written in its language; it may not omit it."""
    found = [(language, kit[key]) for language, kit in KITS.items() if kit[key] is not None]
    return pytest.mark.parametrize(("language", "code"), found, ids=[name for name, _ in found])


every_language = pytest.mark.parametrize("language", KITS)


def adding(a, b, **more):
    return case(a + b, "int", ("int", a), ("int", b), **more)


def adapter_of(language):
    need(language)
    return language_registry.get_adapter(language)


def error_of(language, code):
    (row,) = rows(language, code, adding(2, 3))
    assert not row["pass"]
    assert "eiplgrader-" not in row["error"]
    return row["error"]


def test_every_language_has_a_kit():
    assert set(language_registry.installed_names()) <= set(KITS)


@every_language
def test_right_and_wrong_values(language):
    code = adapter_of(language).get_config().self_test
    tests = [adding(2, 3), adding(-4, 4), adding(1, 1) | {"expected": 3}]
    result = CodeTester(code, tests, language=language).run_tests()
    assert (result.successes, result.failures, result.errors) == (2, 1, 0)
    assert result.test_results[2]["actual_output"] == 2


@every_language
def test_aliases_in_any_letter_case(language):
    config = adapter_of(language).get_config()
    for name in (language, *config.aliases):
        assert language_registry.get_adapter(name.upper()).get_config() == config


@every_language
def test_signature_is_read_without_the_body(language):
    adapter = adapter_of(language)
    signature = adapter.find_signature(adapter.get_config().self_test, "foo")
    assert len(signature.parameters) == 2
    assert "foo" in signature.text
    assert "+" not in signature.text
    if not adapter.get_config().dialect.dynamic:
        for spelling in (signature.returns, *(p.type for p in signature.parameters)):
            assert parse_type(spelling, adapter.get_config().dialect).kind is Kind.INT


@for_each("commented")
def test_comments_go_and_strings_stay(language, code):
    normalized = adapter_of(language).normalize_code(code)
    assert "DROP" in code
    assert "DROP" not in normalized
    assert normalized.count("KEEP") == code.count("KEEP") > 0
    assert_passes(language, normalized, adding(2, 3))


@for_each("habits")
def test_the_models_habits_are_forgiven(language, code):
    assert_passes(language, code, adding(2, 3), adding(10, -1))


@for_each("counts_calls")
def test_each_test_starts_fresh(language, code):
    assert_passes(language, code, adding(2, 3), adding(4, 5), adding(6, 7))


@for_each("moody")
def test_a_crash_exit_or_hang_costs_that_test_alone(language, code):
    tests = [adding(a, 1, timeout=0.3 if a == 3 else 5) for a in (10, 1, 11, 2, 12, 3, 13)]
    results = rows(language, code, *tests)
    assert [row["pass"] for row in results] == [True, False, True, False, True, False, True]
    assert results[1]["error"].startswith("Runtime error: ")
    assert results[3]["error"].startswith("Runtime error: ")
    assert results[5]["error"] == "Execution timeout"


@for_each("broken_on_line_3")
def test_a_compile_error_points_into_the_submitted_code(language, code):
    error = error_of(language, code)
    assert error.startswith("Compilation failed: ")
    assert re.search(r"(line |:)3\b", error), error


@every_language
def test_a_missing_function(language):
    code = adapter_of(language).get_config().self_test.replace("foo", "bar")
    assert error_of(language, code) == "Function 'foo' not found in the code"


@for_each("one_parameter")
def test_a_wrong_parameter_count(language, code):
    expected = "Parameter count mismatch: function expects 1 parameters, but 2 provided"
    assert error_of(language, code) == expected


def with_length(language, *typed_arguments):
    """In C, an array comes with its length."""
    kind, value = typed_arguments[0]
    is_list = parse_type(kind, adapter_of(language).get_config().dialect).kind is Kind.LIST
    needs_length = KITS[language].get("identity_of_arrays") and is_list
    return (*typed_arguments, ("int", len(value))) if needs_length else typed_arguments


@for_each("doubles_in_place")
def test_in_place_modes(language, code):
    arguments = with_length(language, ("int[]", [1, 2, 3]))
    tests = [case([2, 4, 6], "int[]", *arguments, inplace=mode) for mode in "12"]
    tests.append(case([1, 2, 3], "int[]", *arguments, inplace="1"))
    results = rows(language, code, *tests)
    assert [(row["pass"], row["error"]) for row in results] == [(True, None)] * 2 + [(False, None)]


def values_of(declared, text):
    items = [values_of(item, text) for item in declared.items]
    bits = declared.bits
    match declared.kind:
        case Kind.BOOL:
            return st.booleans()
        case Kind.INT:
            lowest = -(2 ** ((bits or 32) - 1)) if declared.signed else 0
            highest = lowest + 2 ** (bits or 32) - 1
            return st.sampled_from([lowest, highest]) | st.integers(lowest, highest)
        case Kind.FLOAT:
            return st.floats(width=bits)
        case Kind.CHAR:
            highest = {8: 0x7F, 16: 0xFFFF}.get(bits)
            return st.characters(codec="utf-8", min_codepoint=1, max_codepoint=highest)
        case Kind.STRING:
            return text
        case Kind.LIST:
            return st.lists(items[0], min_size=declared.length or 0, max_size=declared.length or 5)
        case Kind.SET:
            return st.sets(items[0], max_size=5)
        case Kind.MAP:
            return st.dictionaries(*items, max_size=5)
        case Kind.TUPLE:
            return st.tuples(*items)
        case Kind.OPTIONAL:
            return st.none() | items[0]
    raise AssertionError(declared)


def identity(language, spelling, *values):
    kit = KITS[language]
    tests = [case(value, spelling, *with_length(language, (spelling, value))) for value in values]
    template = kit["identity" if len(tests[0]["parameters"]) == 1 else "identity_of_arrays"]
    assert_passes(language, template.replace("$TYPE", spelling), *tests)


@pytest.mark.parametrize(
    ("language", "spelling"),
    [(name, type_) for name, kit in KITS.items() for type_ in kit["types"]],
)
def test_any_value_survives_an_identity_function(language, spelling):
    declared = parse_type(spelling, adapter_of(language).get_config().dialect)
    letters = st.characters(codec="utf-8", min_codepoint=int(not KITS[language]["nul_in_strings"]))
    text = st.text(letters, max_size=8) | st.sampled_from(
        ['"\\n\n\t', "café 世界 😀", "12", "null"]
    )

    @settings(max_examples=3)
    @given(st.lists(values_of(declared, text), min_size=15, max_size=15))
    def survives(values):
        identity(language, spelling, *values)

    survives()


@every_language
def test_extreme_values_survive(language):
    for spelling, value in KITS[language]["extremes"].items():
        identity(language, spelling, value)
    identity(language, KITS[language]["list_of_int"], list(range(100_000)))


def attempt(language, code, kind, argument, sandbox=True):
    """Whether a program that returns 1 on success got its way."""
    return rows(language, code, case(1, "int", (kind, argument)), sandbox=sandbox)[0]["pass"]


def assert_denied(language, code, kind, argument):
    assert not attempt(language, code, kind, argument)
    # The same program works unconfined, so it was the sandbox that stopped it.
    assert attempt(language, code, kind, argument, sandbox=False)


@for_each("reads_file")
def test_private_files_cannot_be_read(language, code, tmp_path):
    (tmp_path / "answers").write_text("secret\n")
    assert_denied(language, code, "string", str(tmp_path / "answers"))


@for_each("creates_file")
def test_files_cannot_be_created(language, code, tmp_path):
    assert not attempt(language, code, "string", str(tmp_path / "confined"))
    attempt(language, code, "string", str(tmp_path / "free"), sandbox=False)
    assert [path.name for path in tmp_path.iterdir()] == ["free"]


@for_each("connects")
def test_there_is_no_network(language, code):
    with socket.create_server(("127.0.0.1", 0)) as server:
        assert_denied(language, code, "int", server.getsockname()[1])


@for_each("starts_process")
def test_processes_cannot_be_started(language, code):
    test = case(1, "int", ("string", "/bin/true"))
    (confined,), (free,) = (rows(language, code, test, sandbox=on) for on in (True, False))
    assert not confined["pass"]
    # Unconfined, the process starts, and lasts unless the supervisor happens to look just then.
    assert free["pass"] or free["error"] == "Runtime error: limit of 1 processes exceeded"


@for_each("finds_variable")
def test_the_environment_is_hidden(language, code, monkeypatch):
    monkeypatch.setenv("COURSE_SECRET", "key")
    assert not attempt(language, code, "string", "COURSE_SECRET")
    assert attempt(language, code, "string", "LANG")


@for_each("eats_memory")
def test_memory_is_capped(language, code):
    (row,) = rows(language, code, adding(2, 3, timeout=60))
    assert row["error"].startswith("Runtime error: ")


@for_each("compiler_reads_file")
def test_the_compiler_cannot_read_private_files(language, code, tmp_path):
    (tmp_path / "answers").write_text("31337\n")
    error = error_of(language, code.replace("$PATH", str(tmp_path / "answers")))
    assert error.startswith("Compilation failed: ")
    assert "31337" not in error


@for_each("compiler_eats_memory")
def test_the_compiler_is_limited(language, code):
    assert error_of(language, code).startswith("Compilation failed: ")
    assert_passes(language, adapter_of(language).get_config().self_test + "\n", adding(1, 2))
