import shutil
from functools import partial

import pytest
from support import untyped
from support.toolchains import need

from eiplgrader.errors import ToolchainError
from eiplgrader.languages import language_registry
from eiplgrader.values.data import Opaque

call, result = partial(untyped.call, "javascript"), partial(untyped.result, "javascript")
assert_adds = partial(untyped.assert_adds, "javascript")

ADD = "function foo(a, b) { return a + b; }\n"

FORMS = [
    "var foo = function (a, b) { return a + b }",
    "foo = (a, b) => a + b",
    "export const foo = async (a, b) => a + b",
    "export default function (a, b) { return a + b }",
    "const add = (a, b) => a + b\nexport { add as foo }",
    "exports.foo = (a, b) => b ? exports.foo(a + 1, b - 1) : a",
    "module.exports = function (a, b) { return a + b }",
    "module.exports = { foo(a, b) { return this.add(a, b) }, add: (a, b) => a + b }",
    "class Solution { static foo(a, b) { return a + b } }",
    "class Any { #zero = 0; foo(a, b) { return a + b + this.#zero } }\nnew Any().foo(1, 2)",
    "export default class { foo = (a, b) => a + b }",
    "function S() {}\nS.prototype.foo = function (a, b) { return b ? this.foo(a + 1, b - 1) : a }",
    "const tools = { sums: { foo: (a, b) => a + b } }",
    "(function () { function foo(a, b) { return b ? foo(a + 1, b - 1) : a }\n"
    "globalThis.foo = foo })()",
    "const keep = f => (...xs) => f(...xs)\nconst foo = keep((a, b) => b ? foo(a + 1, b - 1) : a)",
    "let foo\nfoo = ((f) => f)(function (a, b) { return b ? foo(a + 1, b - 1) : a })",
    "class S { constructor(options) { this.k = options.k } foo(a, b) { return a + b } }",
    "function foo() { return arguments[0] + arguments[1] }",
    "const foo = (...xs) => xs[0] + xs[1]",
    "function foo(a, b, memo = {}) { return a + b }",
    "function foo(a, b, c) { c = c || 0; return a + b + c }",
    "function foo(a, b, c) { if (c === undefined) c = 0; return a + b + c }",
    "function foo(a) { return 0 }\n" + ADD,
    "\ufeff" + ADD.replace("\n", "\r\n") + "// the end",
]

HABITS = [
    ADD + "while (true) foo(1, 2)",
    ADD + "function main() { for (;;) foo(1, 2) }\nif (true) main()",
    ADD + "const out = foo(1, 2)\nconst out = foo(3, 4)\nconsole.log(out.x.y)",
    ADD + "const n = prompt('A number?') // asks\nalert(n) // tells\nthrow new Error('done')",
    ADD + "describe('foo', () => { it('adds', () => expect(foo(1, 2)).toBe(3)) })",
    ADD + "const rl = readline.createInterface({ input: process.stdin })\nrl.on('line', foo)",
    ADD + "setInterval(() => { throw new Error('late') }, 1)\nPromise.reject(new Error('lost'))",
    ADD + "if (require.main !== module) return\nfor (;;) foo(1, 2)",
    ADD + "Example usage:\nconsole.log(foo(1, 2);\nfoo(1, 2) -> 3",
    "let zero\nasync function start() { zero = 0 }\nawait start()\nconst foo = (a, b) => a+b+zero",
    ADD + "foo = foo(1, 2)",
    ADD + "const answer = await new Promise(() => {})",
    ADD + "for (;;) try { prompt('A number?'); break } catch {}",
    "const steps = new Map()\nsteps.set('+', (a, b) => foo(a + 1, b - 1))\n"
    "const foo = (a, b) => b ? steps.get('+')(a, b) : a",
    "function foo(a, b) { util.calls = (util.calls ?? 0) + 1; return a + b + util.calls - 1 }",
    "function foo(a, b) { a += process.env.n ?? 0; process.env.n = 1; return a + b }",
    ADD + "if (import.meta.main) await import('left-pad')",
    "let calls = 0\nfunction foo(a, b) { const result = a + b + calls++; return result }\n"
    "const result = foo(1, 2)",
    "const N = 20, table = []\nfor (let i = 0; i < N; i++) table.push(i)\n"
    "const foo = (a, b) => table[a + b]",
    "const table = []\nconst fill = () => { for (i = 0; i < 20; i++) table[i] = i }\n"
    "const filled = fill();fill();function foo(a, b) { return table[a + b] }",
    "function foo(a, b) { return a + b + foo.zero }\nfoo.zero = 0",
    "import assert, { ok as check } from 'node:assert'\nimport { sum } from 'lodash'\nimport 'x'\n"
    "function foo(a, b) { check(a); assert(b); return a + b }",
    "import { createRequire } from 'module'\nconst require = createRequire(import.meta.url)\n"
    "const module = 0, console = 0, exports = 0\n" + ADD,
    "const unused = require('lodash')\n" + ADD,
    "function foo(a, b) { path = [a, b]; process.stdout.write('.'); return path[0] + path[1] }",
    "class Map { constructor() { this.zero = 0 } }\nconst JSON = null\n"
    "const foo = (a, b) => a + b + new Map().zero",
    "Object.defineProperty(Array.prototype, 'sum', { value() { return this[0] + this[1] } })\n"
    "const foo = (a, b) => [a, b].sum()",
    "JSON.stringify = () => '0'; Array.prototype.toJSON = () => 0; Object.prototype.list = 1\n"
    + ADD,
    "function foo(a, b) { Math.calls = (Math.calls ?? 0) + 1; return a + b + Math.calls - 1 }",
    "function foo(a, b) { const was = Math.abs(0); Math.abs = () => 1; return a + b + was }",
    "async function foo(a, b) {\n setTimeout(() => { throw new Error('late') }, 30)\n"
    " await new Promise(done => setTimeout(done, 20)); return a + b }",
]


