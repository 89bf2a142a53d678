import csv
import io
import json
import zipfile
from contextlib import suppress
from datetime import datetime

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from eiplgrader.errors import InputError
from eiplgrader.formats import tables
from eiplgrader.formats.responses import read_responses
from eiplgrader.formats.tables import read_table

HEADER = ["student", "question", "response"]
ROWS = [["007", "q", 'adds; then "returns", it’s é'], ["Zoë", "q", "one\ntwo"], ["9", "q", ""]]


def cells(path, **options):
    table = read_table(path, lambda names: "student" in names, "a student column", **options)
    return [row.cells for row in table.rows]


def delimited(rows, **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    return text.getvalue()


def workbook(path, *sheets):
    book = openpyxl.Workbook()
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
    book.save(path)
    return book


@pytest.fixture
def path(tmp_path):
    return tmp_path / "answers.csv"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("delimiter", ",;\t")
def test_files_as_spreadsheets_save_them(path, encoding, delimiter):
    rows = [["Quiz 3, week 2"], [], [" STUDENT ", "Question", "Response", ""], *ROWS, ["", "", ""]]
    path.write_bytes(delimited(rows, delimiter=delimiter).encode(encoding))
    assert cells(path) == ROWS


@pytest.mark.parametrize(
    ("encoding", "text"),
    [
        ("cp1252", "Søren"),
        ("cp1252", "cuenta los números, señor"),
        ("cp1252", "counts – evens…"),
        ("utf-8", "\x1b$B red \x00 é"),
        ("utf-8", "\x1b$B$3$s\x1b(B"),
    ],
)
def test_one_foreign_line_late_in_a_large_file(path, encoding, text):
    rows = [HEADER, *[["s", "q", "counts the even numbers"]] * 10_000, ["s", "q", text]]
    path.write_bytes(delimited(rows).encode(encoding))
    assert cells(path)[-1][-1] == text


@pytest.mark.parametrize(
    ("encoding", "text"),
    [
        ("cp1251", "считает чётные числа в списке"),
        ("gbk", "计算列表中偶数的个数"),
        ("cp932", "リストの偶数の数を数える"),
        ("utf-16-le", "counts"),
    ],
)
def test_a_class_that_writes_in_another_encoding(path, encoding, text):
    rows = [[f"s{number}", "q", text] for number in range(20)]
    path.write_bytes(delimited([HEADER, *rows]).encode(encoding))
    reading = read_responses(path, {"q": "q"})
    assert {response.text for response in reading.responses} == {text}
    assert ["--encoding" in note for note in reading.notes] == [True] * ("utf" not in encoding)


def test_a_named_encoding_is_obeyed_or_refuted(path):
    path.write_bytes("student,x\nZoë,1\n".encode("mac_roman"))
    assert cells(path, encoding="mac_roman") == [["Zoë", "1"]]
    with pytest.raises(InputError, match="line 2: not utf-8 text"):
        cells(path, encoding="utf-8")


def test_an_answer_is_not_taken_for_the_header(path):
    path.write_text("student;response\ns1;joins teacher, student, and room\n")
    assert cells(path) == [["s1", "joins teacher, student, and room"]]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('student,response\na,"x\ny"\nb,adds, then returns\n', "line 4: the row has more cells"),
        ('student,response\na,"never closed\nb,lost\n', "line 2: a double quote is not closed"),
        ("student,response\na,counts the\neven ones\n", "line 3: the row has no separator"),
        ("just,some\nwords,here\n", "found no header row; expected a student column"),
        ("", "found no header row"),
        ('{"student": "a"}\n{"student": \n', "line 2: not valid JSON"),
        ('{"student": "a", "student": "b"}\n', "line 1: .*a key is repeated"),
        ('[{"student": "a"}]', "line 1: JSON Lines has one object on each line"),
        ('{"student": ' + "[" * 100_000, "line 1: not valid JSON"),
        ("student" + ",x" * 6000, "over the limit of 5,000 columns"),
        ("PK\x03\x04 damaged", "not a readable .xlsx workbook"),
    ],
    ids=lambda value: value[:30],
)
def test_a_bad_file_gets_its_line_and_cause(path, text, message):
    path.write_text(text)
    with pytest.raises(InputError, match=message):
        cells(path)


def test_a_file_past_the_limit_is_refused(path):
    with path.open("wb") as file:
        file.truncate(tables.MAX_FILE_BYTES + 1)
    with pytest.raises(InputError, match="over the limit of 200 MB"):
        cells(path)


