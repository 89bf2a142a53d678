import shutil
from functools import partial

import pytest
from support import untyped
from support.toolchains import need

from eiplgrader.errors import ToolchainError
from eiplgrader.languages import language_registry

call, result = partial(untyped.call, "typescript"), partial(untyped.result, "typescript")

ADD = "function foo(a: number, b: number): number { return a + b; }\n"


@pytest.mark.parametrize(
    "code",
    [
        "enum Sign { Minus = -1, Zero, Plus }\nconst enum Two { Is = 2 }\n"
        "const foo = (a: number, b: number) => a + b * Sign.Plus + Two.Is - 2",
        "namespace Maths.Sums {\n"
        "export function foo(a: number, b: number): number { return b ? foo(a + 1, b - 1) : a } }",
        "export namespace Sums { export const foo = (a: number, b: number) => a + b }",
        "class Sum { total = this.a + this.b\n"
        "constructor(private a: number, readonly b: number) {} }"
        "\nfunction foo(a: number, b: number) { return new Sum(a, b).total }",
        "function foo(a: string, b: string): string;\nfunction foo(a: number, b: number): number;\n"
        "function foo(a: any, b: any) { return a + b }",
        "const foo = <const T extends number,>(a: T, b: T, c?: T) => (<number>a + b!) as number",
        "const zero = { is: 0 } satisfies Record<string, number>\n"
        "function foo(this: void, a: number, b: number) { return a + b + zero.is }",
        "type Sum = (a: number, b: number) => number\n"
        "const foo: Sum = (a, b) => a + b\nexport = foo",
        "abstract class Solution { private static foo(a: number, b: number) { return a + b } }",
        "import type { X } from './x'\nimport assert = require('assert')\n"
        "function foo(a: X, b: Unknown): boolean { assert.ok(a); return a + b }\nexport {}",
        "function foo(a: number, b: number) { for (i = 0; i < b; i++) a++; return a }",
        ADD + "Example usage:\nconsole.log(foo(1, 2);",
        "function foo<T extends bigint>(a: T, b: T) { return BigInt(0) + a + b }",
        "/// <reference path='/etc/hostname' />\n" + ADD + "const n: number = await foo(1, 2)",
    ],
)
def test_the_whole_language_runs_and_types_are_not_checked(code):
    untyped.assert_adds("typescript", code)


@pytest.mark.parametrize(
    ("spelling", "body", "argument", "value"),
    [
        ("Map<number, Set<string>>", "[...x].map(([k, v]) => k + v.size)", {"1": ["a"]}, [2]),
        ("Map<string, number>", "[...x]", {"1": 2}, [["1", 2]]),
        ("Record<string, bigint[]>", "typeof x.a[0]", {"a": [1]}, "bigint"),
        ("[name: string, count: bigint]", "x.map((y) => typeof y)", ["a", 1], ["string", "bigint"]),
        ("ReadonlySet<number> | null", "x.size", [1, 1, 2], 2),
        ("number | bigint", "typeof x", 1, "number"),
        ("number | bigint", "typeof x", 10**18, "bigint"),
        ("Float64Array", "x.constructor.name", [1.5], "Float64Array"),
        ("Tree[]", "x[0].below[0].tags.size", [{"below": [{"tags": ["a"]}]}], 1),
        ("(number | undefined)[]", "x[0] === undefined", [None], True),
        ("number | undefined | null", "x === null", None, True),
        ("number = 7", "x", None, 7),
        ("Loop", "x", [[1]], [[1]]),
    ],
)
def test_arguments_take_the_type_that_the_function_declares(spelling, body, argument, value):
    types = "interface Tree { below: Tree[]; tags: Set<string> }\ntype Loop = [Loop, Loop] | Loop\n"
    assert result(f"{types}const foo = (x: {spelling}) => {body}", argument) == value


def test_the_functions_type_overrides_the_tests():
    code = "const foo = (x: Record<string, number>) => x.a"
    assert result(code, {"a": 1}, parameter_types={"p0": "Map<string, int>"}) == 1


@pytest.mark.parametrize(
    ("spelling", "argument", "details"),
    [
        ("number", 2**53 + 1, "a number cannot hold 9007199254740993 exactly"),
        ("bigint", 2.5, "2.5 is no bigint"),
        ("Uint8Array", [256], "256 does not fit Uint8Array"),
    ],
)
def test_an_argument_is_never_rounded_to_fit(spelling, argument, details):
    row = call(f"const foo = (x: {spelling}) => x", argument)
    assert row["error"] == f"Parameter type mismatch: {details}"


@pytest.mark.parametrize(
    ("line_7", "error"),
    [
        ("throw new Error('no')", "Runtime error: Error: no (line 7)"),
        (
            "let a = 2",
            "Compilation failed: SyntaxError: Identifier 'a' has already been declared (line 7)",
        ),
        ("return a +;", "Compilation failed: solution.ts:7:11: error TS1109: Expression expected."),
    ],
)
def test_lines_point_into_the_typescript(line_7, error):
    head = "interface A {\n  b: number\n}\nenum E { A, B, C }\n\nfunction foo(a: A) {\n"
    assert call(head + line_7 + "\n}", 1)["error"] == error


def test_a_program_too_deep_for_the_compiler_harms_no_other():
    deep = "const foo = (a: number) => " + "(" * 5000 + "a" + ")" * 5000
    row = call(deep, 1, expected=1)  # the native compiler has the stack for it
    assert row["pass"] or row["error"].startswith("Compilation failed: ")
    assert result(ADD, 20, 22) == 42


def test_a_signature_comes_with_the_types_that_it_names():
    code = """
enum Size { Small, Large }
type Unused = string;
interface Order { size: Size } // DROP
export const foo = <T>(orders: Order[], tag?: T): Promise<number> => work(orders);
"""
    signature = language_registry.get_adapter("ts").find_signature(code, "foo")
    assert signature.text.splitlines() == [
        "enum Size { Small, Large }",
        "interface Order { size: Size }",
        "function foo<T>(orders: Order[], tag?: T): Promise<number>",
    ]
    assert [(p.name, p.type) for p in signature.parameters] == [("orders", "Order[]"), ("tag", "T")]


def test_the_compiler_is_found_behind_a_shim(tmp_path, monkeypatch):
    need("typescript")
    (tmp_path / "tsc").write_text(f'#!/bin/sh\nexec "{shutil.which("tsc")}" "$@"\n')
    (tmp_path / "tsc").chmod(0o700)
    monkeypatch.setenv("PATH", str(tmp_path), prepend=":")
    executor = language_registry.get_executor("typescript")
    assert executor.execute_test(ADD, {"parameters": {"a": 1, "b": 2}, "expected": 3})["passed"]
    executor.cleanup()


def test_a_missing_compiler_has_the_standard_message(tmp_path, monkeypatch):
    need("javascript")
    (tmp_path / "node").symlink_to(language_registry.get_executor("javascript").interpreter)
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(
        ToolchainError, match=r"^Compilation failed: tsc not found\. Please install"
    ):
        language_registry.get_executor("typescript").toolchain_version()
