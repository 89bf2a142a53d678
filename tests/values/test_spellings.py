from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from eiplgrader.errors import InvalidValueError
from eiplgrader.languages import language_registry
from eiplgrader.values import types
from eiplgrader.values.conform import conform
from eiplgrader.values.spellings import Dialect, parse_type

PORTABLE = Dialect()


def dialect(language):
    return language_registry.get_adapter(language).get_config().dialect


@pytest.mark.parametrize(
    ("language", "spelling", "portable"),
    [
        ("python", "typing.Dict[str, List[int]]", "map<string, int[]>"),
        ("python", "int | None", "optional<int>"),
        ("python", "tuple[int, ...]", "tuple"),
        ("typescript", "{[key: string]: boolean[]}", "map<string, bool[]>"),
        ("java", "Map<String, List<int[]>>", "map<string, int[][]>"),
        ("c", "const char **", "string[]"),
        ("c", "unsigned long long", "int"),
        ("cpp", "const std::vector<std::pair<int,float>>&", "tuple<int, float>[]"),
        ("go", "map[string][]interface{}", "map<string, any[]>"),
        ("haskell", "Maybe [(Int, [Char])]", "optional<tuple<int, char[]>[]>"),
        ("rust", "&'a mut [Option<&str>]", "optional<string>[]"),
    ],
)
def test_native_spellings(language, spelling, portable):
    assert str(parse_type(spelling, dialect(language))) == portable


@pytest.mark.parametrize("spelling", ["", "unknown_type", "int[", "list<int, int>", "(" * 900])
def test_a_bad_spelling_gets_the_standard_message(spelling):
    with pytest.raises(ValueError) as raised:
        parse_type(spelling, PORTABLE)
    assert str(raised.value) == (
        f"Invalid type string: '{spelling}'\nSupported types: int, double, float, string, bool, "
        "int[], double[], float[], string[], bool[]"
    )


any_type = st.recursive(
    st.sampled_from([types.INT, types.FLOAT64, types.BOOL, types.STRING, types.CHAR]),
    lambda inner: st.one_of(
        *(st.builds(make, inner) for make in (types.list_of, types.set_of, types.optional_of)),
        *(st.builds(make, inner, inner) for make in (types.map_of, types.tuple_of)),
    ),
)


@given(any_type)
def test_a_portable_spelling_parses_back(declared):
    assert parse_type(str(declared), PORTABLE) == declared


PIECES = [*"[]<>(){},;:|*&?'", "...", " ", "3", "٣", "int", "map", "list", "Maybe", "const", "a"]


@given(
    st.lists(st.sampled_from(PIECES)).map("".join), st.sampled_from(["python", "cpp", "haskell"])
)
def test_any_text_is_a_type_or_a_clear_error(spelling, language):
    with suppress(InvalidValueError):
        assert isinstance(parse_type(spelling, dialect(language)), types.Type)


@pytest.mark.parametrize(
    ("value", "spelling", "fitted"),
    [
        ({"1": [2, 2]}, "map<int, set<int>>", {1: {2}}),
        ([1, 2], "tuple<int, double>", (1, 2.0)),
        ([3.0, None], "int?[]", [3, None]),
    ],
)
def test_a_value_takes_the_form_of_its_type(value, spelling, fitted):
    assert repr(conform(value, parse_type(spelling, PORTABLE), PORTABLE)) == repr(fitted)


@pytest.mark.parametrize(
    ("value", "declared"),
    [
        (2.5, types.INT),
        (float("inf"), types.INT),
        (True, types.INT),
        ("1", types.INT),
        (None, types.INT),
        (2**31, types.integer(32)),
        (-1, types.integer(8, signed=False)),
        (1e39, types.FLOAT32),
        (10**400, types.FLOAT64),
        ("ab", types.CHAR),
        ([1], types.tuple_of(types.INT, types.INT)),
    ],
)
def test_a_value_that_does_not_fit(value, declared):
    with pytest.raises(InvalidValueError, match=" is no "):
        conform(value, declared, PORTABLE)
