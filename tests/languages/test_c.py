import pytest
from support.toolchains import assert_passes, case, need, rows

from eiplgrader import CodeTester
from eiplgrader.errors import ToolchainError
from eiplgrader.languages import language_registry
from eiplgrader.languages.c import CExecutor

NUMBERS = (("int[]", [3, 0, 2]), ("int", 3))
GRID = (("int[][]", [[1, 2, 3], [4, 5, 6]]), ("int", 2), ("int", 3))
RANGE = """
int *foo(int n, int *returnSize) {
    int *out = malloc(n * sizeof *out);
    for (int i = 0; i < n; i++) out[(*returnSize)++] = i;
    return n ? out : NULL;
}"""
UNSIZED = "int *foo(int n) { static int out[] = {0, 1, 2, 3}; return out; }"
DOUBLE_GRID = "{ for (int i = 0; i < r; i++) for (int j = 0; j < c; j++) m[i][j] *= 2; }"
DOUBLED = [[2, 4, 6], [8, 10, 12]]

RIGHT = {
    "size parameter left out": (
        RANGE,
        case([0, 1, 2], "int*", ("int", 3)),
        case([], "int*", ("int", 0)),
    ),
    "size parameter given": (
        RANGE,
        *(case([0, 1], "int[]", ("int", 2), ("int*", size)) for size in (0, [0], [], None)),
        case([0, 1], "int[]", ("int", 2), ("int", 0), result_length=1),
    ),
    "result_length": (UNSIZED, case([0, 1], "int*", ("int", 9), result_length=2)),
    "a last array is no size": (
        "int *foo(int n, int *xs) { return xs; }",
        case([7, 8], "int*", ("int", 2), ("int*", [7, 8])),
        case([1], "int*", ("int", 1), ("int*", [1])),
    ),
    "strings returned": (
        """char **foo(const char *s, size_t *count) {
            char **out = malloc(9 * sizeof *out);
            for (char *w = strtok(strdup(s), " "); w; w = strtok(NULL, " ")) out[(*count)++] = w;
            return out;
        }""",
        case(["ab", "c"], "char**", ("string", "ab c")),
    ),
    "rows with their own sizes": (
        """int **foo(int n, int *returnSize, int **returnColumnSizes) {
            int **out = malloc(n * sizeof *out);
            *returnColumnSizes = malloc(n * sizeof(int));
            for (int i = 0; i < n; i++) out[i] = calloc((*returnColumnSizes)[i] = i + 1, 4);
            *returnSize = n;
            return out;
        }""",
        case([[0], [0, 0]], "int**", ("int", 2)),
    ),
    "rows like the argument's": (
        """int **foo(int **m, int r, int c) {
            int **out = malloc(r * sizeof *out);
            for (int i = 0; i < r; i++) out[i] = memcpy(malloc(4 * c), m[r - 1 - i], 4 * c);
            return out;
        }""",
        case([[4, 5, 6], [1, 2, 3]], "int**", *GRID),
    ),
    **{
        f"grid as {m}": (
            f"#define N 100\nvoid foo({m}, int r, int c) {DOUBLE_GRID}",
            case(DOUBLED, "void", *GRID, inplace="1"),
        )
        for m in ("int **m", "int m[][3]", "int m[N][N]", "int (*m)[3]", "int *m[]")
    },
    "grid of variable size": (
        f"void foo(const int r, int c, int m[static r][c]) {DOUBLE_GRID}"
        "\nint bar(int r, int c, int m[r][c]) { foo(r, c, m); return m[1][2]; }",
        case(12, "int", *GRID[1:], GRID[0], function_name="bar"),
    ),
    "words of fixed width": (
        'void foo(char words[][20], int n) { strcat(words[1], "!"); }',
        case(["a", "bc!"], "void", ("char[][20]", ["a", "bc"]), ("int", 2), inplace="1"),
    ),
    "characters as a list": (
        "void foo(char s[], int n) { s[0] = s[1]; }",
        case(["b", "b"], "char[]", ("char[]", ["a", "b"]), ("int", 2), inplace="1"),
    ),
    "pointers to one value": (
        "void foo(int *a, int *b) { int t = *a; *a = *b; *b = t; }",
        case(2, "void", ("int*", 1), ("int*", 2), inplace="1"),
    ),
    "output buffers": (
        """void foo(char *out, int n) { while (n--) strcat(out, "ab"); }
        void bar(int *out, int n) { while (n--) out[n] = n; }""",
        case("ab" * 999, "void", ("char*", ""), ("int", 999), inplace="1"),
        case(
            [0, 1],
            "void",
            ("int*", []),
            ("int", 2),
            inplace="1",
            result_length=2,
            function_name="bar",
        ),
    ),
    "bytes as text": (
        "unsigned char *foo(int[], unsigned char *s) { return s + 1; }",
        case("b", "string", NUMBERS[0], ("string", "ab")),
    ),
    "a demo that breaks off": (
        'int foo(void) { return 7; }\nint main() { printf("%d", foo()\n',
        case(7, "int"),
    ),
    "null": (
        "char *foo(char *s) { return s ? strchr(s, 'b') : s; }",
        *(case(out, "char*", ("char*", s)) for s, out in [("abc", "bc"), ("a", None), (None,) * 2]),
    ),
    "an argument is freed": (
        "int *foo(int *xs, int n) { xs = realloc(xs, 1 << 20); return xs; }",
        case([3, 0, 2], "int*", *NUMBERS),
    ),
    "typedefs and macros": (
        """typedef char *string;
        #define ll long long
        typedef enum { NO, YES } Answer;
        static inline ll foo(register string s, Answer sum) { return strlen(s) * 1LL << 40 | sum; }
        """,
        case(2**41 + 1, "long long", ("string", "ab"), ("int", 1)),
    ),
    "own versions of library names": (
        """int y1 = 1;
        struct tm { int index; };
        int isdigit(char c) { return 10; }
        inline int round(int n) { return n; }
        int abs(int abs) { return abs + isdigit('x') + round(y1); }""",
        case(6, "int", ("int", -5), function_name="abs"),
    ),
    **{
        f"own bool: {definition}": (
            f"{definition}\nbool foo(bool x) {{ return x ? false : true; }}",
            case(True, "bool", ("bool", False)),
        )
        for definition in (
            "typedef enum { false, true } bool;",
            "typedef int bool;\n#define true 1\n#define false 0",
            "#define bool int",
        )
    },
    "a local named as a macro": (
        "int foo(void) { const int INT_MAX = 7; return INT_MAX; }",
        case(7, "int"),
    ),
    "a byte order mark and CRLF": (
        "\ufeff#include <stdio.h>\r\nint foo(void) {\r\n return 7; // é\r\n}",
        case(7, "int"),
    ),
    "a wider int and nullptr": (
        "#define int long long\nint foo(int n, char *s) { return s == nullptr ? 2 * n : 0; }",
        case(2**41, "long", ("long", 2**40), ("char*", None)),
    ),
    "a typedef for void": (
        "typedef void Nothing;\nNothing foo(int *n) { ++*n; }",
        case(2, "void", ("int*", 1), inplace="1"),
    ),
    "memory that earlier tests never freed": (
        "bool foo(int n) { return malloc(300 << 20); }",
        *(case(True, "bool", ("int", n)) for n in range(5)),
    ),
    "the environment that earlier tests set": (
        'bool foo(int n) { return !getenv("SEEN") && !setenv("SEEN", "", 1); }',
        *(case(True, "bool", ("int", n)) for n in range(2)),
    ),
    "words that earlier tests left to strtok": (
        'char *foo(char *s) { return strtok(s, " "); }',
        *(case(out, "char*", ("char*", s)) for s, out in [("a b", "a"), (None, None)]),
    ),
    "deep recursion": (
        "long foo(int n) { return n ? 1 + foo(n - 1) : 0; }",
        case(10**6, "long", ("int", 10**6)),
    ),
    "memory that was never set": (
        """int foo(int n) {
            int total, *p = malloc(64), seen = p[9] + total;
            p[9] = total = n;
            free(p);
            return seen;
        }""",
        *(case(0, "int", ("int", n)) for n in (1, 2, 3)),
    ),
}


