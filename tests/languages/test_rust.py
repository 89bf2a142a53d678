import pytest
from support.toolchains import assert_passes, case, rows

from eiplgrader.languages import language_registry

SUM = case(5, "i32", ("i32", 2), ("i32", 3))
ADDS = "fn foo(a: i32, b: i32) -> i32 { a + b }\n"
METHOD = "fn foo(&mut self, a: i32, b: i32) -> i32 { a + b }"


def error_of(code, test=SUM):
    (row,) = rows("rust", code, test)
    assert not row["pass"]
    assert "eiplgrader" not in (row["error"] or "")
    return row["error"]


def test_signature_expands_aliases_and_leaves_self_out():
    code = (
        "type Row = Vec<i32>;\n"
        "impl S { fn foo<'a>(&self, mut grid: &'a mut [Row], (x, y): (u8, u8))\n"
        "  -> Result<Row, Box<dyn Error>> { todo!() } }"
    )
    signature = language_registry.get_adapter("rust").find_signature(code, "foo")
    found = [(parameter.name, parameter.type) for parameter in signature.parameters]
    assert found == [("grid", "&'a mut [Vec<i32>]"), ("arg2", "(u8, u8)")]
    assert signature.returns == "Result<Vec<i32>>"
    assert signature.text.endswith("-> Result<Vec<i32>, Box<dyn Error>>")


HABITS = {
    "unit struct": f"struct Solution;\nimpl Solution {{ {METHOD} }}",
    "constructor": f"struct A {{ n: i32 }}\nimpl A {{ fn new() -> A {{ A {{ n: 0 }} }} {METHOD} }}",
    "default": f"#[derive(Default)]\nstruct A {{ n: i32 }}\nimpl A {{ {METHOD} }}",
    "trait": f"trait T {{ {METHOD} }}\nstruct A {{}}\nimpl T for A {{ {METHOD} }}",
    "private module": "mod a { mod b { fn foo(a: i32, b: i32) -> i32 { max(a + b, 0) } } }",
    "inside main": f'fn main() {{\n use std::cmp;\n {ADDS} println!("{{}}", foo(1, 2));\n}}',
    "demo that does not parse": ADDS + "fn main() { let = foo(1 2); }",
    "tests": ADDS + "#[cfg(test)]\nmod tests { use super::*; #[test] fn t() { nothing(); } }",
    "example calls": ADDS + "let x = foo(1, 2);\nassert_eq!(foo(1, 1), 2);\nfoo(3, 4)",
    "unused crates": "#[macro_use]\nextern crate regex;\nuse md5;\nuse rand::{Rng};\n" + ADDS,
    "own module": "use std::cmp;\nuse cmp::max;\nmod m { pub const Z: i32 = 0; }\nuse m::Z;\n"
    "fn foo(a: i32, b: i32) -> i32 { max(a + b, Z) }",
    "own standard names": (
        "struct Call; enum Option { None } fn max(a: i32, b: i32) -> i32 { a + b }\n"
        "fn foo(a: i32, b: i32) -> i32 { max(a, min(b, 9)) }"
    ),
    "async": "pub async fn foo(a: i32, b: i32) -> i32 { async { a + b }.await }",
    "unsafe": 'pub unsafe extern "C" fn foo(a: i32, b: i32) -> i32 { a + b }',
    "alias": "type N = u128;\nfn foo(a: N, b: &N) -> N { a * b * 5 / 6 }",
    "result": "fn foo(a: i32, b: i32) -> Result<i32, Box<dyn Error>> { Ok(a + b) }",
    "error with no Debug": "struct E;\nfn foo(a: i32, b: i32) -> Result<i32, E> { Ok(a + b) }",
    "floats": "fn foo(a: f64, b: f32) -> f64 { a.powi(2) + (b as f64).sin().asin().ceil() }",
    "deep recursion": (
        "fn foo(a: i32, b: i32) -> i32 { down(1_000_000) + a + b }\n"
        "fn down(n: u32) -> i32 { if n == 0 { 0 } else { down(n - 1) } }"
    ),
    "thread": "fn foo(a: i32, b: i32) -> i32 { std::thread::spawn(move || a + b).join().unwrap() }",
}


@pytest.mark.parametrize("code", HABITS.values(), ids=HABITS)
def test_habits_are_forgiven(code):
    assert_passes("rust", code, SUM)


