from dataclasses import replace

import pytest
from support.browser import DESKTOP, PHONE, chromium, new_page
from support.graded_class import (
    ASSESSMENTS,
    ODDS,
    OUTAGE,
    RIGHT,
    SUMS,
    TOTALS,
    UNCLEAR,
    graded_store,
    variant,
)

from eiplgrader.formats.outputs import write_outputs
from eiplgrader.formats.report.analysis import ClassAnalysis
from eiplgrader.store.records import Evidence, Response, Segment

MARKUP = '</script><!--<script>document.title="run"</script><img src=x onerror=alert(1)>'
TEXTS = [RIGHT, RIGHT, SUMS, SUMS, TOTALS, ODDS, UNCLEAR, UNCLEAR, OUTAGE, ""]
CLASS = [Response(f"s{n}", "evens", text, {"name": f"Zoë {n}"}) for n, text in enumerate(TEXTS)]


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


def report(folder, responses, assessments=None):
    with graded_store(folder, responses, assessments) as store:
        write_outputs(store, folder)
    return (folder / "report.html").as_uri()


@pytest.fixture
def page(browser):
    with new_page(browser, offline=True) as page:
        yield page


def listed(page):
    return page.locator("#results .who").all_inner_texts()


def test_the_queue_comes_first_and_lists_identical_answers_once(page, tmp_path):
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    page.goto(url := report(tmp_path, CLASS))
    assert page.locator("h2").all_inner_texts() == ["Review queue", "Questions", "All answers"]
    assert page.locator("#queue .who").all_inner_texts() == ["2 students"]
    assert "1 answer" in page.inner_text(".notice")
    page.click("#queue summary")
    assert page.inner_text(".command") == "eiplgrader override --identical . s6 evens correct"
    assert page.locator("#queue tr.failed td").all_inner_texts() == ["foo([2, 4, 5])", "2", "✗ 6"]
    assert "def foo" in page.inner_text("#queue .asked .code")
    page.click("text=Variant 2: passed")
    assert page.locator("#queue tr.failed").count() == 0
    assert requests == [url]


def test_wrong_answers_are_grouped_by_behaviour(page, tmp_path):
    page.goto(report(tmp_path, CLASS))
    page.locator(".question").scroll_into_view_if_needed()
    assert page.locator(".mistake b").all_text_contents() == ["3", "1"]
    chart = page.locator(".question .chart")
    assert chart.get_attribute("aria-label") == "2 correct, 5 incorrect, 2 review, 1 error"
    assert "29%" in page.text_content(".figures")
    page.click(".mistake button")
    assert listed(page) == ["Zoë 2", "Zoë 3", "Zoë 4"]
    page.click("text=Clear")
    assert len(listed(page)) == 10


def test_search_and_open_an_answer_by_keyboard_alone(page, tmp_path):
    page.goto(report(tmp_path, CLASS))
    page.keyboard.type("/zoe COUNTS even")
    assert listed(page) == ["Zoë 0", "Zoë 1"]
    for key in ("Enter", "j", "Enter"):
        page.keyboard.press(key)
    opened = page.locator("details[open]")
    phrase, line = opened.locator("mark"), opened.locator(".code [data-phrase]")
    assert (opened.locator(".who").inner_text(), phrase.inner_text()) == ("Zoë 1", "even numbers")
    assert "return len" in line.inner_text()
    colour = "element => getComputedStyle(element).backgroundColor"
    assert phrase.evaluate(colour) == line.evaluate(colour) == "rgb(219, 234, 254)"


@pytest.mark.parametrize("viewport", [DESKTOP, PHONE], ids=["desktop", "phone"])
def test_markup_stays_text_and_nothing_overflows(browser, tmp_path, viewport):
    text = MARKUP + "w" * 500
    program = replace(variant(MARKUP, 1, (Segment(MARKUP, (1,)),)), code=text)
    found = replace(ASSESSMENTS[SUMS], note=MARKUP, evidence=Evidence(MARKUP, (program,), shown=0))
    with new_page(browser, viewport) as page:
        page.goto(report(tmp_path, [(MARKUP, MARKUP, text)], {text: found}))
        page.click("#results summary")
        assert page.inner_text("blockquote") == text
        assert (page.locator("img").count(), page.locator("script").count()) == (0, 2)
        assert page.evaluate("document.documentElement.scrollWidth") <= viewport["width"]


def test_a_large_class_is_drawn_a_page_at_a_time(page, tmp_path):
    answers = [(f"s{n}", f"q{n % 2}", TEXTS[n % 10]) for n in range(10_000)]
    page.goto(report(tmp_path, answers))
    assert page.locator("*").count() < 1000
    page.select_option("[name=verdict]", "correct")
    page.select_option("[name=question]", "q1")
    page.click("#results .next")
    assert page.inner_text("#results [role=status]") == "26–50 of 1,000"
    assert listed(page)[0] == "s251"


def test_a_class_with_no_answers(page, tmp_path):
    page.goto(report(tmp_path, []))
    assert page.inner_text("#results [role=status]") == "No answer matches."


def test_difficulty_and_discrimination(tmp_path):
    # Of 12 students, 4 get both right, 4 neither, and 2 each just one: the correlation is 1/3.
    pairs = [(RIGHT, RIGHT), (SUMS, SUMS)] * 4 + [(RIGHT, SUMS), (SUMS, RIGHT)] * 2
    answers = [
        (f"s{n}", name, text)
        for n, pair in enumerate([*pairs, (UNCLEAR, UNCLEAR)])
        for name, text in zip("ab", pair, strict=True)
    ]
    with graded_store(tmp_path, [*answers, ("other", "c", RIGHT)]) as store:
        analysis = ClassAnalysis(store.questions())
        for grade in store.grades():
            analysis.add(grade)
    first, _, alone = analysis.questions
    assert (first.difficulty, analysis.discrimination(first)) == pytest.approx((0.5, 1 / 3))
    assert (alone.difficulty, analysis.discrimination(alone)) == (1, None)
