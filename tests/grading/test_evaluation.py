import pytest

from eiplgrader.grading.evaluation import measure, read_label
from eiplgrader.store.records import Verdict

RIGHT, WRONG, REVIEW, ERROR = Verdict


def table(right_passes, wrong_fails, wrong_passes, right_fails):
    return (
        [(RIGHT, RIGHT)] * right_passes
        + [(RIGHT, WRONG)] * wrong_fails
        + [(WRONG, RIGHT)] * wrong_passes
        + [(WRONG, WRONG)] * right_fails
    )


def test_figures_of_a_worked_table():
    found = measure([*table(20, 5, 10, 15), *[(WRONG, REVIEW)] * 25, (RIGHT, ERROR)])
    assert (found.answers, found.final, found.review, found.errors) == (76, 50, 25, 1)
    # Chance agreement is 0.5, so kappa is (0.7 - 0.5) / 0.5.
    assert (found.agreement, found.kappa) == pytest.approx((0.7, 0.4))
    assert (found.wrong_passes, found.wrong_pass_share) == (10, 0.2)
    assert (found.wrong_fails, found.wrong_fail_share) == (5, 0.2)
    assert found.review_share == pytest.approx(1 / 3)


def test_a_large_sample_has_the_textbook_interval():
    # The asymptotic standard error of this table is 0.0127.
    interval = measure(table(2000, 500, 1000, 1500)).kappa_interval
    assert interval == pytest.approx((0.4 - 1.96 * 0.0127, 0.4 + 1.96 * 0.0127), abs=0.002)


def test_perfect_agreement_on_a_few_answers_is_not_certainty():
    found = measure(table(5, 0, 0, 5))
    assert found.kappa == found.kappa_interval[1] == 1
    assert 0.3 < found.kappa_interval[0] < 0.7


@pytest.mark.parametrize("pairs", [table(4, 0, 0, 0), [(RIGHT, REVIEW)], []])
def test_kappa_needs_both_kinds_of_answer(pairs):
    found = measure(pairs)
    assert (found.kappa, found.kappa_interval, found.wrong_pass_share) == (None, None, None)


@pytest.mark.parametrize(
    ("texts", "label"),
    [
        (["correct", " Correct. ", "TRUE", "1", "1.0", "Yes", "PASS", "right", "✔️"], RIGHT),
        (["incorrect", "Not  correct", "False", "0", "0.0", "n", "Failed", "wrong", "❌"], WRONG),
        (["0.5", "-1", "10", "2", "partly", "review", "correct?", "x"], None),
    ],
)
def test_labels_as_people_spell_them(texts, label):
    assert [read_label(text) for text in texts] == [label] * len(texts)
