"""What is particular to Java; the conformance suite covers what every language must do."""

import shutil

import pytest
from support.toolchains import assert_passes, case, need, rows

from eiplgrader.errors import ToolchainError
from eiplgrader.languages.java import JavaAdapter, JavaExecutor

ADDING = case(5, "int", ("int", 2), ("int", 3))
FOO = "static int foo(int a, int b) { return a + b; }\n"

HABITS = {
    "a public class among others": f"public class A {{}} public class B {{ {FOO} }}",
    "a nested class": f"class Outer {{ private static class Inner {{ private {FOO} }} }}",
    "an inner class": "class A { class B { int foo(int a, int b) { return a + b; } } }",
    "an interface": f"interface Sums {{ {FOO} }}",
    "a default method": "interface I { default int foo(int a, int b) { return a + b; } }"
    " class C implements I {}",
    "a static class at the top": f"public static class Solution {{ {FOO} }}",
    "a class beside a bare method": "class Box { int n; Box(int n) { this.n = n; } }\n"
    "class Lid {}\nstatic int foo(int a, int b) { new Lid(); return new Box(a).n + b; }",
    "a bare method beside Solution": "class Solution { static int one = 1; }\n"
    "int foo(int a, int b) { return a * Solution.one + b; } // the end",
    "a static block": "static int zero = 9;\nstatic { zero = 0; }\n"
    "static int foo(int a, int b) { return a + b + zero; }",
    "a field kept for its effect": "static int zero = 9; static int ready = zero = 0;"
    " static int foo(int a, int b) { return a + b + zero; }",
    "a name that a wildcard imports": "import java.sql.*;\n"
    'int foo(int a, int b) { Date.valueOf("2020-01-01"); return a + b; }',
    "a late import": "static int foo(int a, int b) { return abs(a) + b; }\n"
    "import static java.lang.Math.*;",
    "a class of a standard name": "class Stack { int top; } class Scanner {}\n"
    "class S { int foo(int a, int b) { return new Stack().top + a + b; } }",
    "classes named as the harness's": f"class Harness {{ class Report {{}} {FOO} }}",
    "an ambiguous List": "import java.awt.*; import java.util.*;\n"
    "int foo(int a, int b) { List<Point> p = List.of(new Point(a, b)); return p.get(0).x + b; }",
    "a full name from another module": "int foo(int a, int b) {"
    " return new java.awt.Point(a, 0).x + b; }",
    "a demo's variables": f"{FOO}int zero = 0;\nint shown = foo(1, 1) / zero;\nprint(shown);",
    "a unit test": "import org.junit.*;\nimport static org.junit.Assert.assertEquals;\n"
    f"class T {{ {FOO} @Test public void adds() {{ assertEquals(2, foo(1, 1)); }} }}",
    "a demo that does not parse": f"class A {{ {FOO} static void main(String[] x) {{ int = ; }} }}",
    "a demo's helper and a test's fixture": f"class A {{ {FOO} @BeforeEach void start() {{}}"
    " static void show() { check(foo(1, 1)); } static void main(String[] x) { show(); } }",
    "a constructor with parameters": "class A { int k; A(int k) { this.k = k; }"
    " public int foo(int a, int b) { return a + b; } }",
    "a namesake in a class of its own": "record A(int k) { int foo() { return k; } }\n"
    "class B { int foo(int a, int b) { return new A(a).foo() + b; } }",
    "a record's method": "record A(int k) { int foo(int a, int b) { return a + b; } }",
    "no static imports": "int foo(int a, int b) {"
    " return max(a, b) + Stream.of(a).collect(toList()).get(0); }",
    "a future": "Future<Integer> foo(int a, int b) {"
    " return CompletableFuture.supplyAsync(() -> a + b); }",
    "a currency": "int foo(int a, int b) {"
    " return NumberFormat.getCurrencyInstance().format(1).indexOf('$') + a + b; }",
    "variable arguments": "int foo(int... all) { return IntStream.of(all).sum(); }",
    "a helper of the same name": "class A { private int foo(int a, int b, int c) { return a+b+c; }"
    " public int foo(int a, int b) { return foo(a, b, 0); } }",
    "deep recursion": "int down(int n) { return n == 0 ? 0 : 1 + down(n - 1); }\n"
    "int foo(int a, int b) { return a + b + down(500_000) - 500_000; }",
    "a thread left running": "int foo(int a, int b) throws Exception {"
    " return Executors.newFixedThreadPool(2).submit(() -> a + b).get(); }",
    "a digest": "int foo(int a, int b) throws Exception {"
    ' return MessageDigest.getInstance("MD5").digest().length - 16 + a + b; }',
    "random numbers and dates": "int foo(int a, int b) { UUID.randomUUID();"
    ' return LocalDate.parse("2020-01-02").getDayOfMonth() + new Random().nextInt(1) + b; }',
    "text beyond ASCII, and CRLF": "// é\r\nint foo(int größe, int b) {\r\n"
    '  return größe + b + "世界".length() - 2;\r\n}\r\n',
}


