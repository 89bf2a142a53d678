"""Running programs in tests, which are skipped by name where a toolchain is missing."""

from functools import cache

import pytest

from eiplgrader import CodeTester
from eiplgrader.errors import ToolchainError, is_missing_tool
from eiplgrader.languages import language_registry


@cache
def _missing(language):
    if language not in language_registry.installed_names():
        return "its plug-in is not installed"
    try:
        language_registry.get_executor(language).toolchain_version()
    except ToolchainError as error:
        if not is_missing_tool(str(error)):
            raise
        return str(error)
    return None


def need(language):
    if reason := _missing(language):
        pytest.skip(f"{language}: {reason}")


def case(expected, expected_type, *typed_arguments, **more):
    """A test case from (type, value) pairs."""
    names = [f"p{index}" for index in range(len(typed_arguments))]
    return {
        "parameters": {n: value for n, (_, value) in zip(names, typed_arguments, strict=True)},
        "parameter_types": {n: kind for n, (kind, _) in zip(names, typed_arguments, strict=True)},
        "expected": expected,
        "expected_type": expected_type,
        **more,
    }


def rows(language, code, *cases, **options):
    need(language)
    return CodeTester(code, cases, language=language, **options).run_tests().test_results


def assert_passes(language, code, *cases, **options):
    assert [row for row in rows(language, code, *cases, **options) if not row["pass"]] == []
