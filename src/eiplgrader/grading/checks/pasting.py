"""A test as YAML, to paste into a question file."""

import math
from typing import Any

import yaml

from eiplgrader.grading.question import Question
from eiplgrader.values.cases import UNSET, TestCase
from eiplgrader.values.data import Float32


class _Dumper(yaml.SafeDumper):
    def ignore_aliases(self, data: Any) -> bool:
        return True


class _Name(str):
    """A key, which unlike other text needs no quotes."""


# Quoted text means the same in YAML 1.1, which is written here, and in YAML 1.2, which is read.
_Dumper.add_representer(str, lambda d, text: d.represent_scalar(d.DEFAULT_SCALAR_TAG, text, '"'))
_Dumper.add_representer(_Name, lambda d, name: d.represent_str(str(name)))
_Dumper.add_representer(Float32, lambda d, number: d.represent_float(float(number)))
_Dumper.add_representer(tuple, lambda d, items: d.represent_sequence("!tuple", items))
_Dumper.add_representer(frozenset, lambda d, items: d.represent_set(items))


def as_yaml(question: Question, case: TestCase) -> str:
    """One item for `tests`, with the settings of the question's first test."""
    call, first, signature = case.call, question.tests[0].fields, question.signature
    names = list(map(_Name, call.parameter_names))
    fields: dict[str, Any] = {"parameters": dict(zip(names, call.arguments, strict=True))}
    declared = [parameter.type for parameter in signature.parameters]
    if call.parameter_types and list(call.parameter_types) != declared[: len(names)]:
        fields["parameter_types"] = dict(zip(names, call.parameter_types, strict=True))
    if call.expected_type not in (None, signature.returns or "void"):
        fields["expected_type"] = call.expected_type
    fields |= {k: first[k] for k in ("inplace", "tolerance", "unordered", "timeout") if k in first}
    if call.result_length is not None:
        fields["result_length"] = call.result_length
    results = {"expected": case.expected, "expected_argument": case.expected_argument}
    # A question file cannot hold bytes, but it computes what it is not given.
    if "!!binary" not in _flow([value for value in results.values() if value is not UNSET]):
        fields |= {key: value for key, value in results.items() if value is not UNSET}
    return "- " + "\n  ".join(f"{key}: {_flow(value)}" for key, value in fields.items())


def _flow(value: object) -> str:
    options: Any = {"width": math.inf, "allow_unicode": True, "sort_keys": False}
    # Within a list, a scalar comes without the mark that ends a document.
    return str(yaml.dump([value], Dumper=_Dumper, default_flow_style=True, **options)).strip()[1:-1]
