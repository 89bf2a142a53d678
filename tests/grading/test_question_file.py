import math

import pytest
from support.classroom import write_question

from eiplgrader.errors import InputError
from eiplgrader.grading import yaml_file
from eiplgrader.grading.question_file import read_question, read_questions
from eiplgrader.languages import language_registry

HEAD = "code: |\n  def foo(a, b):\n      return a\n"
BROKEN_HASKELL = """language: haskell
code: |
  foo :: string -> [-..strstr foos  ""tr]
  foo (c : rest) = 2 + length st
"""
TESTS = "tests:\n  - parameters: {a: 1, b: 2}\n"


@pytest.fixture
def read(tmp_path):
    def read(content):
        path = tmp_path / "q.yaml"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_question(path)

    return read


def test_defaults(read):
    question = read(HEAD + TESTS + "assumptions:\nsamples:\n  correct:\n")
    assert (question.id, question.title, question.points) == ("q", "q", 1)
    assert (question.language, question.function_name, question.kind) == (
        "python",
        "foo",
        "explain",
    )
    assert (question.variants, question.high_level, question.max_segments) == (3, True, 2)
    assert (question.assumptions, question.samples.correct) == ("", ())
    assert [parameter.name for parameter in question.signature.parameters] == ["a", "b"]


@pytest.mark.parametrize(
    ("written", "value"),
    [
        ("[no, yes, on, 'true', true]", ["no", "yes", "on", "true", True]),
        ("[010, 0o10, 0x10, -3, 1_000]", [10, 8, 16, -3, "1_000"]),
        ("[1e3, .5, -.inf, 2.]", [1000.0, 0.5, -math.inf, 2.0]),
        (
            "[2024-01-31, 12:30, =, ~, 'None', !!str 1]",
            ["2024-01-31", "12:30", "=", None, "None", "1"],
        ),
        ("{1: a, '2': b, [1, 2]: c}", {1: "a", "2": "b", (1, 2): "c"}),
        ("[!!set {1, 2}, !tuple [1, 2]]", [{1, 2}, (1, 2)]),
        ("[&x {k: 1, j: 2}, {<<: *x, j: 3}]", [{"k": 1, "j": 2}, {"k": 1, "j": 3}]),
    ],
)
def test_values_follow_yaml_1_2(read, written, value):
    question = read(f"{HEAD}tests:\n  - parameters:\n      a: {written}\n      b: 0\n")
    assert repr(question.tests[0].fields["parameters"]["a"]) == repr(value)


def test_pythons_hints_make_sets_and_tuples_of_lists(read):
    code = "code: 'def foo(a: set[int], b: list[tuple[int, str]]): return a'\n"
    question = read(code + "tests:\n- parameters: {a: [1], b: [[2, c]]}\n- parameters: {a: 1}")
    adapter = language_registry.get_adapter("python")
    given = [adapter.read_case(test.fields).call.arguments for test in question.tests]
    assert given == [({1}, [(2, "c")]), (1,)]


def test_text_stays_as_typed(read):
    assert read(HEAD + TESTS + "title: 2.10\n").title == "2.10"


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_files_saved_on_windows_are_the_same_question(read, encoding):
    text = HEAD + TESTS + "title: Café\n"
    assert read(text.replace("\n", "\r\n").encode(encoding)).fingerprint == read(text).fingerprint


@pytest.mark.parametrize(
    ("rest", "line", "cause"),
    [
        ("sample: {}", 6, "unknown key 'sample'. Did you mean 'samples'?"),
        ("    expect: 1", 6, "Did you mean 'expected'?"),
        ("points: 1\npoints: 2", 7, "given twice"),
        ("points: -1", 6, "0 or more"),
        ("points: true", 6, "must be a number"),
        ("variants: 0", 6, "from 1 to 25"),
        ("high_level: no", 6, "true or false"),
        ("kind: essay", 6, "explain or name"),
        ("language: cobol", 6, "Unsupported language"),
        ("function_name: bar", 1, "defines foo, but not bar"),
        ("    inplace: 3", 5, "Invalid inplace mode: 3"),
        ("    expected: None", 6, "write null"),
        ("    expected: [(1, 2)]", 6, "!tuple [1, 2]"),
        ("    expected: {1, 2}", 6, "!!set {1, 2}"),
        ("  - parameters: {a:1, b:2}", 6, "a space after each colon"),
        ("    expected: “yes”", 6, "straight quotes"),
        ("points: 0x" + "f" * 3990, 6, "over 3,000 digits"),
        ("    timeout: 1" + "0" * 400, 5, "over the limit of 86,400"),
        ("    expected: !!python/object/apply:os.getpid []", 6, "cannot be used here"),
        ("    function_name: bar", 5, "can only call"),
        ("  - parameters: {b: 1, a: 2}", 6, "in order: a, b"),
        ("  - expected: 1", 6, "needs 'parameters'"),
        ("samples:\n  correct:\n    - returns: the first", 8, "Put quotes"),
        ("samples:\n  correct: one", 7, "must be a list"),
        ("samples:\n  correct: [a]\n  incorrect: [a]", 8, "given twice"),
        ("kind: name\nsamples:\n  correct: [the first]", 8, "are names"),
        ("title: [", 7, "not valid YAML"),
        ("title: &a [*a]", 6, "names no value"),
        ("---\ntitle: more", 7, "second document"),
        ("title: " + "[" * 60, 6, "nested past the limit"),
        ("title: " + "[" * 100_000, 6, "nest"),
        ("samples:\n\tcorrect: [a]", 7, "not tabs"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_fault_names_file_line_and_cause(read, rest, line, cause):
    with pytest.raises(InputError) as caught:
        read(HEAD + TESTS + rest + "\n")
    assert (caught.value.file.name, caught.value.line) == ("q.yaml", line)
    assert cause in caught.value.cause


def aliases(levels, width):
    lines = [f"k{n}: &k{n} [{', '.join([f'*k{n - 1}'] * width)}]" for n in range(1, levels)]
    return "\n".join(["k0: &k0 [x]", *lines])


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("# nothing\n", "empty"),
        ("- a\n", "'key: value'"),
        (HEAD, "needs 'tests'"),
        (BROKEN_HASKELL + TESTS, "parameters|type"),
        (HEAD + "tests: []", "at least one test"),
        ((HEAD + "title: Café au lait").encode("cp1252"), "UTF-8"),
        ("#" * (yaml_file.MAX_BYTES + 1), "over the limit"),
        (aliases(12, 10), "aliases written out"),
        (aliases(2000, 1), "nested past the limit"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_unusable_files_are_refused(read, content, cause):
    with pytest.raises(InputError, match=cause):
        read(content)


def test_a_table_in_the_place_of_the_questions(tmp_path):
    (path := tmp_path / "answers.csv").write_text("student,response\n")
    with pytest.raises(InputError, match="expected a question file"):
        read_questions(path)


def test_a_folder_is_read_whole_and_its_ids_must_differ(tmp_path):
    with pytest.raises(InputError, match="no question files"):
        read_questions(tmp_path)
    (tmp_path / "week2").mkdir()
    write_question(tmp_path, "a")
    write_question(tmp_path / "week2", "b")
    (tmp_path / "._a.yaml").write_bytes(b"\0")
    assert list(read_questions(tmp_path)) == ["a", "b"]
    write_question(tmp_path / "week2", "A")
    with pytest.raises(InputError, match="same id"):
        read_questions(tmp_path)