@pytest.mark.parametrize("name", RIGHT)
def test_right_programs_pass(name):
    assert_passes("c", *RIGHT[name])


@pytest.mark.parametrize(
    ("code", "test"),
    [
        ("int foo(int *a, int n) { return a[0] + a[2] + a[n]; }", case(5, "int", *NUMBERS)),
        ("int *foo(int *a, int n) { return a; }", case(3, "int", *NUMBERS)),
        ("int foo(void) { return 1; }", case(True, "bool")),
        ("char foo(void) { return 'A'; }", case(65, "int")),
        ("struct p { int x; } foo(void) { return (struct p){1}; }", case(1, "int")),
        ("void *foo(void) { return malloc(4); }", case(0, "int")),
    ],
)
def test_wrong_values_fail(code, test):
    (row,) = rows("c", code, test)
    assert (row["pass"], row["error"]) == (False, None)


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("return *(int *)0;", "Runtime error: Segmentation fault (core dumped)"),
        ("return foo(n) + 1;", "Runtime error: Segmentation fault (core dumped)"),
        ("if (n < 0) return 0;", "Runtime error: the function ended without returning a value"),
        ("assert(n < 0);", "Runtime error: Aborted: solution.c:2: foo: Assertion `n < 0' failed."),
        ("int helper(int); return helper(n);", "Compilation failed: undefined symbol: helper"),
        ("if (n) {", "Compilation failed: solution.c:3: error: expected declaration or statement"),
        ("return max(n, 0);", "Compilation failed: solution.c:2: error: implicit declaration"),
        ("#include <gmpx.h>\nmpz_t z;", "Runtime error: the module 'gmpx.h' is not installed"),
    ],
)
def test_messages(body, message):
    (row,) = rows("c", f"int foo(int n) {{\n{body}\n}}", case(0, "int", ("int", 300)))
    assert row["error"].startswith(message)


