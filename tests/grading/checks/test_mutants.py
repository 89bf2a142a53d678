import pytest

from eiplgrader.grading.checks.mutants import find_constants, find_mutants
from eiplgrader.languages import language_registry


def tree(language, code):
    return language_registry.get_adapter(language).parse(code)


def changed_lines(language, code):
    return [str(mutant) for mutant in find_mutants(code, tree(language, code))]


PROGRAMS = {
    "python": "def foo(a):\n  return a < 10 and -a == 2",
    "javascript": "function foo(a) {\n  return a < 10 && -a == 2\n}",
    "typescript": "function foo(a: Array<number>) {\n  return a < 10 && -a == 2\n}",
    "java": "boolean foo(List<Integer> a) {\n  return a < 10 && -a == 2;\n}",
    "c": "#include <math.h>\nint foo(int *a) {\n  return a < 10 && -a == 2;\n}",
    "cpp": "bool foo(const vector<int>& a) {\n  return a < 10 && -a == 2;\n}",
    "go": 'import "fmt"\nfunc foo(a *int) bool {\n  return a < 10 && -a == 2\n}',
    "rust": "fn foo(a: &Vec<i32>) -> bool {\n  a < 10 && -a == 2\n}",
    "haskell": "foo :: Int -> Bool\nfoo a = a < 10 && (-a) == 2",
}


@pytest.mark.parametrize("language", PROGRAMS)
def test_the_same_changes_in_every_language_and_none_to_types(language):
    lines = changed_lines(language, PROGRAMS[language])
    changes = ["a <= 10", "a > 10", "< 11", "< 9", " || ", "& a ==", "!= 2", "== 3", "== 1"]
    spelt = {" or ": " || ", " and ": " && ", "/=": "!=", "(a)": "a"}
    for line, change in zip(lines, changes, strict=True):
        for own, usual in spelt.items():
            line = line.replace(own, usual)
        assert change in line


@pytest.mark.parametrize(
    ("language", "code", "line"),
    [
        ("python", "x = range(len(a))", "x = range((len(a)) - 1)"),
        ("python", "x = a[:n]", "x = a[:n + 1]"),
        ("python", "x = 'é' + 'aeiou'", "x = 'é' + 'aeio'"),
        ("python", "x = a - 0", "x = a - (-1)"),
        ("python", "x = not a", "x =  a"),
        ("python", "x = a in b", "x = a not in b"),
        ("python", "x = max(a)", "x = min(a)"),
        ("rust", "fn f() { for i in 0..n {} }", "fn f() { for i in 0..=n {} }"),
        ("rust", "fn f() { 1_i64 }", "fn f() { 2_i64 }"),
        ("haskell", "f n = [1 .. n]", "f n = [1 .. n - 1]"),
        ("haskell", "f = filter (> 0)", "f = filter (>= 0)"),
        ("haskell", "f n = n `div` 2", "f n = n `mod` 2"),
        ("go", "func f() { i++ }", "func f() { i-- }"),
        ("java", "void f() { x = 0.5f; }", "void f() { x = 1.5f; }"),
        ("c", "void f() { x = c <= 'z'; }", "void f() { x = c <= 'y'; }"),
    ],
)
def test_bounds_and_constants(language, code, line):
    assert line in changed_lines(language, code)


def test_comments_and_messages_are_left_alone():
    code = 'def foo(a):\n  """a < 1"""\n  # 2 + 2\n  raise ValueError("no")'
    assert changed_lines("python", code) == []


def test_constants():
    assert find_constants(tree("python", "x = a > 90 or b == 'yes' or 0.5")) == [90, "yes", 0.5]
