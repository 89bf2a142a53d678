"""`override`, `show` and `forget`, on a class that `grade` has graded."""

import json
import shutil
from pathlib import Path

import pytest
from support.graded_class import RIGHT, SUMS, UNCLEAR

from eiplgrader.cli.main import main

ROWS = [
    ["student", "name", "question", "response"],
    ["s1", "Ana", "count_evens", UNCLEAR],
    ["s2", "Bo", "count_evens", UNCLEAR],
    ["s3", "Bo", "count_evens", UNCLEAR],
    ["zq7781", "Xiadani", "count_evens", f"{SUMS} like a walrus \x1b[2J"],
]


@pytest.fixture
def grade(tmp_path, monkeypatch, question, model):
    own = shutil.copy(question, tmp_path)

    def grade(rows=ROWS):
        Path("table.csv").write_text("\n".join(map(",".join, rows)))
        assert main(["grade", own, "table.csv", "--out", "out", *model.options]) == 0

    monkeypatch.chdir(tmp_path)
    grade()
    return grade


def grades(key):
    return [json.loads(line)[key] for line in Path("out/grades.jsonl").read_text().splitlines()]


def override(*words):
    return main(["override", "out", *words])


def test_an_override_is_recorded_and_outlasts_regrading_but_not_a_new_answer(grade):
    assert main(["export", "out", "--to", "moodle"]) == 0
    assert override("ana", "Count evens", "correct", "--score", "1.5", "--note", "appeal") == 0
    assert "s1,1.5," in Path("out/gradebook-moodle.csv").read_text()
    question = Path("count_evens.yaml")
    question.write_text(question.read_text().replace("[2, 4, 5]", "[2, 4, 5, 7]"))
    grade()
    assert (grades("score"), grades("note")[0]) == ([1.5, None, None, 0], "appeal")
    assert grades("override_time")[0].endswith("+00:00")
    grade([ROWS[0], ["s1", "Ana", "count_evens", RIGHT]])
    assert grades("reason") == ["passed"]


def test_identical_answers_are_settled_together_but_for_earlier_decisions(grade):
    assert override("s3", "count_evens", "incorrect") == 0
    assert override("s1", "count_evens", "correct", "--identical") == 0
    assert grades("score") == [2, 2, 0, 0]
    assert override("s1", "count_evens", "withdraw", "--identical") == 0
    assert grades("score") == [None, None, 0, 0]


def test_a_mistaken_override_changes_nothing(grade, capsys):
    for words, message in [
        (["Bo", "count_evens", "correct"], "fits the students 's2', 's3'"),
        (["s9", "count_evens", "correct"], "no answers from the student 's9'"),
        (["s1", "other", "correct"], "only to 'count_evens'"),
        (["s1", "count_evens", "correct", "--score", "3"], "from 0 to 2"),
        (["s1", "count_evens", "correct", "--score", "nan"], "from 0 to 2"),
    ]:
        assert override(*words) == 2
        assert message in capsys.readouterr().err
    assert grades("score") == [None, None, None, 0]


def test_show_prints_the_evidence_as_harmless_text(grade, capsys):
    override("zq7781", "count_evens", "correct", "--note", "in office hours")
    capsys.readouterr()
    assert main(["show", "out", "zq7781"]) == 0
    shown = capsys.readouterr().out
    assert "\x1b" not in shown
    for part in [
        "like a walrus \\x1b[2J",
        "in office hours",
        "The grader's verdict: incorrect (failed_tests)",
        "Model: openai/stand-in",
        "Variant 3: failed",
        "return sum(n for n in nums if n % 2 == 0)",
        "FAIL  foo([98765432])  (hidden): expected 1, got 98765432",
    ]:
        assert part in shown


def test_forget_leaves_no_trace_in_any_file(grade):
    def holders():
        traces = (b"zq7781", b"Xiadani", b"walrus")
        return {p.name for p in Path("out").iterdir() if any(t in p.read_bytes() for t in traces)}

    assert main(["export", "out", "--to", "canvas"]) == 0
    assert holders() >= {"class.sqlite", "grades.csv", "report.html", "gradebook-canvas.csv"}
    assert main(["forget", "out", "Xiadani"]) == 0
    assert holders() == set()
    assert grades("student") == ["s1", "s2", "s3"]
    assert main(["forget", "out", "Xiadani"]) == 2
