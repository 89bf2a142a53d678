"""Calling a function in a language whose tests need no types."""

from support.toolchains import rows


def call(language, code, *arguments, expected=None, **more):
    """The row of one test."""
    parameters = {f"p{index}": value for index, value in enumerate(arguments)}
    return rows(language, code, {"parameters": parameters, "expected": expected, **more})[0]


def result(language, code, *arguments, **more):
    row = call(language, code, *arguments, **more)
    assert row["error"] is None
    return row["actual_output"]


def assert_adds(language, code):
    """Twice, since the second call loads the program again."""
    tests = [{"parameters": {"a": a, "b": 3}, "expected": a + 3} for a in (2, 10)]
    assert [(row["pass"], row["error"]) for row in rows(language, code, *tests)] == [
        (True, None)
    ] * 2
