"""The pages in a real browser. Set EIPLGRADER_SCREENSHOTS to a folder to keep a picture of each."""

import csv
import os
from pathlib import Path

import pytest
from support.browser import DESKTOP, PHONE, chromium, new_page
from support.classroom import EVENS, ODDS, RIGHT, WRONG, write_question
from support.model_server import fenced, segmented
from support.served_class import serving, submit

CODE = """def foo(nums):
    c = 0
    for n in nums:
        if n % 2 == 0:
            c += 1
    return c
"""
VAGUE = "counts half of the numbers <img src=x onerror=alert(1)>"
widths = pytest.mark.parametrize("viewport", [PHONE, DESKTOP], ids=["phone", "desktop"])


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture
def served(tmp_path, model):
    def reply_to_right(request):
        if request.kind == "segmentation":
            return segmented((RIGHT, EVENS.splitlines()[1]))
        return fenced(EVENS)

    model.replies["even entries"] = reply_to_right
    model.replies["half of the"] = [fenced(EVENS), fenced(EVENS), fenced(ODDS)]
    given = {"code": CODE, "assumptions": "nums is a list of integers."}
    write_question(tmp_path, title="Count the evens", attempts=5, high_level=True, **given)
    write_question(tmp_path, "final", title="Midterm, part 1", exam=True, points=2, **given)
    with serving(tmp_path, model) as served:
        yield served


def look(page, name):
    from axe_playwright_python.sync_playwright import Axe

    if folder := os.environ.get("EIPLGRADER_SCREENSHOTS"):
        path = Path(folder, f"{name}-{page.viewport_size['width']}.png")
        page.screenshot(path=path, full_page=True, caret="initial")
    violations = Axe().run(page).response["violations"]
    assert [(v["id"], [node["html"] for node in v["nodes"]]) for v in violations] == []
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def heading(page, name):
    page.get_by_role("heading", name=name, exact=True).wait_for()


def answer(page, text):
    page.locator("#text").fill(text)
    page.get_by_role("button", name="Submit").click()


@widths
def test_a_students_journey(browser, served, model, viewport):
    link, requests = served.link("ana", name="Ana Ruiz"), []
    with new_page(browser, viewport) as page:
        page.on("request", lambda request: requests.append((request.url, request.headers)))
        page.goto(link)
        page.get_by_role("link", name="Question 1").click()
        heading(page, "The function")
        look(page, "question")

        model.may_reply.clear()
        answer(page, WRONG)
        heading(page, "Grading…")
        look(page, "grading")
        model.may_reply.set()
        heading(page, "Incorrect")
        shown = page.locator("#result").inner_text()
        assert "foo([1, 2, 4])" in shown and "n % 2 == 1" in shown
        page.get_by_text("Ask for a review").click()
        page.get_by_label("Why do you think").fill("I meant even")
        look(page, "incorrect")
        page.get_by_role("button", name="Send to an instructor").click()
        page.get_by_text("You have asked for a review").wait_for()

        answer(page, f"It {RIGHT} of a list")
        heading(page, "Correct")
        assert page.locator("mark").inner_text() == RIGHT
        assert "n % 2 == 0" in page.locator("#result .code [data-phrase]").inner_text()
        assert "3 attempts left" in page.locator("#answer").inner_text()
        look(page, "correct")
        page.get_by_role("link", name=WRONG).click()
        heading(page, "Incorrect")

        page.get_by_role("link", name="All questions").click()
        page.get_by_role("link", name="Question 2").click()
        answer(page, WRONG)
        heading(page, "Saved")
        look(page, "exam")
        page.get_by_role("link", name="All questions").click()
        heading(page, "Your questions")
        assert page.locator(".badge").all_inner_texts() == ["Correct", "Saved"]
        look(page, "home")

        page.get_by_role("button", name="Sign out").click()
        heading(page, "Sign in")
        assert page.goto(served.url + served.path()).status == 401
        look(page, "enter")
    assert all(url.startswith(served.url) for url, _ in requests)
    assert link.partition("#")[2] not in str(requests)


@widths
def test_the_staffs_journey(browser, served, viewport):
    for student in ("ana", "bo", "cy"):
        submit(served.api, VAGUE, student)
    submit(served.api, RIGHT, "eve")
    dee = served.student("dee", name="Dee Okafor")
    dee.answer(served.path(), WRONG)
    dee.post(f"{served.path()}/review", attempt=1, message="I meant even")

    with new_page(browser, viewport) as page:

        def press(key):
            with page.expect_navigation():
                page.keyboard.press(key)

        page.goto(served.link())
        page.get_by_text("3 in review").wait_for()
        look(page, "overview")
        with page.expect_navigation():
            page.get_by_role("link", name="to review").click()
        assert page.locator("#words").inner_text() == VAGUE
        look(page, "review")
        press("j")
        assert "Dee Okafor asked for a review: “I meant even”" in page.inner_text("main")
        press("k")
        press("x")
        assert "Marked incorrect for 3 students" in page.get_by_role("status").inner_text()
        look(page, "appeal")
        press("u")
        assert {g.verdict for g in served.store.grades(question="evens", text=VAGUE)} == {"review"}
        press("c")
        for field, text in [("n", "a slip, c or x"), ("p", "0.5")]:
            page.keyboard.press(field)
            page.keyboard.type(text)
            page.keyboard.press("Enter")
        press("x")
        heading(page, "Nothing to review")
        look(page, "empty")

        page.get_by_role("link", name="Overview").click()
        with page.expect_download() as download:
            page.get_by_role("button", name="Download gradebook").click()
        rows = list(csv.reader(download.value.path().read_text().splitlines()))
        scores = {row[0]: row[-1] for row in rows[2:]}
        assert scores == {"ana": "1", "bo": "1", "cy": "1", "eve": "1", "Dee Okafor": "0.5"}
        page.get_by_role("link", name="Report", exact=True).click()
        page.get_by_text("Dee Okafor").first.wait_for(state="attached")
        look(page, "report")
    [settled] = served.store.grades(student="dee")
    assert settled.override.note == "a slip, c or x"
    seen = dee.get(served.path()).text
    assert "An instructor marked" in seen and "a slip" not in seen


def test_the_pages_work_without_javascript(browser, served, model):
    with new_page(browser, java_script_enabled=False) as page:

        def sign_in(link):
            page.goto(link)
            page.get_by_label("Paste the link").fill(link)
            page.get_by_role("button", name="Sign in").click()

        sign_in(served.link("ana"))
        page.get_by_role("link", name="Question 1").click()
        model.may_reply.clear()
        answer(page, VAGUE)
        heading(page, "Grading…")
        model.may_reply.set()
        heading(page, "In review")
        sign_in(served.link())
        page.get_by_role("link", name="to review").click()
        page.get_by_role("button", name="Correct", exact=True).click()
        heading(page, "Nothing to review")
    assert served.counted() == {("ana", VAGUE, "correct")}


def test_a_verdict_after_an_outage_arrives_without_disturbing_a_draft(browser, served, model):
    with new_page(browser) as page:
        page.goto(served.link("ana"))
        page.get_by_role("link", name="Question 1").click()
        model.fault = 400
        answer(page, WRONG)
        heading(page, "Delayed")
        look(page, "delayed")
        page.locator("#text").fill("half a thought")
        model.fault = None
        heading(page, "Incorrect")
        assert page.locator("#text").input_value() == "half a thought"
