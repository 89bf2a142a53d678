"""What is particular to Go; the conformance suite covers what every language must do."""

import pytest
from support.toolchains import assert_passes, case, rows

from eiplgrader.errors import ToolchainError
from eiplgrader.languages.go import GoAdapter, GoExecutor

ADDING = case(5, "int", ("int", 2), ("int", 3))
FOO = "func foo(a, b int) int { return a + b }\n"


def adding(statements, before=""):
    return f"{before}\nfunc foo(a, b int) int {{\n{statements}\nreturn a + b\n}}"


HABITS = {
    "unused variables of every kind": adding(
        """
        _ = "é"; one, two := 1, 2 // a note
        var (three int; four = 4)
        for i, n := range []int{} {}
        for j := 0; false; {}
        if five := 5; false {} else if six := 6; false {}
        switch seven := 7; { case false: }
        switch eight := any(a).(type) { case int: }
        select { case nine := <-make(chan int): default: }
        func() { ten := 10; ten = 11 }()
        again: for false {}
        """
    ),
    "a variable named as a package": adding("list := struct{ n int }{}\na += list.n"),
    "an import hidden by a variable": adding(
        "sort := struct{ n int }{}\na += sort.n", 'import "sort"'
    ),
    "a global named as a package": adding("a += time.n", "var time struct{ n int }"),
    "renamed and dot imports": adding(
        "a = int(m.Abs(float64(a))) + Count(``, `x`)", 'import (m "math"; . "strings"; . "sort")'
    ),
    "an unused import of what is not installed": adding("", 'import "github.com/a/b"'),
    "min, max and slices": adding(
        "all := []int{b, a}\nslices.Sort(all)\nslices.Reverse(all)\n"
        "a, b = min(slices.Min(all), 9, 8), max(all[0], slices.Index(all, 7))"
    ),
    "clear and maps": adding(
        "m, s := map[int]int{1: 2, 0: 0}, []int{1}\nn := maps.Clone(m)\nclear(m)\nclear(s)\n"
        "for k := range maps.Values(n) { a += k }\n"
        "a += len(m) + s[0] - 2*slices.Sorted(maps.Keys(n))[1]\nif maps.Equal(m, n) { a++ }"
    ),
    "editing with slices": adding(
        "s := slices.Compact(slices.Insert([]int{0, 2, 9}, 1, 1, 1, 2))\n"
        "s = slices.DeleteFunc(slices.Delete(s, 0, 1), func(n int) bool { return n > 8 })\n"
        "if at, has := slices.BinarySearch(s, 2); has { a, b = s[at], len(s)+s[0] } else { a++ }"
    ),
    "constraints": 'import "golang.org/x/exp/constraints"\n'
    "func foo[T constraints.Integer | constraints.Float](a, b T) T { return a + b }",
    "a constructor": "type S struct{ m map[int]int }\nfunc New() S { return S{map[int]int{}} }\n"
    "func (s *S) foo(a, b int) int { s.m[0] = a; return s.m[0] + b }",
    "another name for the function": FOO.replace("foo", "add") + "var foo = add",
    "a demo's helper": f"{FOO}func show() {{ assert(foo(1, 2)) }}\nfunc main() {{ show() }}",
    "an error of its own type": 'type E struct{}\nfunc (*E) Error() string { return "" }\n'
    "func foo(a, b int) (int, *E) { return a + b, nil }",
    "its own max": adding("a = max(min(a, b))", "func max(n int) int { return n }"),
    "a range over an integer": adding(
        "for i := range b { a += i }\nfor range 3 { a-- }\nfor range len(`ab`) - 5 { a++ }"
    ),
    "a method": "type Solution struct{}\nfunc (s *Solution) foo(a, b int) int { return a + b }",
    "a method and a function": f"type T int\nfunc (T) foo() {{}}\n{FOO}",
    "a function in a variable": "var foo = func(a, b int) (sum int) { sum = a + b; return }",
    "variable arguments": "func foo(all ...int) int { return all[0] + all[1] }",
    "a generic function": "func foo[T int | float64](a, b T) T { return a + b }",
    "init": adding("a += one - 1", "var one int\nfunc init() { one = 1 }"),
    "an initialiser kept for its effect": adding(
        "a += one - 1", "var one int\nvar ready = func() int { one = 1; return 0 }()"
    ),
    "a variable named main": adding("main := 0\na += main", "func main() { panic(1) }"),
    "a unit test": f'import ("testing"; "x.org/assert")\n{FOO}'
    "func TestFoo(t *testing.T) { assert.Equal(t, foo(1, 1), 2) }",
    "a demo that does not parse": f"{FOO}func main() {{\n\tfmt.Println(foo(1, 2) 3)\n}}\n",
    "names of the harness's": adding("var _ serve", "type serve int\nvar reflect, Calls int"),
    "deep recursion": adding(
        "a += down(1e6) - 1e6",
        "func down(n int) int { if n == 0 { return 0 }; return 1+down(n-1) }",
    ),
    "goroutines": adding("sums := make(chan int)\ngo func() { sums <- a }()\na = <-sums"),
    "a build tag and semicolons": f'//go:build ignore\n\npackage main; import "os";\n{FOO}',
    "CRLF": adding("unused := 1", "package main\nimport `os`").replace("\n", "\r\n"),
}