@pytest.mark.parametrize(
    ("limit", "text", "line"),
    [
        ("MAX_ROWS", "student\n" + "a\n" * 9, 9),
        ("MAX_ROWS", "\n" * 9, 9),
        ("MAX_ROWS", '{"student": 1}' + "\n" * 10, 9),
        ("MAX_CELLS", "student,a,b,c\n" + "a,b\n" * 3, 4),
        ("MAX_CHARACTERS", "student\n,,,,,,,,,\n", 2),
        ("MAX_CHARACTERS", 'student\n"1234\n5678\n9"', 2),
    ],
)
def test_input_past_a_limit_is_refused(path, monkeypatch, limit, text, line):
    monkeypatch.setattr(tables, limit, 8)
    path.write_text(text)
    before = csv.field_size_limit()
    try:
        with pytest.raises(InputError, match=f"line {line}: .*over the limit of"):
            cells(path)
    finally:
        csv.field_size_limit(before)


def test_a_workbook_that_unpacks_past_the_limit_is_refused(path):
    with (
        zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
        archive.open("xl/sharedStrings.xml", "w") as member,
    ):
        for _ in range(201):
            member.write(bytes(1_000_000))
    with pytest.raises(InputError, match="unpacked, the workbook is over the limit"):
        cells(path)


def test_json_lines_keep_numbers_as_written(path):
    path.write_text('{"Student": 1.10, "x": "a\u2028b\\ud83d"}\n\n{"student": 7, "x": null}\n')
    assert cells(path) == [["1.10", "a\u2028b?"], ["7", ""]]


def test_a_workbook_gives_what_excel_shows(path):
    rows = [["Title"], [], HEADER, [41, 2.0, "=x+1 for each x"], ["s", datetime(2027, 2, 3), "a"]]
    book = workbook(path, [["Notes"]], rows)
    book.worksheets[-1]["A4"].number_format = "0000"
    book.save(path)
    assert cells(path) == [["0041", "2", "=x+1 for each x"], ["s", "2027-02-03 00:00:00", "a"]]


def test_a_workbook_row_may_end_at_its_first_cell(path):
    workbook(path, [["student", "response"], ["a"]])
    assert cells(path) == [["a", ""]]


def test_no_sheet_of_answers_is_passed_over(path):
    workbook(path, [HEADER, ROWS[0]], [HEADER, ROWS[1]])
    with pytest.raises(InputError, match="'Sheet1', 'Sheet2' each hold a table"):
        cells(path)


@given(data=st.data())
def test_a_damaged_workbook_is_read_or_refused_but_never_crashes(tmp_path_factory, data):
    path = tmp_path_factory.getbasetemp() / "damaged.xlsx"
    workbook(path, [HEADER, *ROWS, [41, 2.5, "=1+1"]])
    with zipfile.ZipFile(path) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    part = parts[name := "xl/worksheets/sheet2.xml"]
    start = data.draw(st.integers(part.index(b"<sheetData>"), len(part) - 1))
    junk = data.draw(st.sampled_from([b"", b"9", b"-", b"Z", b"<", b"e999"]))
    with zipfile.ZipFile(path, "w") as archive:
        for each, content in (parts | {name: part[:start] + junk + part[start + 1 :]}).items():
            archive.writestr(each, content)
    with suppress(InputError):
        assert all(len(row) == len(HEADER) for row in cells(path))


answers = st.text(
    st.characters(codec="utf-8", exclude_characters="\r") | st.sampled_from(',;\t"\n')
)


@settings(max_examples=200)
@given(
    texts=st.lists(answers, min_size=1, max_size=5),
    delimiter=st.sampled_from([",", ";", "\t", "|", "jsonl"]),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
    ending=st.sampled_from(["\r\n", "\n"]),
    quoting=st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
)
def test_any_answers_survive_any_way_of_saving(
    tmp_path_factory, texts, delimiter, encoding, ending, quoting
):
    rows = [[f"00{number}", "q", text.strip()] for number, text in enumerate(texts)]
    if delimiter == "jsonl":
        records = (dict(zip(HEADER, row, strict=True)) for row in rows)
        text = ending.join(json.dumps(record, ensure_ascii=False) for record in records)
    else:
        dialect = {"delimiter": delimiter, "lineterminator": ending, "quoting": quoting}
        text = delimited([["A title"], HEADER, [], *rows], **dialect)
    path = tmp_path_factory.getbasetemp() / "saved"
    path.write_bytes(text.encode(encoding))
    assert cells(path) == rows


@settings(max_examples=400)
@given(data=st.data())
def test_a_damaged_export_is_read_or_refused_but_never_crashes(request, tmp_path_factory, data):
    exports = sorted((request.path.parent / "exports").iterdir())
    original = data.draw(st.sampled_from(exports)).read_bytes()
    start = data.draw(st.integers(0, len(original)))
    junk = data.draw(st.binary(max_size=4) | st.sampled_from([b",", b'"', b"\n", b"{", b"9" * 30]))
    path = tmp_path_factory.getbasetemp() / "damaged"
    path.write_bytes(original[:start] + junk + original[start + data.draw(st.integers(0, 30)) :])
    try:
        reading = read_responses(path, {"count_evens": "Count evens"})
    except InputError as error:
        assert str(error).startswith(str(path))
    else:
        students = [response.student for response in reading.responses]
        assert all(students)
        assert len(set(students)) == len(students)
