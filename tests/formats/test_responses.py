import csv
from pathlib import Path

import openpyxl
import pytest
from support.graded_class import ODDS, RIGHT, SUMS

from eiplgrader.errors import InputError
from eiplgrader.formats.responses import ReadOptions, read_responses

EXPORTS = Path(__file__).with_name("exports")
EVENS = {"count_evens": "Count evens"}
EMAILS = ["ana@example.edu", "bo@example.edu", "cy@example.edu"]
STUDENTS = {
    "plain": ["007", "008", "009"],
    "canvas_classic": ["301", "302", "303"],
    "canvas_new_quizzes": ["301", "302", "303"],
    "moodle": EMAILS,
    "google_forms": EMAILS,
    "microsoft_forms": EMAILS,
    "prairielearn": EMAILS,
}


@pytest.fixture
def read(tmp_path):
    def read(text, titles=EVENS, **options):
        (tmp_path / "answers.csv").write_text(text)
        return read_responses(tmp_path / "answers.csv", titles, ReadOptions(**options))

    return read


def answers(reading):
    return [(response.question, response.text) for response in reading.responses]


@pytest.mark.parametrize("saved_as", ["csv", "xlsx", "windows"])
@pytest.mark.parametrize("system", STUDENTS)
def test_each_system(tmp_path, system, saved_as):
    path = EXPORTS / f"{system}.csv"
    rows = list(csv.reader(path.read_text("utf-8").splitlines()))
    if saved_as == "xlsx":
        book = openpyxl.Workbook()
        for row in rows:
            book.active.append(row)
        book.save(path := tmp_path / "export.xlsx")
    elif saved_as == "windows":
        with (path := tmp_path / "export.csv").open("w", encoding="cp1252", newline="") as file:
            loud = [heading.upper() for heading in rows[0]]
            csv.writer(file, delimiter=";").writerows([["Week 3"], loud, [], *rows[1:]])
    reading = read_responses(path, EVENS)
    assert [response.student for response in reading.responses] == STUDENTS[system]
    assert answers(reading) == [("count_evens", text) for text in (RIGHT, SUMS, "")]


def test_every_row_left_out_is_noted():
    assert read_responses(EXPORTS / "moodle.csv", EVENS | {"other": "Other"}).notes == [
        "Left out line 5: not a finished attempt.",
        "Left out line 3: another attempt counts (--attempt latest).",
        "The file has no answers to 'other'.",
    ]
    assert read_responses(EXPORTS / "prairielearn.csv", EVENS).notes == [
        "Left out line 3: not an answer to these questions."
    ]


def test_rows_that_were_sorted_above_the_header_are_noted(read):
    reading = read("ana,x\nbo,y\nstudent,response\nzoe,z\n")
    assert reading.notes == ["Left out lines 1, 2: above the header."]


def test_a_form_trusts_the_recorded_address_over_a_typed_id(read):
    text = "Timestamp,Email Address,Student ID,Count evens\n2027-01-01,a@x,1,x\n2027-01-02,b@x,1,y"
    assert [response.student for response in read(text).responses] == ["a@x", "b@x"]


def test_invisible_characters_make_no_second_student(read):
    assert answers(read("student,response\na,x\n\ufeffa\u200b,y\n")) == [("count_evens", "y")]


def test_a_plain_table_keeps_its_other_columns_and_lines(read):
    reading = read("Student,Question, Response,Label\n\n1.0,COUNT-EVENS ,a\xa0<b,correct\n")
    [response] = reading.responses
    assert (response.student, response.question, response.text) == ("1", "count_evens", "a <b")
    assert (response.details, reading.lines) == ({"label": "correct"}, [3])


def test_a_data_set_need_not_name_students(read):
    reading = read("question,response,label\ncount_evens,x,correct\n", attempt="all")
    assert reading.responses[0].student == "line 2"


def test_one_question_need_not_be_named(read):
    assert answers(read("student,response\na,x\n")) == [("count_evens", "x")]
    with pytest.raises(InputError, match="add a 'question' column"):
        read("student,response\na,x\n", EVENS | {"q": "q"})


def test_other_questions_in_a_plain_table(read):
    text = "student,question,response\na,q1.1,x\na,q11,y\n"
    with pytest.raises(InputError, match=r"line 2: there is no question 'q1\.1', only 'Q11'"):
        read(text, {"Q11": "Q11"})
    reading = read(text, {"Q11": "Q11"}, skip_other_questions=True)
    assert answers(reading) == [("Q11", "y")]
    assert reading.notes == ["Left out line 2: not an answer to these questions."]


def test_names_match_as_whole_words(read):
    titles = {"q1": "q1", "exp": "exp", "sum": "Sum", "evens": "Sum evens"}
    header = "email,q10: explain,Q1.2,(Q1) explain,exp?,Sum  EVENS: explain,Sum:,sum_odds"
    reading = read(f"{header}\na@x,1,2,3,4,5,6,7\n", titles)
    assert answers(reading) == [("q1", "3"), ("exp", "4"), ("evens", "5"), ("sum", "6")]