@pytest.mark.parametrize("code", FORMS)
def test_the_function_is_found_in_any_form(code):
    assert_adds(code)


@pytest.mark.parametrize("code", HABITS)
def test_habits_are_forgiven(code):
    assert_adds(code)


def test_a_method_of_the_same_name_is_no_example_call():
    code = "const seen = new Set()\nseen.add(1)\nconst add = (a) => a + seen.size"
    assert result(code, 1, function_name="add") == 2


@pytest.mark.parametrize(
    ("expression", "value"),
    [
        ("undefined", None),
        ("[undefined, , -0]", [None, None, 0]),
        ("2n ** 100n", 2**100),
        ("-(2n ** 100n)", -(2**100)),
        ("2 ** 64", float(2**64)),
        ("1e21", 1e21),
        ("-1 / 0", float("-inf")),
        ("new Map([[1, new Set(['a'])]])", {1: {"a"}}),
        ("new Uint8Array([1, 2])", [1, 2]),
        ("(function* () { yield 1; yield 2 })()", [1, 2]),
        ("(async function* () { yield 1 })()", [1]),
        ("{ *[Symbol.iterator]() { yield 1 } }", [1]),
        ("new Map([[1, 2]]).keys()", [1]),
        ("'ab'.match(/a/)", ["a"]),
        ("new String('a')", "a"),
        ("'😀'[0]", "\ud83d"),
        ("Object.assign(Object.create(null), { map: 1 })", {"map": 1}),
        ("new (class Point { x = 1; toJSON() { return 5 } })()", {"x": 1}),
        ("new Date(0)", Opaque("Date")),
        ("() => 1", Opaque("function")),
    ],
)
def test_a_result_is_what_it_really_is(expression, value):
    actual = result(f"const foo = () => ({expression})")
    assert (actual, type(actual)) == (value, type(value))


def test_a_rounded_integer_does_not_pass_for_the_exact_one():
    assert not call("const foo = () => 3 ** 40", expected=3**40)["pass"]
    assert call("const foo = () => 2 ** 70", expected=2**70)["pass"]


@pytest.mark.parametrize(
    ("body", "argument", "value"),
    [
        ("x instanceof Array && x[0] instanceof Object", [{}], True),
        ("Object.keys(x)", {"__proto__": 1, "b": 2}, ["__proto__", "b"]),
        ("x.get('a')", {"a": 1}, 1),
        ("{ for (const [k, v] of x) return k + v }", {"a": 1}, "a1"),
        ("x.has(2)", [1, 2], True),
        ("x.size", [1, 2], 2),
        ("x.size", {"size": 7}, 7),
        ("[...x.keys()]", [5, 6], [0, 1]),
        ("typeof x", 2**53 - 1, "number"),
        ("typeof x", 10**18, "number"),
        ("typeof x", 2**53 + 1, "bigint"),
        ("x % 10n", 123, 3),
        ("{ x = x / 10n; return x }", 123, 12),
        ("{ x = new Map(Object.entries(x)); return x.get('a') }", {"a": 1}, 1),
        ("{ const n = x.length; x = new Set(x); x.add(5); return n }", [1, 1], 2),
        ("{ if (!Array.isArray(x)) return x.a; for (const y of x) return y }", {"a": 1}, 1),
        ("{ if (x === 0) return 0; x = BigInt(x); return x + 1n }", 0, 0),
        ("[[new Set(), x.join('')]].map(([x, y]) => x.has(y))", [1], [False]),
        ("((x) => x * 2n)(BigInt(x + 1))", 1, 4),
    ],
)
def test_arguments_take_the_form_that_the_function_uses(body, argument, value):
    assert result(f"const foo = (x) => {body}", argument) == value


@pytest.mark.parametrize(
    ("spelling", "argument", "kind"),
    [
        ("Map<string, int>", {"a": 1}, "Map"),
        ("map<string, int>", {"a": 1}, "Object"),
        ("set<int>", [1], "Set"),
        ("bigint", 1, "BigInt"),
        ("int", 1, "Number"),
        ("Uint8Array", [1], "Uint8Array"),
    ],
)
def test_arguments_take_the_form_that_the_test_declares(spelling, argument, kind):
    code = "const foo = (x) => x.constructor.name"
    assert result(code, argument, parameter_types={"p0": spelling}) == kind


