import pytest
from support.toolchains import assert_passes, case, rows

from eiplgrader import CodeTester
from eiplgrader.languages import language_registry

SUM = case(5, "Int", ("Int", 2), ("Int", 3))
ADDS = "foo :: Int -> Int -> Int\nfoo a b = a + b\n"


def error_of(code, test=SUM):
    (row,) = rows("haskell", code, test)
    assert not row["pass"]
    assert "eiplgrader" not in (row["error"] or "").lower()
    return row["error"]


def test_signature_names_parameters_and_expands_synonyms():
    code = (
        "type Grid = [[Int]]\n"
        "foo :: (Foldable t, Ord key) => Grid -> t key -- keys\n  -> Int -> Maybe Grid\n"
        "foo [] _ 0 = Nothing\n"
        "foo grid@(_ : _) keys _ = Just grid\n"
    )
    signature = language_registry.get_adapter("haskell").find_signature(code, "foo")
    found = [(parameter.name, parameter.type) for parameter in signature.parameters]
    assert found == [("grid", "[[Int]]"), ("keys", "Seq k"), ("arg3", "Int")]
    assert signature.returns == "Maybe [[Int]]"
    assert signature.text.endswith("-> t key -> Int -> Maybe [[Int]]\nfoo grid keys arg3 =")


HABITS = {
    "indented": "  foo :: Int -> Int -> Int\n  foo a b = ord (chr a) + b\n",
    "windows": "\ufeffmodule Sum where\r\nfoo :: Int -> Int -> Int\r\nfoo = (+)\r\n",
    "not exported": "module A.B (other) where\nother = 1\n" + ADDS,
    "infix": "a `foo` b = a + b",
    "no signature": "foo = (+)",
    "demo that does not parse": "main = do\n  print (foo 1 2\n  let\n\n" + ADDS,
    "last demo that does not parse": ADDS + "main :: IO ()\nmain = do\n  print (foo 1 ,\n",
    "late import": "foo :: Int -> Int -> Int\nimport Data.List\n  (genericLength)\nfoo = (+)",
    "session": ADDS + "let x = foo 1 2\nprint (x :: Int)\nfoo 2 3\n>>> foo 1 2",
    "own Prelude name": "gcd a 0 = a\ngcd a b = gcd (a + 1) (b - 1)\nfoo a b = gcd a b",
    "own imported name": (
        "import Data.List\nimport Data.Char (ord, chr)\n"
        "insert = (+)\nchr = id\nfoo a b = insert (chr a) (head (Data.List.insert b []))"
    ),
    "own Maybe": "data Maybe a = Nothing | Just a\nfoo a b = case Just a of Just n -> n + b",
    "own standard name": "sort = (+)\nfoo a b = sort a (head (nub [b]))",
    "own qualifier": "module Main where\nsum a b = a + b\nfoo a b = Main.sum a b",
    "harness names": "data Entry = Entry Int\nentry (Entry n) = n\nfoo a b = entry (Entry a) + b",
    "same name": "import Data.Set\nfoo a b = size (insert 1 empty) + a + digitToInt '2'",
    "operators and constructors": "foo a b = sortOn Down [a .&. 7, b] & sum",
    "qualifiers": "foo a b = S.size (S.fromList [1 .. a]) + Data.List.sum [b]",
    "usual extensions": "foo !a b = (\\case (x, y :: Int) -> x + y) ((,b) a)",
    "records and views": "data P = P {x :: Int}\nf P {..} (id -> b) = x + b\nfoo a = f (P a)",
    "warnings as errors": "{-# OPTIONS_GHC -Wall -Werror #-}\nfoo a b = a + b",
    "overloaded strings": '{-# LANGUAGE OverloadedStrings #-}\nfoo a b = a + b + T.length ""',
    "state monad": "import Control.Monad.State\nfoo a b = execState (modify (+ a)) b",
    "mutable array": (
        "import Data.Array.ST\nimport Data.Array.Unboxed\nfoo :: Int -> Int -> Int\n"
        "foo a b = sum (elems (runSTUArray (newListArray (0, 1 :: Int) [a, b])))"
    ),
    "deep recursion": "foo a b = foldr (+) 0 (replicate 2000000 0) + a + b",
    "action": 'foo :: Int -> Int -> IO Int\nfoo a b = putStrLn "héllo" >> return (a + b)',
    "right": "foo :: Int -> Int -> Either String Int\nfoo a b = Right (a + b)",
}


@pytest.mark.parametrize("code", HABITS.values(), ids=HABITS)
def test_habits_are_forgiven(code):
    assert_passes("haskell", code, SUM)


def test_the_function_may_have_a_standard_name():
    code = "reverse :: [Int] -> [Int]\nreverse [] = []\nreverse (x : xs) = reverse xs ++ [x]"
    test = case([2, 1], "[Int]", ("[Int]", [1, 2]))
    assert_passes("haskell", code, test, function_name="reverse")
    missing = rows("haskell", ADDS, test, function_name="reverse")[0]["error"]
    assert missing == "Function 'reverse' not found in the code"