@pytest.mark.parametrize("declared", ["unsigned char", "char *", "bool", "struct { int x; }"])
def test_an_argument_that_does_not_fit(declared):
    code = f"typedef {declared} T;\nint foo(T n) {{ return 0; }}"
    (row,) = rows("c", code, case(0, "int", ("int", 300)))
    assert row["error"].startswith("Parameter type mismatch: argument 1 ")


def test_an_array_of_unknown_length_is_refused():
    need("c")
    test = case([0, 1], "int*", ("int", 2))
    with pytest.raises(ValueError, match="result_length"):
        CodeTester(UNSIZED, [test], language="c").run_tests()
    with pytest.raises(ValueError, match="result_length"):
        language_registry.get_executor("c").execute_test(UNSIZED, test)


def test_signature():
    code = "static const char *\nfoo(char *words[], /* rows */ unsigned long n, int m[][3]) {}"
    signature = language_registry.get_adapter("c").find_signature(code, "foo")
    assert signature.returns == "const char*"
    assert [(p.name, p.type) for p in signature.parameters] == [
        ("words", "char*[]"),
        ("n", "unsigned long"),
        ("m", "int[][]"),
    ]


def test_a_signature_spells_out_the_programs_own_type_names():
    code = """#define big long long // wide
        typedef big *Row;
        typedef enum { NO, YES } Answer;
        enum Colour { RED };
        Answer foo(Row row, enum Colour colour) {}"""
    signature = language_registry.get_adapter("c").find_signature(code, "foo")
    assert [p.type for p in signature.parameters] == ["long long*", "int"]
    assert signature.text == "int foo(long long* row, int colour)"


def test_names_for_types_cannot_multiply_without_end():
    code = "#define A " + "A " * 100 + "\nint foo(A a) {}"
    assert len(language_registry.get_adapter("c").find_signature(code, "foo").text) < 1000


def test_a_missing_compiler(monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(ToolchainError) as raised:
        CExecutor().toolchain_version()
    expected = "Compilation failed: gcc not found. Please install C development tools."
    assert str(raised.value) == expected