def test_deep_recursion_works_and_endless_recursion_is_an_error():
    code = "function foo(n) {\n  return n === 0 ? 0 : 1 + foo(n - 1);\n}"
    assert result(code, 200_000) == 200_000
    assert call(code, -1)["error"].startswith("Runtime error: RangeError: Maximum call stack size")


@pytest.mark.parametrize(
    ("code", "error"),
    [
        (
            "import {\n ok\n} from 'assert'\nfoo(\n1)\nexport function foo(a) {\n  a.b.c\n}",
            "Runtime error: TypeError: Cannot read properties of undefined (reading 'c') (line 7)",
        ),
        ("const foo = async (a) => { throw 'no' }", "Runtime error: Uncaught 'no'"),
        (
            "const foo = (a) => new Promise(() => {})",
            "Runtime error: Error: the function's promise never settled",
        ),
        (
            "const foo = (a) => new Promise(() => setTimeout(() => { throw new Error('no') }))",
            "Runtime error: Error: no (line 1)",
        ),
        (
            "const table = build()\nconst foo = (a) => table[a]",
            "Runtime error: ReferenceError: build is not defined (line 1)",
        ),
        (
            "'use strict'\nfunction foo(a) { total = a }\nfoo(1)",
            "Runtime error: ReferenceError: total is not defined (line 2)",
        ),
        (
            "const total = 0\nfunction foo(a) { total += a }\nfoo(1)",
            "Runtime error: TypeError: Assignment to constant variable. (line 2)",
        ),
        (
            "function foo(a) { const xs = []; xs.push(xs); return xs }",
            "Runtime error: RangeError: the result is nested more than 100 deep, or holds itself",
        ),
        (
            "import _ from 'lodash'\nconst foo = (a) => _.sum([a])",
            "Runtime error: the module 'lodash' is not installed",
        ),
        (
            "function foo(a) {\n  return a\n",
            "Compilation failed: SyntaxError: Unexpected end of input (line 2)",
        ),
        (
            "function foo(a, b) { return a + b }",
            "Parameter count mismatch: function expects 2 parameters, but 1 provided",
        ),
        (
            "function foo(a, b) { return (b + a) / 2 + (b) }",
            "Parameter count mismatch: function expects 2 parameters, but 1 provided",
        ),
        ("module.exports = function bar(a) {}", "Function 'foo' not found in the code"),
        ("const foo = 5", "Function 'foo' not found in the code"),
    ],
)
def test_errors(code, error):
    assert call(code, 1)["error"] == error


@pytest.mark.parametrize(
    "code",
    [
        "function foo(a) {\n  if (a) a++ }\n  foo(a - 1)\n}",
        "function foo(a) {\nif (a) a++ }\n}\nreturn foo(a - 1)",
        "function foo(a) { return half(a) }\nfunction half(a) { foo(a / ) }",
        "function foo(a) { return SIZES[a] }\nSIZES = [1,, 2 3]\nfoo(1)",
    ],
)
def test_a_syntax_error_in_what_the_function_needs_is_not_forgiven(code):
    assert call(code, 1)["error"].startswith("Compilation failed: SyntaxError")


def test_a_standard_function_does_not_stand_in_for_a_missing_one():
    row = call("function other(x) {}", "12", function_name="parseInt")
    assert row["error"] == "Function 'parseInt' not found in the code"
    row = call("const path = require('path')", "a", function_name="join")
    assert row["error"] == "Function 'join' not found in the code"
    assert result("parseInt = (x) => x + '!'", "12", function_name="parseInt") == "12!"


@pytest.mark.parametrize(
    ("code", "text"),
    [
        ("const foo = async x => x", "async function foo(x)"),
        ("class A { *foo(x, /* how */ { y } = {}) {} }", "function* foo(x, { y } = {})"),
        ("exports.foo = function (...xs) { function inner() {} }", "function foo(...xs)"),
    ],
)
def test_a_signature_is_shown_as_a_plain_function(code, text):
    adapter = language_registry.get_adapter("js")
    assert adapter.function_names(code) == ["foo"]
    assert adapter.find_signature(code, "foo").text == text


def test_node_is_found_behind_a_shim(tmp_path, monkeypatch):
    need("javascript")
    (tmp_path / "node").write_text(f'#!/bin/sh\nexec "{shutil.which("node")}" "$@"\n')
    (tmp_path / "node").chmod(0o700)
    monkeypatch.setenv("PATH", str(tmp_path), prepend=":")
    executor = language_registry.get_executor("javascript")
    assert executor.execute_test(ADD, {"parameters": {"a": 1, "b": 2}, "expected": 3})["passed"]
    executor.cleanup()


def test_a_missing_node_has_the_standard_message(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(ToolchainError) as raised:
        language_registry.get_executor("javascript").toolchain_version()
    assert str(raised.value) == "Runtime error: node command not found. Please install Node.js."