POLYMORPHIC = [
    ("foo n = product [1 .. n]", case(15511210043330985984000000, "int", ("int", 25))),
    ("foo x y = x * y", case(5.0, "double", ("int", 2), ("double", 2.5))),
    ("foo xs = sum xs / 2", case(2, "int", ("int[]", [1, 3]))),
    ("foo n x = show n ++ show x", case("22.5", "string", ("int", 2), ("double", 2.5))),
    ("foo xs = fromIntegral (sum xs) / 2", case(1.5, "a", ("int[]", [1, 2]))),
    ("foo x = floor (x / 2)", case(2, "int", ("int", 5))),
    ("foo x n = 1 / x ^ n", case(0.25, "a", ("a", 2), ("b", 2))),
    ("foo :: [a] -> [a]\nfoo = reverse", case("ba", "[a]", ("[a]", "ab"))),
    ("foo :: String -> String\nfoo = reverse", case("ba", "[a]", ("[a]", "ab"))),
    ("foo xs = length xs", case(2, "int", ("string", "ab"))),
    ("foo n = min n maxBound", case(2, "int", ("int", 2))),
    ("foo (a, b) = (b, a)", case(["x", 1.5], "(b, a)", ("(a, b)", [1.5, "x"]))),
    ("foo xs x = elem x xs", case(False, "Bool", ("[a]", []), ("a", "x"))),
    ("foo m = Map.keys m", case(["a"], "string[]", ("map<string, int>", {"a": 1}))),
    ("foo xs = listToMaybe xs", case(None, "Maybe Int", ("[Int]", []))),
    ("foo :: Integer -> Integer\nfoo = (2 ^)", case(2**20000, "int", ("int", 20000))),
    ("foo :: Int -> Rational\nfoo n = 1 % toInteger n", case(0.25, "double", ("int", 4))),
]


@pytest.mark.parametrize(("code", "test"), POLYMORPHIC, ids=[code for code, _ in POLYMORPHIC])
def test_the_tests_types_fill_in_type_variables(code, test):
    assert_passes("haskell", code, test)


def test_a_type_variable_follows_each_tests_values():
    lists = ([2, 1], ["b", "a"], [], [2, 1.5], [[2], [1]], [["a"], []])
    tests = [case(sorted(items), "[a]", ("[a]", items)) for items in lists]
    assert_passes("haskell", "foo :: Ord a => [a] -> [a]\nfoo = sort", *tests)


def test_a_type_error_has_the_standard_message():
    error = error_of("foo :: Int -> Int -> Int\nfoo a b = a > b")
    assert error.startswith(
        "Compilation failed: Couldn't match expected type 'Int' with actual type 'Bool'\n"
    )
    assert ":2:" in error


@pytest.mark.parametrize(
    ("code", "start"),
    [
        ("foo :: String -> Int -> Int\nfoo _ b = b", "Parameter type mismatch: 2 does not fit"),
        ("data T = T\nfoo :: Int -> Int -> T\nfoo _ _ = T", "Parameter type mismatch: 'foo'"),
        ("foo a b c = a + b + c", "Parameter count mismatch: function expects 3 "),
        ("foo a b = a +\n", "Compilation failed: "),
        ("foo a b = a\n+ b\n", "Compilation failed: "),
        ("foo a b = [a, b `div` 0]", "Runtime error: divide by zero"),
        ("foo a b = Left 'x' :: Either Char Int", "Runtime error: Left 'x'"),
        ("foo :: Int -> Int -> Int\nfoo 0 b = b", "Runtime error: Solution.hs:2:"),
        ('foo a b = error (error "inner")', "Runtime error: inner"),
        ("import Not.There\nfoo a b = plus a b", "Runtime error: the module 'Not.There' is not"),
    ],
)
def test_faults_are_named(code, start):
    assert error_of(code).startswith(start)


def test_an_endless_result_does_not_pass():
    test = case([2], "[Int]", ("Int", 2), timeout=0.3)
    assert error_of("foo :: Int -> [Int]\nfoo n = [n ..]", test) == "Execution timeout"


def test_results_keep_their_own_type():
    assert error_of("foo a b = show (a + b)") is None
    assert error_of("foo :: Int -> Int -> Double\nfoo _ _ = 5.5") is None


def test_an_ioref_is_read_after_the_call():
    code = "foo :: IORef [Int] -> IO Int\nfoo ref = modifyIORef ref reverse >> pure 7"
    argument = ("[Int]", [1, 2])
    assert_passes(
        "haskell",
        code,
        case([2, 1], "[Int]", argument, inplace="1"),
        case(7, "Int", argument, inplace="2", expected_argument=[2, 1]),
    )


RUNS_WHILE_COMPILING = [
    '{-# ANN foo (unsafePerformIO (writeFile "$PATH" "")) #-}',
    '{-#\n  ann foo (unsafePerformIO (writeFile "$PATH" "")) #-}',
    "{-# OPTIONS_GHC -F -pgmF touch -optF $PATH #-}",
    '{-# OPTIONS_GHC -XTemplateHaskell #-}\n$(unsafePerformIO (writeFile "$PATH" "") `seq` _)',
    '{-# language TemplateHaskell #-}\nx = $(unsafePerformIO (writeFile "$PATH" "") `seq` [|1|])',
]


@pytest.mark.parametrize("line", RUNS_WHILE_COMPILING)
def test_the_shared_compiler_runs_nothing_even_unconfined(line, tmp_path):
    line = line.replace("$PATH", str(tmp_path / "ran"))
    imports = "import System.IO.Unsafe\n"
    for code in (
        f"{imports}{line}\n{ADDS}",
        line.replace("#-}", f"#-}}\n{imports}", 1) + f"\n{ADDS}",
    ):
        rows("haskell", code, SUM, sandbox=False)
    assert not list(tmp_path.iterdir())


def test_a_pragma_in_a_string_is_unchanged():
    assert_passes(
        "haskell", 'foo s = s ++ "{-# ANN #-}"', case("a{-# ANN #-}", "String", ("String", "a"))
    )


def test_one_program_leaves_nothing_for_the_next():
    assert_passes("haskell", "instance Num Bool\nhelper = 1\n" + ADDS, SUM)
    programs = ["foo a b = a + b + helper - 1", "foo a b = a + b + fromEnum (abs True)"]
    for result in CodeTester(programs, [SUM], language="haskell").run_tests():
        assert result.test_results[0]["error"].startswith("Compilation failed: ")