def error_of(code, test=ADDING):
    (row,) = rows("java", code, test)
    assert not row["pass"]
    return row["error"]


@pytest.mark.parametrize("code", HABITS.values(), ids=HABITS)
def test_habits(code):
    assert_passes("java", code, ADDING)


@pytest.mark.parametrize(
    ("declared", "spelling", "value"),
    [
        ("ArrayList<Long>", "int[]", [1, 2]),
        ("Integer[]", "List<Integer>", [1, None]),
        ("List<double[]>", "int[][]", [[1, 2], []]),
        ("List<String>[]", "string[][]", [["a"], []]),
        ("Deque<Character>", "char[]", ["a", "b"]),
        ("Stack<Integer>", "int[]", [2, 1]),
        ("PriorityQueue<Integer>", "int[]", [1, 2, 3]),
        ("SortedMap<Integer, Set<String>>", "Map<Integer, Set<String>>", {"1": ["a"]}),
        ("List<? extends Number>", "List<? extends Number>", [1, 2.5, 2**40]),
        ("List<Object>", "List<Object>", [1, "a", None, [True], {"k": 1.5}]),
        ("Iterator<Long>", "Iterator<Long>", [1, 2]),
        ("IntStream", "IntStream", [1, 2]),
        ("OptionalInt", "OptionalInt", None),
        ("BigDecimal", "double", 0.1),
        ("BigInteger", "BigInteger", -(7**1000)),
        ("StringBuilder", "String", "text"),
        ("Point", "tuple<int, string>", [1, "a"]),
        ("Pair<Long, Character>", "Pair<Long, Character>", [1, "a"]),
        ("Suit", "String", "HEARTS"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_arguments_take_the_declared_type(declared, spelling, value):
    code = "record Point(int x, String label) {} enum Suit { HEARTS }\n"
    code += "class Pair<A, B> { A a; B b; Pair(A a, B b) { this.a = a; this.b = b; } }\n"
    code += f"{declared} foo({declared} x) {{ return x; }}"
    assert_passes("java", code, case(value, spelling, (spelling, value)))


def test_a_tuples_type_arguments_reach_its_fields():
    code = "record Pair<A, B>(A a, B b) {}\nlong foo(Pair<Long, Long> p) { return p.a() + p.b(); }"
    assert_passes("java", code, case(5, "long", ("Pair<Long, Long>", [2, 3])))


def test_a_generic_method():
    code = "<T extends Comparable<T>> T foo(T[] all) { Arrays.sort(all); return all[0]; }"
    tests = (case(min(all), "T", ("T[]", all)) for all in (["b", "a"], [1, -(2**40)], [2, 1.5]))
    assert_passes("java", code, *tests)


def test_the_overload_for_the_tests_types_is_called():
    declared = ["double", "long", "int", "Object", "char", "String", "int[]", "List<Integer>"]
    code = "".join(f'String foo({each} x) {{ return "{each}"; }}\n' for each in declared)
    given = {"int": 1, "long": 1, "double": 1, "char": "a", "String": "a", "int[]": [1]}
    tests = [case(name, "String", (name, value)) for name, value in given.items()]
    tests.append(case("List<Integer>", "String", ("List<Integer>", [1])))
    tests.append(case("String", "String", ("string", "a")))
    assert_passes("java", code, *tests)


@pytest.mark.parametrize(
    ("declared", "spelling", "value"),
    [("int", "double", 2.5), ("int", "long", 2**40), ("String", "int", 1), ("int", "String", None)],
)
def test_an_argument_is_never_forced_to_fit(declared, spelling, value):
    error = error_of(f"int foo({declared} x) {{ return 1; }}", case(1, "int", (spelling, value)))
    assert error.startswith("Parameter type mismatch: ")


@pytest.mark.parametrize(
    "result",
    [
        '"5"',
        "'5'",
        "5.5",
        "new int[] {5}",
        'new Object() { public String toString() { return "5"; } }',
    ],
)
def test_a_result_is_never_forced_to_fit(result):
    assert error_of(f"Object foo(int a, int b) {{ return {result}; }}") is None


@pytest.mark.parametrize(
    "state", ["static final int[] n = {0};", "int[] n = {0};", "interface I { int[] n = {0}; }"]
)
def test_state_is_renewed(state):
    holder = "I." * state.startswith("interface")
    code = f"class A {{ {state} int foo(int a, int b) {{ return a + b + {holder}n[0]++; }} }}"
    assert_passes("java", code, ADDING, ADDING)


def test_a_setting_of_the_jvm_is_renewed():
    code = 'int foo(int a, int b) { return System.setProperty("k", "") == null ? a + b : 0; }'
    assert_passes("java", code, ADDING, case(6, "int", ("int", 3), ("int", 3)))


def test_a_method_that_needs_a_constructors_arguments_is_not_called():
    code = "class A { int k; A(int k) { this.k = k; } int foo(int a, int b) { return a+b+k; } }"
    assert error_of(code).startswith("Compilation failed: ")


def test_an_exception_names_its_line():
    error = error_of(
        "int foo(int a, int b) {\n  List<Integer> no = null;\n  return a / (b - 3);\n}"
    )
    assert error == "Runtime error: java.lang.ArithmeticException: / by zero (line 3)"


def test_endless_recursion_and_a_result_that_holds_itself():
    assert "StackOverflowError" in error_of("int foo(int a, int b) { return foo(a, b) + 1; }")
    code = "Object foo(int a, int b) { List<Object> l = new ArrayList<>(); l.add(l); return l; }"
    assert "holds itself" in error_of(code)


def test_one_program_cannot_see_anothers_classes():
    assert_passes("java", f"class Earlier {{ {FOO} }}", ADDING)
    error = error_of("int foo(int a, int b) { return Earlier.foo(a, b); }")
    assert error.startswith("Compilation failed: Solution.java:1: error: cannot find symbol")


def test_signatures():
    code = "class A { <T> int[] foo(final int xs[], /* n */ List<T> ts, String... rest) { } }"
    signature = JavaAdapter().find_signature(code, "foo")
    found = [(parameter.name, parameter.type) for parameter in signature.parameters]
    assert found == [("xs", "int[]"), ("ts", "List<T>"), ("rest", "String[]")]
    assert signature.returns == "int[]"


def test_the_jdk_is_found_behind_a_shim(tmp_path, monkeypatch):
    need("java")
    real = JavaExecutor().toolchain
    (tmp_path / "javac").write_text(f'#!/bin/sh\nexec "{shutil.which("javac")}" "$@"\n')
    (tmp_path / "javac").chmod(0o700)
    monkeypatch.setenv("PATH", str(tmp_path), prepend=":")
    assert JavaExecutor().toolchain == real


def test_a_missing_compiler(monkeypatch):
    monkeypatch.setenv("PATH", "")
    with pytest.raises(ToolchainError, match=r"javac not found\. Please install Java development"):
        JavaExecutor().toolchain_version()
