"""Test cases, and reading them from the dicts that users write."""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from functools import cached_property
from typing import Any, Final, Self

from eiplgrader import errors
from eiplgrader.errors import InvalidValueError
from eiplgrader.values import wire
from eiplgrader.values.conform import conform
from eiplgrader.values.data import Value, plain
from eiplgrader.values.render import render_call, render_value
from eiplgrader.values.spellings import Dialect, parse_type
from eiplgrader.values.types import Kind

DEFAULT_TIMEOUT = 5.0
_LARGEST = {"timeout": 86_400, "result_length": 100_000_000, "tolerance": 1e300}
UNSET: Final = ...  # an expected value that was not given, as None is a value like any other
KEYS = frozenset(
    {"parameters", "parameter_types", "expected", "expected_type", "expected_argument", "inplace"}
    | {"function_name", "timeout", "tolerance", "unordered", "result_length", "hidden"}
)


@dataclass(frozen=True)
class Call:
    """All of a test that may enter the sandbox or leave the machine: never its expected value."""

    function_name: str
    arguments: tuple[Value, ...]
    parameter_names: tuple[str, ...]
    parameter_types: tuple[str, ...] | None = None  # as the test spells them
    expected_type: str | None = None
    inplace: str = "0"
    timeout: float = DEFAULT_TIMEOUT
    result_length: int | None = None

    def __str__(self) -> str:
        return render_call(self.function_name, self.arguments)

    @property
    def wants_argument(self) -> bool:
        """Whether the first argument is to be sent back after the call."""
        return self.inplace != "0"

    @cached_property
    def _json(self) -> str:
        return wire.dumps([getattr(self, field.name) for field in fields(self)])

    def to_json(self) -> str:
        return self._json

    @classmethod
    def from_json(cls, text: str) -> Self:
        return cls(*wire.loads(text))

    def as_dict(self) -> dict[str, Any]:
        """In the form that executors take, with None standing in for the expected value."""
        case: dict[str, Any] = {
            "function_name": self.function_name,
            "parameters": dict(zip(self.parameter_names, self.arguments, strict=True)),
            "expected": None,
            "inplace": self.inplace,
            "timeout": self.timeout,
        }
        if self.parameter_types is not None:
            types = zip(self.parameter_names, self.parameter_types, strict=True)
            case["parameter_types"] = dict(types)
        optional = {"expected_type": self.expected_type, "result_length": self.result_length}
        return case | {key: value for key, value in optional.items() if value is not None}


@dataclass(frozen=True)
class TestCase:
    __test__ = False  # not a pytest class, despite the name

    call: Call
    expected: Value = UNSET
    expected_argument: Value = UNSET
    tolerance: float | None = None
    unordered: bool = False
    hidden: bool = False


def read_case(case: Mapping[str, Any], dialect: Dialect | None) -> TestCase:
    """Check a test case; its types too, given a dialect. `expected` may be left for later."""
    parameters = case.get("parameters")
    if not isinstance(parameters, Mapping):
        raise InvalidValueError(
            "A test case needs 'parameters': each parameter's name and value, in order"
        )
    inplace = str(case.get("inplace", "0"))
    if inplace not in ("0", "1", "2"):
        raise errors.InplaceModeError(inplace)
    if inplace != "0" and not parameters:
        raise InvalidValueError(f"Inplace mode {inplace} needs a parameter to check")
    static = dialect is not None and not dialect.dynamic
    if static:
        require_types(case)

    declared, expected_type = case.get("parameter_types") or {}, case.get("expected_type")
    if not isinstance(declared, Mapping):
        raise InvalidValueError("'parameter_types' must give each parameter's name and type")
    spellings = tuple(declared.get(name, "any") for name in parameters)
    arguments = tuple(
        _fitted(f"Parameter '{name}'", value, spelling, dialect)
        for (name, value), spelling in zip(parameters.items(), spellings, strict=True)
    )
    result_type = "any" if expected_type is None else expected_type
    if dialect and inplace != "0" and parse_type(str(result_type), dialect).kind is Kind.NULL:
        result_type = spellings[0]
    call = Call(
        function_name=str(case.get("function_name", "foo")),
        arguments=arguments,
        parameter_names=tuple(map(str, parameters)),
        parameter_types=spellings if declared or static else None,
        expected_type=expected_type,
        inplace=inplace,
        timeout=float(_amount(case, "timeout", zero=False) or DEFAULT_TIMEOUT),
        result_length=_amount(case, "result_length", whole=True),
    )
    expected_argument = case.get("expected_argument", UNSET)
    if expected_argument is not UNSET and inplace == "0":
        raise InvalidValueError("'expected_argument' needs inplace mode 1 or 2")
    return TestCase(
        call,
        expected=_fitted("'expected'", case.get("expected", UNSET), result_type, dialect),
        expected_argument=_fitted(
            "'expected_argument'", expected_argument, (*spellings, "any")[0], dialect
        ),
        tolerance=_amount(case, "tolerance"),
        unordered=_switch(case, "unordered"),
        hidden=_switch(case, "hidden"),
    )


def require_types(case: Mapping[str, Any]) -> None:
    missing = [key for key in ("parameter_types", "expected_type") if case.get(key) is None]
    if missing:
        raise InvalidValueError(errors.missing_type_information(missing))
    for name in case.get("parameters", ()):
        if isinstance(case["parameter_types"], Mapping) and name not in case["parameter_types"]:
            raise InvalidValueError(errors.missing_parameter_type(name))


def _fitted(label: str, value: object, spelling: object, dialect: Dialect | None) -> Value:
    if not isinstance(spelling, str):
        raise InvalidValueError(errors.invalid_type(str(spelling)))
    value = UNSET if value is UNSET else plain(value)
    if dialect is None:
        return value
    declared = parse_type(spelling, dialect)
    if value is UNSET:
        return UNSET
    try:
        return conform(value, declared, dialect)
    except InvalidValueError as error:
        raise InvalidValueError(f"{label} does not fit its type '{spelling}': {error}") from None


def _amount(case: Mapping[str, Any], key: str, *, whole: bool = False, zero: bool = True) -> Any:
    amount = case.get(key)
    if amount is None:
        return None
    is_number = isinstance(amount, int if whole else int | float) and not isinstance(amount, bool)
    if not is_number or not amount >= 0 or (amount == 0 and not zero):
        wanted = f"a {'whole ' * whole}number, {'0 or more' if zero else 'above 0'}"
        raise InvalidValueError(f"'{key}' must be {wanted}, not {render_value(amount)}")
    if amount > _LARGEST[key]:
        raise InvalidValueError(f"'{key}' is over the limit of {_LARGEST[key]:,}")
    return plain(amount)


def _switch(case: Mapping[str, Any], key: str) -> bool:
    switch = case.get(key, False)
    if not isinstance(switch, bool):
        raise InvalidValueError(f"'{key}' must be true or false, not {switch!r}")
    return switch
