"""An autograder for "Explain in Plain Language" questions."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from eiplgrader.codegen import CodeGenerator
    from eiplgrader.tester import CodeTester, CodeTestResult

__all__ = ["CodeGenerator", "CodeTestResult", "CodeTester"]

_HOMES = {"CodeGenerator": "codegen", "CodeTester": "tester", "CodeTestResult": "tester"}


def __getattr__(name: str) -> object:
    # On first use, so that importing the package and `--help` stay instant.
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
