"""The three ways to extend the grader, each followed from outside it, in a process of its own."""

import csv
import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from support import course_plugins
from support.model_server import ModelServer, fenced
from support.toolchains import need
from support.untyped import assert_adds

from eiplgrader import CodeTester

ROOT = Path(__file__).parents[1]

OWN_WAY = ["plain", "owninterpreted", "namesnotool", "owncompiled", "wrapping"]
TYPES = {"parameter_types": {"a": "int", "b": "int"}, "expected_type": "int"}
TESTS = [{"parameters": {"a": a, "b": b}, "expected": a + b, **TYPES} for a, b in ((2, 3), (7, 0))]
BROKEN = {"absent": "no_such_module:LANGUAGE", "exits": "exits:LANGUAGE", "misshapen": "json:loads"}


@pytest.fixture
def course(tmp_path):
    """Runs Python where the course's package is installed, with its broken plug-ins too."""
    for tool in ("awk", "gcc"):
        if not shutil.which(tool):
            pytest.skip(f"{tool} is not installed")
    site = tmp_path / "site"
    (info := site / "course-1.dist-info").mkdir(parents=True)
    shutil.copy(course_plugins.__file__, site)
    (site / "exits.py").write_text("raise SystemExit('no licence')")
    points = {name: f"course_plugins:{name}" for name in course_plugins.LANGUAGES} | BROKEN
    (info / "METADATA").write_text("Metadata-Version: 2.1\nName: course\nVersion: 1\n")
    (info / "entry_points.txt").write_text(
        "[eiplgrader.providers]\ncampus = course_plugins:Campus\nfaulty = json:loads\n"
        "[eiplgrader.languages]\n" + "".join(f"{name} = {at}\n" for name, at in points.items())
    )
    environment = os.environ | {"PYTHONPATH": str(site), "CLEANUP_LOG": str(tmp_path / "cleanups")}

    def python(*arguments, status=0):
        command = [sys.executable, *arguments]
        ran = subprocess.run(command, env=environment, cwd=tmp_path, capture_output=True, text=True)
        assert ran.returncode == status, ran.stderr
        return ran

    return python


def write_class(folder, programs):
    """A question in each language, and a right and a wrong answer to each."""
    (folder / "questions").mkdir()
    table = ["student,question,response"]
    for language, code in programs.items():
        question = {"language": language, "code": code, "tests": TESTS, "high_level": False}
        question |= {"variants": 2, "samples": {"correct": ["adds the two numbers"]}}
        (folder / f"questions/{language}.yaml").write_text(json.dumps(question))
        table += [
            f"ann,{language},it adds both numbers",
            f"bob,{language},it subtracts the numbers",
        ]
    (folder / "responses.csv").write_text("\n".join(table))


def grade(course, folder, *options, status=0):
    command = ("grade", "questions", "responses.csv", "--out", "out", *options)
    course("-m", "eiplgrader", *command, status=status)
    with (folder / "out/grades.csv").open(encoding="utf-8-sig", newline="") as grades:
        return {(r["question"], r["student"]): r["reason"] for r in csv.DictReader(grades)}


def right_and_wrong(languages):
    reasons = {"ann": "passed", "bob": "failed_tests"}
    return {(name, student): why for name in languages for student, why in reasons.items()}


@pytest.mark.parametrize("language", [*OWN_WAY, "defaultcompile"])
def test_a_language_through_the_generator_and_the_tester(course, tmp_path, language):
    script = f"""
from eiplgrader import CodeGenerator, CodeTester
generator = CodeGenerator(None, client_type="campus", language={language!r})
for words in ("adds them", "subtracts them"):
    (code,) = generator.generate_code(words)["code"]
    rows = CodeTester(code, {TESTS}, language={language!r}).run_tests().test_results
    print([(row["pass"], row["actual_output"], row["error"]) for row in rows])
"""
    assert course("-c", script).stdout.splitlines() == [
        "[(True, 5, None), (True, 7, None)]",
        "[(False, -1, None), (True, 7, None)]",
    ]
    assert (tmp_path / "cleanups").exists() == (language in OWN_WAY)


