import pytest

from eiplgrader.grading.checks.pasting import as_yaml
from eiplgrader.grading.question_file import read_question
from eiplgrader.values.cases import read_case

START = "code: 'def foo(no): return no'\ntests:\n- parameters: {no: 1}\n"


@pytest.mark.parametrize(
    "value",
    [
        ["1e3", "None", "no", "0o7", "", " a: #b\n", "é\x1b\u2028😀"],
        [1e22, 1e-7, float("inf"), -0.5, 10**30, None, True],
        {1: (2, "a"), (1, 2): {3}, "k": []},
        set(),
        "text",
    ],
)
def test_a_printed_test_reads_back_the_same(tmp_path, value):
    path = tmp_path / "q.yaml"
    path.write_text(START)
    case = read_case({"parameters": {"no": value}, "expected": value}, None)
    path.write_text(START + as_yaml(read_question(path), case), encoding="utf-8")
    assert read_case(read_question(path).tests[1].fields, None) == case