def test_two_candidates_are_listed_and_one_can_be_chosen(read):
    text = "email,Count evens: explain,Count evens: how sure are you?\na@x,words,very\n"
    with pytest.raises(InputError, match="'#2 Count evens: explain', '#3 Count evens: how sure"):
        read(text)
    for choice in ["count_evens=#2", "Count Evens=explain", "count evens: EXPLAIN"]:
        assert answers(read(text, columns=[choice])) == [("count_evens", "words")]


def test_a_question_that_canvas_did_not_draw_is_not_a_blank_answer(read):
    text = "id,section_id,submitted,attempt,1: q1,1.0,2: q2,1.0,score\n"
    text += "5,1,,2,,,,0.0,0\n5,1,,1,old,0.0,,,0\n"
    assert answers(read(text, {"q1": "q1", "q2": "q2"})) == [("q2", "")]


def test_moodle_without_question_text_needs_a_column(read):
    text = "Surname,First name,Email address,Response 1,Response 2\nLi,Bo,b@x,one,'- two\n"
    with pytest.raises(InputError, match="choose among '#4 Response 1', '#5 Response 2'"):
        read(text)
    assert answers(read(text, columns=["Response 2"])) == [("count_evens", "- two")]


def test_prairielearn_fields_and_files(read):
    header = "UID,Question,submission_id,Submitted answer\n"
    text = header + 'a@x,count_evens,10,"{""a"":""new"",""b"":""1""}"\na@x,count_evens,9,{}\n'
    with pytest.raises(InputError, match=r"line 2: .*'a', 'b'.*--field"):
        read(text)
    assert answers(read(text, field="a")) == [("count_evens", "new")]
    upload = '"{""_files"":[{""name"":""a.html"",""contents"":""PHA+aGk8L3A+""}]}"'
    assert answers(read(f"{header}a@x,count_evens,1,{upload}\n")) == [("count_evens", "hi")]


@pytest.mark.parametrize("system", ["canvas_classic", "moodle", "google_forms"])
def test_the_first_attempt_on_request(system):
    reading = read_responses(EXPORTS / f"{system}.csv", EVENS, ReadOptions(attempt="first"))
    assert sorted(response.text for response in reading.responses) == ["", SUMS, ODDS]


def test_dates_that_can_be_read_two_ways(read):
    text = "Timestamp,Email,Count evens\n1/2/2027 9:00,a@x,one\n2/1/2027 9:00,a@x,two\n"
    with pytest.raises(InputError, match="starts with the day or the month"):
        read(text)
    assert read(text + "13/1/2027 9:00,b@x,-\n").responses[0].text == "one"
    assert read(text + "1/13/2027 9:00,b@x,-\n").responses[0].text == "two"
    assert read(text, attempt="last-row").responses[0].text == "two"
    assert len(read(text, attempt="all").responses) == 2


def test_a_form_can_name_its_student_column(read):
    text = "Timestamp,Your campus id,Count evens,Response\n2027-01-01,0042,words,other\n"
    with pytest.raises(InputError, match="--student-column"):
        read(text)
    [response] = read(text, student_column="your campus ID").responses
    assert (response.student, response.text) == ("0042", "words")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("student,question,response\n", "line 1: there is no finished answer"),
        ("student,question,respons\na,b,c\n", "line 1: there is no 'response' column"),
        ("name,question,response\na,count_evens,c\n", "line 1: no column identifies the student"),
        ("student,question,response,Response\na,b,c,d\n", "two columns are named 'response'"),
        ("student,question,response\n,count_evens,x\n", "line 2: 'student' does not say whose"),
        ("student,question,response\na,,x\n", "line 2: the row names no question"),
        ("Email,Count evens\nanonymous,x\n", "line 2: 'Email' does not say whose"),
        ("email,Count evens,Count evens\na,x,y\n", "could be any of '#2 Count evens', '#3"),
        ("student,response\n1.23457E+11,x\n", "line 2: a spreadsheet has rounded the id"),
        ("student,response\na,#NAME?\n", "line 2: a spreadsheet has replaced the answer"),
        ('id,section_id,submitted,1: Count evens,1\n"1,002",1,,x,0\n', "'1,002' has been altered"),
        ("email,timestamp,Count evens\na,soon,x\na,later,y\n", "line 2: cannot read the time"),
        ("email,timestamp,Count evens\na,02:11.0,x\na,13:10.0,y\n", "cannot read the time"),
        ("email,Count evens,b\na,x,y\nemail,b,Count evens\n", "line 3: a second, different header"),
        ("student,question,answer,explanation\na,b,c,d\n", "rename one to 'response'"),
        (
            '{"student": "a", "question": "count_evens", "response": "x"}\n'
            '{"student": "b", "question": "count_evens", "respons": "x"}\n',
            "line 2: the keys are 'student', 'question', 'respons'",
        ),
    ],
)
def test_what_could_give_a_wrong_grade_is_refused(read, text, message):
    with pytest.raises(InputError, match=message):
        read(text)
