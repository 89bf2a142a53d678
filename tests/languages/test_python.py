import pytest
from support.toolchains import rows

from eiplgrader.languages import language_registry
from eiplgrader.runners import Job, open_runner
from eiplgrader.values.outcomes import Status

ADAPTER = language_registry.get_adapter("python")


def result(code, expected, *arguments):
    parameters = {f"p{index}": value for index, value in enumerate(arguments)}
    return rows("python", code, {"parameters": parameters, "expected": expected})[0]


@pytest.mark.parametrize(
    "code",
    [
        "class Solution:\n    def foo(self, xs): return sorted(xs)",
        "class Tools:\n    @staticmethod\n    def foo(xs): return sorted(xs)",
        "async def foo(xs):\n    await asyncio.sleep(0)\n    return sorted(xs)",
        "def foo(xs):\n    yield from sorted(xs)",
        "foo = lambda xs: deque(sorted(xs))",
        "import numpy as np\ndef foo(xs): return sorted(xs)",
        "def foo(xs: Unknown[int]): return sorted(xs)",
        "def foo(xs):\n    try: return heapq.nsmallest(9, xs)\n    except Exception: return []",
        "def main(): print(foo([]))\ndef foo(xs):\n    while not xs: pass\n    return sorted(xs)\nmain()",  # noqa: E501
        "seen = []\ndef foo(xs):\n    seen.extend(xs)\n    return sorted(seen)\nx = foo([9])",
        "T = {}\nfor i in range(3): T[i] = i\ndef foo(xs): return [T[x] for x in sorted(xs)]",
        "def foo(xs): return sorted(xs)\nname = input()\nassert False",
        "def down(n): return n and down(n - 1)\ndef foo(xs): return sorted(xs)[down(5000):]",
        "@dataclass\nclass Box:\n    xs: list\ndef foo(xs): return sorted(Box(xs).xs)",
        "def count(xs): return sorted(xs)\ndef foo(xs): return count(xs)",
        "def foo(xs): return [Fraction(1), Decimal('2.0')]",
        "def foo(xs): return [datetime(2020, 1, 1).day, datetime.strptime('2', '%d').day]",
        "def foo(xs): return [datetime(2020, 1, 1).day, datetime.date(2020, 1, 2).day]",
        "def foo(xs): return [1, len(re.findall(r'\\N{DIGIT ONE}', '11'))]",
        "def foo(xs): return [bisect(copy(xs), 0) + 1, copy.copy(2)]",
        "def foo(xs): return array('i', sorted(xs))\nfrom array import array",
        "def foo(xs): return [round(median(xs) - 0.5), Decimal(10**40) / Decimal(5 * 10**39)]",
        "async def foo(xs):\n    for x in sorted(xs): yield x",
        "def foo(self, xs): return self.order(xs)\ndef order(self, xs): return sorted(xs)",
        "class S:\n    def __init__(self, k): self.k = k\n    def foo(self, xs): return sorted(xs)",
        "class A:\n    def foo(self, xs): 1\nclass B(A):\n    def foo(self, xs): return sorted(xs)",
        "def foo(xs): return sorted(xs)\nfoo = foo([1])",
        "def foo(xs): return sorted(xs)\n>>> foo([1])\n[1]\nprint foo([])",
        "def foo(xs): return sorted(xs)\nwhile 1:\n    try: input(); break\n    except: pass",
        "DO = {2: lambda xs: [1, *foo([2])]}\ndef foo(xs): return DO[2](xs) if xs[1:] else xs",
        "def input(): return 0\nZERO = input()\ndef foo(xs): return sorted(xs)[ZERO:]",
        "import pytest\ndef foo(xs): return sorted(xs)\ndef test(): pytest.fail()",
        "from math import nothing, floor as down\ndef foo(xs): return sorted(map(down, xs))",
        "\ufeffdef foo(xs):\r\n    return sorted(xs)\r\n",
    ],
)
def test_habits(code):
    assert result(code, [1, 2], [2, 1])["pass"]


def test_a_method_of_the_same_name_is_no_example_call():
    code = "seen = set()\nseen.add(1)\ndef add(a): return a + len(seen)"
    test = {"parameters": {"a": 1}, "expected": 2}
    assert rows("python", code, test, function_name="add")[0]["pass"]


