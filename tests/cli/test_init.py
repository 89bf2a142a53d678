import csv

from eiplgrader.cli.main import main
from eiplgrader.formats.responses import read_responses
from eiplgrader.grading.question_file import read_questions


def test_a_new_course_is_ready_to_grade(tmp_path, capsys):
    course = tmp_path / "my course"
    assert main(["init", str(course)]) == 0
    questions = read_questions(course / "questions")
    reading = read_responses(course / "responses.csv", {name: name for name in questions})
    assert len(questions) >= 20
    assert {questions[answer.question].language for answer in reading.responses} == {"python"}
    assert f"eiplgrader grade '{course}/questions'" in capsys.readouterr().out


def test_nothing_is_overwritten(tmp_path, capsys):
    (tmp_path / "questions").mkdir()
    own = [tmp_path / "questions" / "python_1.yaml", tmp_path / "responses.csv"]
    for path in own:
        path.write_text("mine")
    assert main(["init", str(tmp_path)]) == 0
    assert [path.read_text() for path in own] == ["mine", "mine"]
    assert capsys.readouterr().out.count("Left as it was") == 2
    assert (tmp_path / "questions" / "python_2.yaml").exists()


def test_chosen_languages_alone(tmp_path):
    assert main(["init", str(tmp_path), "--language", "c", "--language", "JS"]) == 0
    languages = {q.language for q in read_questions(tmp_path / "questions").values()}
    with (tmp_path / "responses.csv").open(encoding="utf-8-sig") as file:
        answered = {row["question"] for row in csv.DictReader(file)}
    assert (languages, answered) == ({"c", "javascript"}, {"c_1", "javascript_1"})


def test_an_unknown_language_writes_nothing(tmp_path):
    assert main(["init", str(tmp_path), "--language", "cobol"]) == 2
    assert list(tmp_path.iterdir()) == []
