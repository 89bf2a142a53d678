"""Signatures, and test cases in which a pointer may be an array, a string or one value."""

from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, Any

from eiplgrader import errors
from eiplgrader.languages.adapter import StandardAdapter
from eiplgrader.languages.cfamily import declarations
from eiplgrader.languages.cfamily.targets import Target, UnknownLengthError, choose_target
from eiplgrader.languages.syntax import Signature
from eiplgrader.values.cases import Call, TestCase
from eiplgrader.values.data import Value
from eiplgrader.values.spellings import Dialect, parse_type
from eiplgrader.values.types import Kind, Type

if TYPE_CHECKING:
    from tree_sitter import Node


class CFamilyAdapter(StandardAdapter):
    dialect: Dialect

    def signatures(self, root: "Node") -> Iterator[Signature]:
        return (function.signature for function in declarations.functions(root))

    def type_of(self, spelling: str | None) -> Type:
        return parse_type(spelling or "any", self.dialect)

    def target(self, root: "Node", call: Call) -> Target:
        return choose_target(root, call, self.dialect)

    def read_case(self, case: Mapping[str, Any], **defaults: Any) -> TestCase:
        read = dict(case)
        values, spellings = read.get("parameters"), read.get("parameter_types")
        if isinstance(values, Mapping) and isinstance(spellings, Mapping):
            read["parameter_types"] = {
                name: self._meant(spelling, values[name]) if name in values else spelling
                for name, spelling in spellings.items()
            }
        if "expected" in read and "expected_type" in read:
            read["expected_type"] = self._meant(read["expected_type"], read["expected"])
        return super().read_case(read, **defaults)

    def check_call(self, code: str, call: Call) -> None:
        if call.result_length is None and self.type_of(call.expected_type).kind is Kind.LIST:
            try:
                self.target(self.parse(code).root_node, call)
            except UnknownLengthError as error:
                raise errors.InvalidValueError(f"The test {call} is refused: {error.why}") from None
            except errors.StructuralError:
                pass  # the program's own fault, which its result will show

    def _meant(self, spelling: Any, value: Value) -> Any:
        """A pointer that holds one value, or none, is an optional."""
        if not isinstance(spelling, str) or not spelling.rstrip().endswith("*"):
            return spelling
        pointee = spelling.rstrip()[:-1].strip()
        if value is None and self.type_of(spelling).kind not in self.dialect.nullable:
            return f"optional<{spelling}>"
        if isinstance(value, int | float) and self.type_of(spelling).kind is Kind.LIST:
            return spelling if self.type_of(pointee).items else f"optional<{pointee}>"
        return spelling
