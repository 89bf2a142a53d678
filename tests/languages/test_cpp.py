import pytest
from support.toolchains import assert_passes, case, rows

from eiplgrader.languages import language_registry

FIVE = case(5, "int", ("int", 2), ("int", 3))
NUMBERS = ("int[]", [3, 1, 2])

# Each of these adds two integers.
ADDERS = {
    "namespaces": """namespace a::b { using Id = long; namespace {
        Id foo(Id x, const Id &y) { return x + y; } } }""",
    "a method defined outside": """namespace n { class S final { typedef int I; int base = 0;
        public: I foo(I, I) const; }; }
        namespace n { int S::foo(I x, I y) const { return base + x + y; } }""",
    "a static method": "struct M { M() = delete; static int foo(int a, int b) { return a + b; } };",
    "a lambda": "const auto foo = [](auto a, int b) { return a + b; };",
    "a recursive std::function": """std::function<int(int, int)> foo = [](int a, int b) -> int {
        return b ? foo(a + 1, b - 1) : a; };""",
    "overloads": """string foo(string a, string b) { return a; }
        double foo(double a, double b) { return 0; }
        int foo(int a) { return a; }
        int foo(int a, int b) { return foo(a) + b; }""",
    "defaults": "int foo(int a, int b = 9, std::vector<int> memo = {}) { return a + b; }",
    "attributes": """[[nodiscard]] constexpr auto foo([[maybe_unused]] int a, int &&b) noexcept
        -> int { return a + b; }""",
    "extern C": 'extern "C" { int foo(int a, int b) { return a + b; } }',
    "a helper defined later": """int foo(int a, int b) { return same(plus_(a, b)); }
        template <class T> T same(T x) { return x; }
        static long plus_(int a, int b) { return a + b; }""",
    "a helper that returns nothing": """int total; int add(int n) { total += n; }
        int foo(int a, int b) { add(a); add(b); return total; }""",
    "own names beside std's": """#define NEXT count++
        using namespace std;
        int count, y1, size = 0;
        struct pair { int first; };
        int round(double x) { return 0; }
        int foo(int a, int b) {
            vector<int> v{a};
            NEXT;
            return pair{a}.first + b + count - std::count(v.begin(), v.end(), a) + round(9.0)
                + size * v.size();
        }""",
    "own names with no std": """long max(long a, long b) { return a + b; }
        int foo(int a, int b) { return max(a, b); }""",
    "an own abs": "int abs(int n) { return n; }\nint foo(int a, int b) { return b - abs(-a); }",
    "an own lcm": """using namespace std;
        long long lcm(long long a, long long b) { return a * b; }
        int foo(int a, int b) { return lcm(a << 20, b << 20) >> 40 == 6 ? 5 : 0; }""",
    "contest style": """#include <bits/stdc++.h>
        using namespace std;
        #define int long long
        #define endl '\\n'
        int foo(int a, int b) { ios::sync_with_stdio(false); return __gcd(a, a) + b; }
        signed main() { int a; cin >> a; }""",
    "unqualified algorithms": "int foo(int a, int b) { return max(a, b) + min(a, b); }",
    "old C++": "int foo(register int a, int b) { int concept = a; return concept + b; }",
    "C++20": """template <std::integral T> T foo(T a, T b) {
        std::vector v{b, a};
        std::ranges::sort(v);
        return std::set<T>{a}.contains(a) ? v[0] + b : 0; }""",
    "a constant from sqrt": "constexpr int k = sqrt(4.0); int foo(int, int b) { return k + b; }",
    "threads": """int foo(int a, int b) {
        return std::async(std::launch::async, [=] { return a + b; }).get(); }""",
    "a wrong example": "constexpr int foo(int a, int b) { return a + b; }\n"
    "static_assert(foo(1, 1) == 3);",
    "thread_local state": """thread_local std::vector<int> seen;
        int foo(int a, int b) { seen.push_back(a); return a + b + seen.size() - 1; }""",
}


@pytest.mark.parametrize("name", ADDERS)
def test_ways_to_write_a_function(name):
    assert_passes("cpp", ADDERS[name], FIVE, case(5, "int", ("int", 2), ("int", 3), timeout=4))


