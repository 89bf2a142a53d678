import csv
import io
import json
from pathlib import Path

import pytest
from support.graded_class import OUTAGE, RIGHT, SUMS, UNCLEAR, graded_store

from eiplgrader.cli.main import main
from eiplgrader.errors import InvalidValueError
from eiplgrader.formats.gradebooks import GRADEBOOKS
from eiplgrader.formats.responses import read_responses
from eiplgrader.store.records import Response

EXPORTS = Path(__file__).with_name("exports")
EMAILS = ["ana@example.edu", "bo@example.edu", "cy@example.edu"]
CANVAS = {"ID": ["", "301", "302", "303"], "SIS User ID": ["", "0041", "0042", "0043"]}
SCORES = {"Count evens": ["2", "0", "0"]}
WITH_POINTS = {"Count evens": ["2", "2", "0", "0"]}


def columns(text):
    header, *rows = csv.reader(io.StringIO(text))
    return {name: [row[place] for row in rows] for place, name in enumerate(header)}


def exported(store, system, total=None):
    GRADEBOOKS[system](store, text := io.StringIO(), total)
    return columns(text.getvalue())


@pytest.mark.parametrize(
    ("layout", "system", "expected"),
    [
        ("canvas_classic", "canvas", CANVAS | WITH_POINTS),
        ("canvas_new_quizzes", "canvas", CANVAS | WITH_POINTS),
        ("plain", "canvas", {"ID": [""] * 4, "SIS User ID": ["", "007", "008", "009"]}),
        ("microsoft_forms", "canvas", {"ID": [""] * 4, "SIS Login ID": ["", *EMAILS]}),
        (
            "moodle",
            "moodle",
            {"Email address": EMAILS, "ID number": ["0041", "0042", "0043"]} | SCORES,
        ),
        ("google_forms", "moodle", {"Email address": EMAILS} | SCORES),
        (
            "prairielearn",
            "prairielearn",
            {
                "uid": EMAILS,
                "qid": ["reading/count_evens"] * 3,
                "submission_id": ["501", "503", "504"],
                "score_perc": ["100", "0", "0"],
            },
        ),
    ],
)
def test_an_export_goes_in_and_a_gradebook_comes_out(
    tmp_path, question, model, layout, system, expected
):
    table = EXPORTS / f"{layout}.csv"
    assert main(["grade", str(question), str(table), "--out", str(tmp_path), *model.options]) == 0
    grades = map(json.loads, (tmp_path / "grades.jsonl").read_text().splitlines())
    assert [grade["reason"] for grade in grades] == ["passed", "failed_tests", "empty"]
    assert main(["export", str(tmp_path), "--to", system]) == 0
    found = columns((tmp_path / f"gradebook-{system}.csv").read_text("utf-8"))
    assert {name: found[name] for name in expected} == expected


@pytest.fixture
def store(tmp_path):
    answers = [("a", "q1", RIGHT), ("a", "q2", RIGHT), ("b", "q1", RIGHT), ("b", "q2", UNCLEAR)]
    with graded_store(tmp_path, [*answers, ("c", "q1", OUTAGE), ("d", "q2", SUMS)]) as store:
        yield store


def test_canvas_has_its_fixed_columns_and_leaves_the_undecided_blank(store):
    sheet = exported(store, "canvas")
    assert list(sheet) == ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", "Q1", "Q2"]
    assert sheet["Student"] == ["Points Possible", "a", "b", "d"]
    assert (sheet["Q1"], sheet["Q2"]) == (["2", "2", "2", ""], ["2", "2", "", "0"])


def test_an_undecided_total_gets_no_row_that_would_erase_a_mark(store):
    sheet = exported(store, "canvas", "Quiz 3 (77)")
    assert (sheet["Student"][1:], sheet["Quiz 3 (77)"]) == (["a", "d"], ["4", "4", "0"])


def test_a_name_that_canvas_would_ignore_is_refused(store):
    with pytest.raises(InvalidValueError, match="Canvas keeps the name"):
        exported(store, "canvas", "Quiz Final Score")


def test_moodle_gets_a_dash_for_the_undecided_and_feedback_as_html(store):
    assert exported(store, "moodle")["Q2"] == ["2", "-", "0"]
    sheet = exported(store, "moodle", "Quiz")
    assert (sheet["Username"], sheet["Quiz"]) == (["a", "d"], ["4", "0"])
    assert sheet["Quiz (Feedback)"][1] == "Q2: foo([2, 4, 5]) gave &lt;6&gt;"


def test_prairielearn_gets_no_row_for_the_undecided(store):
    sheet = exported(store, "prairielearn")
    assert (sheet["uid"], sheet["instance"]) == (["a", "a", "b", "d"], ["1"] * 4)
    assert sheet["feedback"][3] == "foo(&#91;2, 4, 5&#93;) gave &#60;6&#62;"
    assert GRADEBOOKS["prairielearn"](store, io.StringIO(), None).undecided == 2
    with pytest.raises(InvalidValueError, match="not a total"):
        exported(store, "prairielearn", "Quiz")


def test_prairielearn_gets_each_uid_as_it_wrote_it(tmp_path):
    table = tmp_path / "submissions.csv"
    table.write_text("uid,qid,submission_id,submitted_answer\nAna@X.edu,q,7,{}\n")
    with graded_store(tmp_path, read_responses(table, {"q": "q"}).responses) as store:
        assert exported(store, "prairielearn")["uid"] == ["Ana@X.edu"]


def test_a_name_is_never_a_formula(tmp_path):
    with graded_store(tmp_path, [Response("a", "q", RIGHT, {"name": "=1+1"})]) as store:
        assert exported(store, "canvas")["Student"][1] == "'=1+1"