def error_of(code, test=ADDING):
    (row,) = rows("go", code, test)
    assert not row["pass"]
    return row["error"]


@pytest.mark.parametrize("code", HABITS.values(), ids=HABITS)
def test_habits(code):
    assert_passes("go", code, ADDING)


@pytest.mark.parametrize(
    ("declared", "spelling", "value"),
    [
        ("[]float64", "int[]", [1, 2]),
        ("float64", "float", 0.1),
        ("[]int", "[]int", None),
        ("rune", "rune", 97),
        ("byte", "byte", "a"),
        ("byte", "char", "a"),
        ("[]byte", "[]byte", "café"),
        ("map[rune]int32", "map[rune]int32", {"é": 97}),
        ("[]any", "[]interface{}", [1, "a", None, [True], {"k": 1.5}]),
        ("pair", "tuple<int, char>", [1, "a"]),
        ("[]*pair", "tuple<int, char>[]", [[1, "a"]]),
    ],
    ids=str,
)
def test_arguments_take_the_declared_type(declared, spelling, value):
    code = f"type pair struct{{ n int; r rune }}\nfunc foo(x {declared}) {declared} {{ return x }}"
    assert_passes("go", code, case(value, spelling, (spelling, value)))


def test_type_parameters_come_from_the_tests_types():
    code = "func foo[S ~[]K, K comparable, V any](s S, m map[K]V) V { return m[s[0]] }"
    test = case([1.5], "[]float64", ("[]string", ["a"]), ("map[string][]float64", {"a": [1.5]}))
    assert_passes("go", code, test)


def test_type_variables_take_the_type_of_the_values():
    code = "func foo[T cmp.Ordered](all []T) T { return slices.Max(all) }"
    assert_passes("go", code, *(case(all[1], "T", ("[]T", all)) for all in ([1, 2], ["a", "b"])))


@pytest.mark.parametrize(
    "code",
    [
        "type S struct{ n int }\nfunc (s *S) foo(a, b int) int { s.n++; return a + b + s.n - 1 }",
        adding('a += len(os.Getenv("seen"))\nos.Setenv("seen", "1")'),
    ],
)
def test_state_is_renewed(code):
    assert_passes("go", code, ADDING, case(6, "int", ("int", 3), ("int", 3)))


def test_a_channel_is_read_to_its_end():
    code = (
        "func foo() <-chan int { c := make(chan int); go func() { c <- 7; close(c) }(); return c }"
    )
    assert_passes("go", code, case([7], "[]int"))


def test_bytes_that_are_no_text_stay_distinct():
    code = "func foo(s string) string { return s[:1] + s[2:] }"
    (row,) = rows("go", code, case("\ufffd\ufffd", "string", ("string", "é\ufffd")))
    assert row["actual_output"] == "\udcc3\ufffd"


def test_several_results_and_an_error():
    code = "func foo(s string) (int, bool, error) { n, e := strconv.Atoi(s); return n, true, e }"
    good, bad = rows("go", code, *(case([1, True], "(int, bool)", ("string", s)) for s in "1x"))
    assert good["pass"]
    assert bad["error"] == 'Runtime error: strconv.Atoi: parsing "x": invalid syntax'


def test_a_slice_changed_through_a_pointer():
    code = "func foo(xs *[]int) { *xs = append(*xs, 2) }"
    assert_passes("go", code, case([1, 2], "[]int", ("[]int", [1]), inplace="1"))


@pytest.mark.parametrize(
    ("declared", "spelling", "value"),
    [
        ("int", "float64", 2.5),
        ("uint8", "int", 256),
        ("string", "int", 1),
        ("[2]int", "[]int", [1]),
    ],
)
def test_an_argument_is_never_forced_to_fit(declared, spelling, value):
    code = f"func foo(x {declared}) int {{ return 1 }}"
    assert error_of(code, case(1, "int", (spelling, value))).startswith("Parameter type mismatch: ")


@pytest.mark.parametrize(
    ("statements", "details"),
    [
        ("a /= b - 3", "panic: runtime error: integer divide by zero (line 3)"),
        ("panic(7)", "panic: 7 (line 3)"),
        ("a = foo(a, b)", "fatal error: stack overflow"),
        ("select {}", "fatal error: all goroutines are asleep - deadlock!"),
    ],
)
def test_runtime_errors(statements, details):
    assert error_of(adding(statements)) == f"Runtime error: {details}"


def test_only_real_faults_are_reported():
    error = error_of(adding("unused := 1\na = missing", 'import "os"'))
    assert error == "Compilation failed: solution.go:4:5: undefined: missing"


@pytest.mark.parametrize("path", ["C", "github.com/a/C"])
def test_an_import_that_is_not_installed(path):
    error = error_of(adding("C.free()", f'import "{path}"'))
    assert error == f"Runtime error: the module '{path}' is not installed"


def test_signatures():
    code = "func foo(a, b int, /* c */ rest ...string) (n []int, err error) { return }"
    signature = GoAdapter().find_signature(code, "foo")
    found = [(parameter.name, parameter.type) for parameter in signature.parameters]
    assert found == [("a", "int"), ("b", "int"), ("rest", "...string")]
    assert signature.returns == "[]int"


def test_a_missing_compiler(monkeypatch):
    monkeypatch.setenv("PATH", "")
    with pytest.raises(ToolchainError, match=r"go not found\. Please install Go development tools"):
        GoExecutor().toolchain_version()