NUMBERS, WORDS = ("int[]", [1, 2]), ("string[]", ["a", "b"])
GENERIC = [
    ("fn foo<T: Ord + Copy>(x: &[T]) -> T { x[1] }", case("b", "string", WORDS)),
    ("fn foo<T: Into<f64> + Copy>(x: Vec<T>) -> f64 { x[1].into() }", case(2, "double", NUMBERS)),
    (
        "fn foo<T: PartialOrd>(a: T, b: T) -> bool { a < b }",
        case(True, "bool", ("int", 2), ("double", 2.5)),
    ),
    ("fn foo(s: impl AsRef<str>) -> usize { s.as_ref().len() }", case(2, "int", ("string", "ab"))),
    ("fn foo<I>(x: I) -> i32 where I: Iterator<Item = i32> { x.sum() }", case(3, "int", NUMBERS)),
    (
        "fn foo<'a>(x: &'a [&'a str]) -> impl Iterator<Item = &'a str> { x.iter().copied() }",
        case(["a", "b"], "string[]", WORDS),
    ),
    ("fn foo<S: AsRef<str>>(x: &[S]) -> usize { x.len() }", case(0, "int", ("&[S]", []))),
    ("fn foo<T: From<u8>>(x: u8) -> T { x.into() }", case(2, "int", ("int", 2))),
    ("fn foo<const N: usize>(x: [i32; N]) -> usize { N }", case(2, "int", ("[i32; 2]", [1, 2]))),
    (
        "fn foo<K, V>(m: &HashMap<K, V>) -> usize { m.len() }",
        case(1, "int", ("HashMap<K, V>", {"a": 1})),
    ),
]


@pytest.mark.parametrize(("code", "test"), GENERIC, ids=[code for code, _ in GENERIC])
def test_the_tests_types_fill_in_type_variables(code, test):
    assert_passes("rust", code, test)


def test_a_generic_function_works_in_place():
    tests = [case(sorted(x), "()", ("&mut [T]", x), inplace="1") for x in ([2, 1], ["b", "a"], [])]
    assert_passes("rust", "fn foo<T: Ord>(x: &mut [T]) { x.sort() }", *tests)


def test_a_result_may_borrow_from_a_changed_argument():
    code = "fn foo(s: &mut String) -> &str { s.push('!'); &s[1..] }"
    assert_passes(
        "rust", code, case("!", "&str", ("String", "a"), inplace="2", expected_argument="a!")
    )


def test_an_argument_taken_by_value_is_not_changed():
    code = "fn foo(mut x: Vec<i32>) -> Vec<i32> { x.reverse(); x }"
    (row,) = rows("rust", code, case([2, 1], "int[]", NUMBERS, inplace="1"))
    assert (row["pass"], row["actual_output"]) == (False, [1, 2])


@pytest.mark.parametrize(
    ("code", "start"),
    [
        ("fn foo(a: &str, b: i32) -> i32 { b }", "Parameter type mismatch: 2 does not fit"),
        ("struct T;\nfn foo(a: i32, b: i32) -> T { T }", "Parameter type mismatch: 'foo'"),
        ("fn foo(a: i32, b: i32) -> i32 {\n a + b\n", "Compilation failed: solution.rs:"),
        (
            "fn foo(a: u32, b: u32) -> u32 {\n a - b }",
            "Runtime error: attempt to subtract with overflow (line 2)",
        ),
        (
            'fn foo(a: i32, b: i32) -> Result<i32, String> { Err("no".into()) }',
            'Runtime error: Err("no")',
        ),
        ("fn foo(a: i32, b: i32) -> i32 { foo(a, b) + 1 }", "Runtime error: "),
        (
            "use num::gcd;\nfn foo(a: i32, b: i32) -> i32 { gcd(a, b) }",
            "Runtime error: the module 'num' is not",
        ),
        (
            "fn foo(a: i32, b: i32) -> i32 { rand::random() }",
            "Runtime error: the module 'rand' is not",
        ),
    ],
)
def test_faults_are_named(code, start):
    assert error_of(code).startswith(start)


def test_the_function_may_be_exported_under_a_c_librarys_name():
    code = '#[no_mangle]\npub extern "C" fn abs(a: i32, b: i32) -> i32 { a + b }'
    assert_passes("rust", code, SUM, function_name="abs")


def test_a_heap_is_a_list_with_its_top_first():
    code = "fn foo(heap: BinaryHeap<u8>) -> BinaryHeap<u8> { heap }"
    assert_passes("rust", code, case([3, 2, 1], "BinaryHeap<u8>", ("BinaryHeap<u8>", [1, 3, 2])))


def test_the_order_of_a_hash_set_repeats():
    code = "fn foo(n: u8) -> Vec<u8> { (0..n).collect::<HashSet<_>>().into_iter().collect() }"
    test = case([], "int[]", ("int", 50))
    first, second = (rows("rust", code + end, test)[0]["actual_output"] for end in ("", "// again"))
    assert first == second
    assert sorted(first) == list(range(50))


def test_results_keep_their_own_type():
    assert error_of("fn foo(a: i32, b: i32) -> String { (a + b).to_string() }") is None