RIGHT = {
    "a template": (
        "template <typename T> T foo(const std::vector<T> &xs, T more) { return xs[0] + more; }",
        case("ab", "string", ("string[]", ["a"]), ("string", "b")),
        case(2.5, "T", ("vector<T>", [1.5]), ("T", 1.0)),
        case("cd", "T", ("vector<T>", ["c"]), ("T", "d")),
        case(1.5, "T", ("vector<T>", [1]), ("T", 0.5)),
    ),
    "a template on any container": (
        "template <class Items> void foo(Items &xs) { std::sort(xs.begin(), xs.end()); }",
        case([1, 2, 3], "void", NUMBERS, inplace="1"),
    ),
    "a template on pointers": (
        "template <class T> void foo(T *a, T *b) { *a = *b; }",
        case(2, "void", ("T*", 1), ("T*", 2), inplace="1"),
    ),
    "named as an algorithm": (
        "using namespace std;\nint count(vector<int> xs) { return xs.size(); }",
        case(3, "int", NUMBERS, function_name="count"),
    ),
    "C arrays": (
        "int *foo(int xs[], int n, int &size) { size = n - 1; return xs + 1; }",
        case([1, 2], "int[]", NUMBERS, ("int", 3)),
    ),
    "an array of strings": (
        "void foo(std::string words[], int n) { std::swap(words[0], words[n - 1]); }",
        case(["b", "a"], "void", ("string[]", ["a", "b"]), ("int", 2), inplace="1"),
    ),
    "a grid and an array reference": (
        "int foo(const int m[][2], int (&row)[3]) { return m[1][0] + row[2]; }",
        case(5, "int", ("int[][]", [[1, 2], [3, 4]]), NUMBERS),
    ),
    "C strings": (
        "const char *foo(const char *s) { return strchr(s, 'b'); }",
        case("b", "string", ("string", "ab")),
        case(None, "const char*", ("string", "a")),
    ),
    "a portable char array": (
        "std::vector<char> foo(std::vector<char> cs) { cs.pop_back(); return cs; }",
        case(["a"], "char[]", ("char[]", ["a", "b"])),
    ),
    "adaptors": (
        """auto foo(stack<int> s, queue<int> q, priority_queue<int> p) {
            return make_tuple(s.top(), q.front(), s, q, p); }""",
        case([2, 3, [3, 1, 2], [3, 1, 2], [3, 2, 1]], "auto", NUMBERS, NUMBERS, NUMBERS),
    ),
    "other containers": (
        """auto foo(array<int, 3> a, list<int> l, multiset<int> m, string_view s) {
            return make_tuple(a, l, m, s); }""",
        case([[3, 1, 2]] * 2 + [[1, 2, 3], "x"], "auto", *[NUMBERS] * 3, ("string", "x")),
    ),
    "views": (
        """auto foo(std::span<const int> s, std::forward_list<int> f, std::valarray<int> v) {
            return std::tuple(s, f, v); }""",
        case([[3, 1, 2]] * 3, "auto", NUMBERS, NUMBERS, NUMBERS),
    ),
    "variants and any": (
        """std::vector<std::any> foo(std::variant<int, std::string> v, std::list<std::any> more) {
            return {v.index(), more.front(), more.back()}; }""",
        case([1, 2.5, "b"], "vector<any>", ("string", "a"), ("list<any>", [2.5, "b"])),
    ),
    "an order in the type": (
        "int foo(set<int, greater<int>> s) { return *s.begin(); }",
        case(3, "int_fast8_t", ("set<int, greater<int>>", [3, 1])),
    ),
    "an element of a vector<bool>": (
        "auto foo(std::vector<bool> &flags) { return flags[0]; }",
        case(True, "bool", ("bool[]", [True])),
    ),
    "both the result and the argument": (
        "int foo(std::vector<int> &xs) { xs.pop_back(); return xs.size(); }",
        case(2, "int", NUMBERS, inplace="2", expected_argument=[3, 1]),
    ),
}


@pytest.mark.parametrize("name", RIGHT)
def test_types(name):
    assert_passes("cpp", *RIGHT[name])


@pytest.mark.parametrize(
    ("code", "message"),
    [
        (
            "std::string foo(int a, int b) { if (a > b) return {}; }",
            "Runtime error: the function ended without returning a value",
        ),
        (
            'int foo(int a, int b) { throw std::invalid_argument("é \\"no\\""); }',
            'Runtime error: std::invalid_argument: é "no"',
        ),
        (
            "int add(int, int); int foo(int a, int b) { return add(a, b); }",
            "Compilation failed: undefined symbol: add(int, int)",
        ),
        ("int foo(int a, int b) { throw a; }", "Runtime error: an exception of type int"),
        (
            "int foo(std::string a, int b) { return b; }",
            "Parameter type mismatch: argument 1 does not fit the type that the function takes",
        ),
        (
            "struct S { S(int) {} int foo(int a, int b) { return b; } };",
            "Parameter type mismatch: "
            "int foo(int a, int b) cannot be called with the test's values",
        ),
    ],
)
def test_messages(code, message):
    assert rows("cpp", code, FIVE)[0]["error"] == message


@pytest.mark.parametrize(
    "code",
    [
        "int foo(int a, int b) {\n  if (a) {\n  return b; }",
        "struct P {};\nint foo(int a, int b) {\n  std::set<P>().insert(P()); return 5; }",
    ],
)
def test_a_compile_error_shows_the_program_alone(code):
    error = rows("cpp", code, FIVE)[0]["error"]
    assert error.startswith("Compilation failed: ")
    assert "solution.cpp:3" in error
    assert "eiplgrader" not in error
    assert "/" not in error


def test_reading_past_the_end_of_a_vector_does_not_look_right():
    code = "int foo(std::vector<int> xs) { return xs[0] + xs[xs.size()]; }"
    (row,) = rows("cpp", code, case(3, "int", NUMBERS))
    assert (row["pass"], row["error"]) == (False, None)


def test_a_signature_has_types_that_a_test_can_use():
    code = """using Row = vector<string>;
        template <class Item> Row::size_type foo(const Row &row, vector<Item> items) {}"""
    signature = language_registry.get_adapter("cpp").find_signature(code, "foo")
    assert [p.type for p in signature.parameters] == ["const vector<string>&", "vector<T>"]
    assert signature.returns == "size_t"


def test_signature():
    code = "template <class T>\nauto foo(const std::map<T, int> &m, int k = 2) -> vector<T> {}"
    signature = language_registry.get_adapter("cpp").find_signature(code, "foo")
    assert signature.text == " ".join(code.removesuffix(" {}").split())
    assert signature.returns == "vector<T>"
    assert [p.type for p in signature.parameters] == ["const std::map<T, int>&", "int"]
