"""The error hierarchy, and every standard message."""

import os
from typing import Any


class EiplGraderError(Exception):
    """The base of every error that this package raises on purpose."""

    def __reduce__(self) -> tuple[Any, ...]:
        # Subclasses build their message in __init__, so a process pool must not call it again.
        return _restore, (type(self), *self.args), vars(self)


def _restore(kind: type[EiplGraderError], *args: object) -> EiplGraderError:
    return kind.__new__(kind, *args)


class GenerationError(EiplGraderError):
    """A model could not be asked, or gave nothing usable."""


class ConfigurationError(EiplGraderError):
    """The set-up is wrong, and only the person running the grader can mend it."""


class InvalidValueError(ConfigurationError, ValueError):
    """An argument, a type or a test case that cannot be used."""


class InputError(InvalidValueError):
    """A fault in a user's file, with its place."""

    def __init__(self, file: str | os.PathLike[str], line: int | None, cause: str) -> None:
        super().__init__(f"{file}: {cause}" if line is None else f"{file}, line {line}: {cause}")
        self.file, self.line, self.cause = file, line, cause


class InplaceModeError(InvalidValueError):
    def __init__(self, mode: object) -> None:
        super().__init__(
            f"Invalid inplace mode: {mode}\n"
            'Valid modes: "0" (return value), "1" (modify in-place), "2" (both)'
        )


class SandboxUnavailableError(ConfigurationError):
    """This machine cannot confine code."""


class ToolchainError(ConfigurationError):
    """A compiler or runtime is missing or broken, which is never the program's fault."""


class TestingError(EiplGraderError):
    """A program could not be run to a result."""

    __test__ = False  # not a pytest class, despite the name


class StructuralError(TestingError):
    """The program lacks the function, or the function has other parameters."""


class FunctionNotFoundError(StructuralError):
    def __init__(self, function_name: str) -> None:
        super().__init__(f"Function '{function_name}' not found in the code")


class ParameterCountError(StructuralError):
    def __init__(self, expects: int, provided: int) -> None:
        super().__init__(
            f"Parameter count mismatch: function expects {expects} parameters, "
            f"but {provided} provided"
        )


class ParameterTypeError(StructuralError):
    def __init__(self, details: str) -> None:
        super().__init__(f"Parameter type mismatch: {details}")


class MissingImportError(StructuralError):
    def __init__(self, module: str) -> None:
        super().__init__(runtime_error(f"the module '{module}' is not installed"))


class CompilationError(TestingError):
    def __init__(self, compiler_output: str) -> None:
        super().__init__(f"Compilation failed: {compiler_output}")


class ExecutionError(TestingError):
    """The program raised an exception, crashed or broke a limit."""

    def __init__(self, details: str) -> None:
        super().__init__(runtime_error(details))


class ExecutionTimeoutError(TestingError):
    def __init__(self) -> None:
        super().__init__(EXECUTION_TIMEOUT)


class GraderFaultError(TestingError):
    """The machinery failed (an overloaded machine, a full disk), so trying again may work."""


EXECUTION_TIMEOUT = "Execution timeout"
SEGMENTATION_FAULT = "Segmentation fault (core dumped)"
_MISSING_TYPES = "Missing required type information:\n"


def runtime_error(details: str) -> str:
    return f"Runtime error: {details}"


def missing_compiler(compiler: str, language: str) -> str:
    advice = f"{compiler} not found. Please install {language} development tools."
    return str(CompilationError(advice))


def missing_runtime(command: str, product: str) -> str:
    return runtime_error(f"{command} command not found. Please install {product}.")


def is_missing_tool(message: str) -> bool:
    return " not found. Please install " in message


def haskell_type_mismatch(expected: str, actual: str) -> str:
    return f"Couldn't match expected type '{expected}' with actual type '{actual}'"


def missing_type_information(keys: list[str]) -> str:
    return (
        _MISSING_TYPES
        + "".join(f"- {key} not provided\n" for key in keys)
        + "\nTest case must include:\n"
        "{\n"
        '    "parameters": {...},\n'
        '    "parameter_types": {"param1": "type1", ...},\n'
        '    "expected": ...,\n'
        '    "expected_type": "type"\n'
        "}"
    )


def missing_parameter_type(parameter: str) -> str:
    return f"{_MISSING_TYPES}- parameter_types['{parameter}'] not provided"


def invalid_type(spelling: str) -> str:
    return (
        f"Invalid type string: '{spelling}'\n"
        "Supported types: int, double, float, string, bool, "
        "int[], double[], float[], string[], bool[]"
    )
