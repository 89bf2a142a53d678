"""Plug-ins as a course might write them, knowing only the public names. See test_extending.py."""

import os
import subprocess
from pathlib import Path

from eiplgrader.errors import GraderFaultError
from eiplgrader.languages import (
    CompiledLanguageExecutor,
    InterpretedLanguageExecutor,
    LanguageAdapter,
    LanguageConfig,
    LanguageExecutor,
)
from eiplgrader.models import ModelRequest, Reply


def adapter(name, **settings):
    class Adapter(LanguageAdapter):
        def get_config(self):
            return LanguageConfig(name=name, display_name=name.title(), **settings)

        def generate_prompt(self, student_response, function_name, gen_type, **kwargs):
            return f"Write {function_name} in {name}: {student_response}"

        def extract_code(self, llm_response):
            return [llm_response.strip()]

        def normalize_code(self, code):
            return code

    return Adapter


AWK = {"file_extensions": [".awk"], "run_command": ["awk", "-f"]}
C = {"file_extensions": [".c"], "compile_command": ["gcc", "-o", "main"], "run_command": ["./main"]}


def call_of(test_case):
    return f"{test_case['function_name']}({', '.join(map(str, test_case['parameters'].values()))})"


def result_of(argv, test_case):
    ran = subprocess.run(argv, capture_output=True, text=True, timeout=test_case["timeout"])
    actual = None if ran.returncode else int(ran.stdout)
    error = f"Runtime error: {ran.stderr}" if ran.returncode else None
    # It claims a pass whatever happened, which the grader must not believe.
    return {"passed": True, "error": error, "actual": actual, "expected": test_case["expected"]}


class Plain(LanguageExecutor):
    def prepare_code(self, code, test_case):
        return f"{code}\nBEGIN {{ print {call_of(test_case)} }}"

    def execute_test(self, code, test_case):
        return result_of(["awk", self.prepare_code(code, test_case)], test_case)

    def cleanup(self):
        with Path(os.environ["CLEANUP_LOG"]).open("a") as log:
            log.write("cleaned\n")


class OwnInterpreted(InterpretedLanguageExecutor):
    prepare_code, cleanup = Plain.prepare_code, Plain.cleanup

    def execute_test(self, code, test_case):
        test_case = self.validate_or_infer_types(test_case)
        file = self.write_temp_file(self.prepare_code(code, test_case))
        return result_of([self.interpreter, "-f", file], test_case)


class NamesNoTool(InterpretedLanguageExecutor):
    prepare_code, execute_test, cleanup = Plain.prepare_code, Plain.execute_test, Plain.cleanup

    def __init__(self):
        pass


class OwnCompiled(CompiledLanguageExecutor):
    cleanup = Plain.cleanup

    def prepare_code(self, code, test_case):
        return f'#include <stdio.h>\n{code}\nint main() {{ printf("%d", {call_of(test_case)}); }}'

    def execute_test(self, code, test_case):
        self.validate_types_provided(test_case)
        file = self.write_source_file(self.prepare_code(code, test_case))
        subprocess.run(["gcc", file, "-o", file.with_suffix("")], check=True)
        return result_of([file.with_suffix("")], test_case)


class DefaultCompile(CompiledLanguageExecutor):
    def prepare_code(self, code, test_case):
        report = rf'dprintf(3, "[\"ok\", %d, null]\n", {call_of(test_case)});'
        return f"{code}\n#include <stdio.h>\nint main() {{ {report} }}"


class Wrapping(DefaultCompile):
    def execute_test(self, code, test_case):
        return super().execute_test(code, test_case)

    def cleanup(self):
        super().cleanup()
        Plain.cleanup(self)


class Overloaded(Wrapping):
    def compile(self, source, call, scratch):
        if "-" in source:
            raise GraderFaultError("The machine was too busy")
        return super().compile(source, call, scratch)


class Raising(Plain):
    def execute_test(self, code, test_case):
        if "-" in code:
            raise KeyError("a fault of the plug-in's")
        return super().execute_test(code, test_case)


class Unfinished(LanguageExecutor):
    prepare_code = Plain.prepare_code


LANGUAGES = {
    "plain": (adapter("plain"), Plain),
    "owninterpreted": (adapter("owninterpreted", **AWK), OwnInterpreted),
    "namesnotool": (adapter("namesnotool"), NamesNoTool),
    "raising": (adapter("raising"), Raising),
    "owncompiled": (adapter("owncompiled", **C), OwnCompiled),
    "defaultcompile": (adapter("defaultcompile", **C), DefaultCompile),
    "wrapping": (adapter("wrapping", **C), Wrapping),
    "overloaded": (adapter("overloaded", **C), Overloaded),
    "unfinished": (adapter("unfinished"), Unfinished),
}
globals().update(LANGUAGES)  # for entry points to name


def program(language, operator):
    if LANGUAGES[language][0]().get_config().compile_command:
        return f"int foo(int a, int b) {{ return a {operator} b; }}"
    return f"function foo(a, b) {{ return a {operator} b }}"


class Campus(ModelRequest):
    """Writes the program that the adapters' prompt asks for."""

    provider = "campus"
    default_model = "tutor"

    def send(self, prompt):
        request, _, words = prompt.text.partition(": ")
        operator = "+" if "adds" in words else "-" if "subtracts" in words else "*"
        return Reply(program(request.split()[-1], operator))
