import pytest
from support.toolchains import need

from eiplgrader.cli.init import BANK
from eiplgrader.grading.checks import check_questions
from eiplgrader.grading.question_file import read_questions
from eiplgrader.grading.screening import screen
from eiplgrader.runners import open_runner

LANGUAGES = ["c", "cpp", "go", "haskell", "java", "javascript", "python", "rust", "typescript"]


@pytest.fixture(scope="module")
def questions():
    return list(read_questions(BANK / "questions").values())


@pytest.mark.parametrize("language", LANGUAGES)
def test_every_question_is_clean_under_mutation(questions, language):
    need(language)
    findings = list(
        check_questions([q for q in questions if q.language == language], open_runner())
    )
    assert len(findings) >= 2
    assert [problem for found in findings for problem in found.faults + found.notes] == []


def test_every_question_has_the_samples_that_a_weak_model_needs(questions):
    for question in questions:
        samples = question.samples
        assert min(len(samples.correct), len(samples.incorrect)) >= 3
        assert bool(samples.line_by_line) == question.judges_level
        for text in samples.correct + samples.incorrect + samples.line_by_line:
            assert screen(question, text) is None


def test_no_name_gives_an_answer_away(questions):
    for question in questions:
        assert question.function_name == "foo"
        assert all(len(name) == 1 for name in question.tests[0].fields["parameters"])
        assert question.title.split()[-1] == question.id.split("_")[-1]


def test_any_question_s_code_is_stopped_as_an_answer_to_any_other(questions):
    for question in questions:
        for text in (question.code, " ".join(question.code.split())):
            assert screen(question, text).certain
            assert screen(questions[0], text).certain, text