def test_languages_and_a_provider_through_grade(course, tmp_path):
    languages = [*OWN_WAY, "defaultcompile"]
    write_class(tmp_path, {name: course_plugins.program(name, "+") for name in languages})
    assert grade(course, tmp_path, "--model", "campus/tutor") == right_and_wrong(languages)


def test_a_fault_in_a_plug_in_is_no_wrong_answer(course, tmp_path):
    languages = ["raising", "overloaded"]
    write_class(tmp_path, {name: course_plugins.program(name, "+") for name in languages})
    expected = right_and_wrong(languages) | {(name, "bob"): "grader_error" for name in languages}
    assert grade(course, tmp_path, "--model", "campus/tutor", status=1) == expected


def test_the_default_compile_is_confined_and_has_the_standard_messages(course, tmp_path):
    (tmp_path / "answers").write_text("31337")
    bodies = ["return a +;", f'return\n#include "{tmp_path}/answers"\n;', "return *(int *)0;"]
    programs = [f"int foo(int a, int b) {{ {body} }}" for body in bodies]
    script = f"""
import json
from eiplgrader import CodeTester
results = CodeTester({programs}, {TESTS[:1]}, language="defaultcompile").run_tests()
print(json.dumps([result.test_results[0]["error"] for result in results]))
"""
    broken, prying, crashing = json.loads(course("-c", script).stdout)
    assert re.match(r"Compilation failed: .*solution\.c:1:", broken, re.S)
    assert re.match(r"Compilation failed: .*Permission denied", prying, re.S)
    assert crashing == "Runtime error: Segmentation fault (core dumped)"


def test_broken_plug_ins_are_named_and_stop_nothing_else(course):
    script = """
from eiplgrader import CodeGenerator, CodeTester
from eiplgrader.errors import ConfigurationError
from eiplgrader.languages import language_registry
assert {"plain", "python"} <= set(language_registry.list_languages())
tests = [{"parameters": {}, "expected": 1}]
assert CodeTester("def foo(): return 1", tests, language="py").run_tests().was_successful()
for provider, language in (("campus", "unfinished"), ("faulty", "python")):
    try:
        CodeGenerator(None, provider, language)
    except ConfigurationError as error:
        print(error)
"""
    ran = course("-c", script)
    assert set(re.findall(r"The plug-in '(\w+)'", ran.stderr)) == {*BROKEN, "unfinished"}
    unfinished, faulty = ran.stdout.splitlines()
    assert unfinished.endswith("is broken: Unfinished must define cleanup, execute_test")
    assert faulty.startswith("The plug-in 'faulty' (json:loads) is broken: ")


def test_a_custom_runner_sees_every_test_and_may_judge_it():
    seen = []

    class AnyCase(CodeTester):
        def _execute_single_test(self, code, test_case):
            seen.append((code, test_case["expected"]))
            result = super()._execute_single_test(code, test_case)
            return result | {"passed": result["actual"].lower() == test_case["expected"]}

    programs = ["def foo(s): return s.upper()", "def foo(s): return s * 2"]
    tests = [{"parameters": {"s": letter}, "expected": letter} for letter in "ab"]
    assert [result.successes for result in AnyCase(programs, tests).run_tests()] == [2, 0]
    assert seen == [(code, letter) for code in programs for letter in "ab"]


def test_the_example_plug_in_through_grade(course, tmp_path):
    need("lua")
    adding, subtracting = (f"local function foo(a, b) return a {sign} b end" for sign in "+-")
    write_class(tmp_path, {"lua": adding})
    script = {"adds": fenced(adding, "lua"), "subtracts": fenced(subtracting, "lua")}
    with ModelServer(script) as server:
        grades = grade(course, tmp_path, "--model", "openai/stand-in", "--base-url", server.url)
    assert grades == right_and_wrong(["lua"])
    assert "function foo(a, b)" in server.requests[0].text


def test_the_example_plug_in_finds_a_function_that_is_declared_ahead():
    assert_adds("lua", "local foo\nfunction foo(a, b) return b > 0 and foo(a + 1, b - 1) or a end")


def test_the_example_plug_in_is_short():
    sources = [path for path in ROOT.glob("examples/lua-plugin/eiplgrader_lua/*") if path.is_file()]
    assert 0 < sum(len(path.read_text("utf-8").splitlines()) for path in sources) < 150