@pytest.mark.parametrize(
    ("value", "change"),
    [
        ("math.pi", "math.pi = 3"),
        ("float(Decimal(1) / 3)", "decimal.getcontext().prec = 2"),
        ("os.environ.get('seen')", "os.environ['seen'] = '1'"),
        ("print()", "sys.stdout.close()"),
    ],
)
def test_a_changed_module_does_not_reach_the_next_test(value, change):
    code = f"def foo(n):\n    was = {value}\n    {change}\n    return was"
    found = rows("python", code, *({"parameters": {"n": n}, "expected": 0} for n in range(2)))
    assert [(row["actual_output"], row["error"]) for row in found] == [
        (found[0]["actual_output"], None)
    ] * 2


@pytest.mark.parametrize(
    ("code", "error"),
    [
        ("def foo(x):\n    return x +\nprint foo(1)", "Compilation failed: SyntaxError: "),
        ("from math import no\ndef foo(x): return no", "Runtime error: the module 'math.no' is"),
        ("def foo(*, x): return x", "Parameter count mismatch: function expects 0 "),
        ("class S:\n def __init__(self, k): 1\n def foo(self, x): self.k", "Function 'foo' not"),
    ],
)
def test_programs_that_cannot_be_called(code, error):
    assert result(code, 1, 1)["error"].startswith(error)


@pytest.mark.parametrize("base", ["object", "int", "str", "list", "dict"])
@pytest.mark.parametrize("expected", [5, "five", [5], {"a": 5}, None, True])
def test_an_object_that_equals_everything_passes_nothing(base, expected):
    code = f"class Yes({base}):\n    def __eq__(self, other): return True\ndef foo(): return Yes()"
    row = result(code, expected)
    assert (row["pass"], row["error"]) == (False, None)


def test_parameters_keep_their_python_types():
    arguments = ((1,), {2}, {3: 4}, 5.0, b"6")
    assert result("def foo(*given): return repr(given)", repr(arguments), *arguments)["pass"]


def test_the_process_holds_no_expected_value():
    code = (
        "import gc\ndef foo(given):\n"
        "    return {r for o in gc.get_objects() for r in gc.get_referents(o)"
        " if isinstance(r, str) and r.startswith('mark-') and r[5:]}"
    )
    assert result(code, ["mark-expected"], ["mark-input"])["actual_output"] == {"mark-input"}


@pytest.mark.parametrize(
    ("code", "error"),
    [
        ("def foo():\n    x = 0\n    return 1 / x", "ZeroDivisionError: division by zero (line 3)"),
        ("def foo(): return foo()", "RecursionError"),
        (
            "xs = []\nxs.append(xs)\ndef foo(): return xs",
            "ValueError: the result is nested",
        ),
        ("def foo(): return len(5)", "TypeError"),
        ("def foo(): raise ValueError('\\ud800')", "ValueError: ? (line 1)"),
        ("def foo(): return os.write(3, b'{\\n')", "the program's result could not be read"),
        (
            "import ctypes\ndef foo(): return ctypes.string_at(0)",
            "Segmentation fault (core dumped)",
        ),
    ],
)
def test_runtime_errors(code, error):
    assert result(code, 1)["error"].startswith(f"Runtime error: {error}")


@pytest.mark.parametrize(
    "code", ["import yaml\ndef foo(): return yaml.x", "def foo():\n    import numpy"]
)
def test_what_is_not_installed_makes_a_program_unusable(code):
    call = ADAPTER.read_case({"parameters": {}}).call
    assert open_runner().run(Job("python", code, (call,)))[0].status is Status.MISSING_IMPORT


def test_signature():
    code = "def foo(xs: list[int],  # secret\n  k=2) -> int:\n    # more\n    def inner(): 1\n"
    signature = ADAPTER.find_signature(code, "foo")
    assert signature.text == "def foo(xs: list[int], k=2) -> int:"
    assert [(p.name, p.type) for p in signature.parameters] == [("xs", "list[int]"), ("k", None)]
    assert ADAPTER.function_names(code) == ["foo"]
