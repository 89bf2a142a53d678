"""Who may read and write what."""

import re

import pytest
from support.classroom import RIGHT, WRONG, write_question
from support.model_server import fenced
from support.served_class import Visitor, serving, submit

from eiplgrader.cli.main import main
from eiplgrader.web import staff
from eiplgrader.web.gate import MAX_BODY_BYTES

# It searches its callers for the number in the hidden test.
NOSY = """def foo(nums):
    import inspect, re
    found = re.findall("7731[0-9]", str([each.frame.f_locals for each in inspect.stack(0)]))
    {ending}
"""


def test_a_student_reads_only_their_own_work(served):
    ana, bo, path = served.student("ana", name="Ana Ruiz"), served.student("bo"), served.path()
    assert WRONG in ana.answer(path, WRONG)
    for page in (bo.get("/"), bo.get(path, student="ana", wait=1), bo.get(path, attempt=1)):
        assert WRONG not in page.text and "Ana Ruiz" not in page.text
    assert bo.get("/api/submissions/1").status_code == 401
    assert served.client(bo.token).get("/api/submissions/1").status_code == 403


def test_a_student_writes_only_as_themselves(served):
    ana, bo, path = served.student("ana"), served.student("bo"), served.path()
    ana.answer(path, WRONG)
    assert bo.post(f"{path}/review", attempt=1, student="ana").status_code == 403
    assert bo.post(path, text=RIGHT, form_token=ana.form_token).status_code == 403
    assert submit(served.client(bo.token), RIGHT, "ana").status_code == 403
    assert bo.post(f"{path}?student=ana", text=RIGHT, student="ana").status_code == 303
    bo.get(path, wait=1)
    assert served.counted() == {("ana", WRONG, "incorrect"), ("bo", RIGHT, "correct")}
    assert served.site.submissions.appeals() == {}


def test_only_the_staff_link_opens_a_staff_page(served):
    ana, boss, stranger = served.student("ana"), served.staff(), served.client()
    ana.answer(served.path(), WRONG)
    [staff_cookie] = boss.http.cookies
    ana.http.cookies.set(staff_cookie, ana.token)
    form = {"form_token": ana.form_token, "response": 1, "verdict": "correct"}
    for route in staff.router.routes:
        [method], path = route.methods, route.path.format(name="grades.csv") + "?system=canvas"
        for http in (ana.http, stranger, served.api):
            assert http.request(method, path, data=form).status_code == 401, path
        assert boss.http.request(method, path).status_code == (200 if method == "GET" else 403)
    assert served.counted() == {("ana", WRONG, "incorrect")}


def test_revoking_or_renewing_a_link_ends_its_sessions_at_once(served, capsys):
    ana, bo, folder = served.student("ana"), served.student("bo"), str(served.store.folder)
    ana.answer(served.path(), RIGHT)
    assert main(["links", folder, "--revoke", "ana"]) == 0
    assert ana.get(served.path()).status_code == 401
    assert ana.post(served.path(), text=WRONG).status_code == 401
    assert main(["links", folder, "--renew", "ana"]) == 0
    assert ana.http.post("/enter", data={"link": ana.token}).status_code == 401
    again = Visitor(served.client(), capsys.readouterr().out.split()[-1])
    assert RIGHT in again.get(served.path()).text
    assert bo.get(served.path()).status_code == 200


def test_a_form_from_another_site_is_refused(served):
    ana, path = served.student("ana"), served.path()
    form = {"form_token": ana.form_token, "text": RIGHT, "link": ana.token}
    for target in (path, "/enter", "/leave"):
        for headers in [
            {"Origin": "https://other.example"},
            {"Origin": "null"},
            {"Sec-Fetch-Site": "same-site"},
        ]:
            assert ana.http.post(target, data=form, headers=headers).status_code == 403
    assert ana.http.post(path, data={"text": RIGHT}).status_code == 403
    assert ana.http.get(path, headers={"Host": "other.example"}).status_code == 400
    assert served.counted() == set()
    assert ana.http.post(path, data=form, headers={"Origin": served.url}).status_code == 303


def test_behind_a_tls_proxy_the_cookie_is_for_tls_alone(tmp_path, model):
    write_question(tmp_path)
    with serving(tmp_path, model, url="https://grader.example") as served:
        headers = {"Host": "grader.example", "Origin": "https://grader.example"}
        reply = served.client().post("/enter", data={"link": served.link("ana")}, headers=headers)
    name, *flags = reply.headers["Set-Cookie"].split("; ")
    assert name.startswith("__Host-") and {"Secure", "HttpOnly", "SameSite=lax"} <= set(flags)


def test_every_reply_has_a_strict_policy(served):
    ana, boss = served.student("ana"), served.staff()
    pages = [ana.get(path) for path in ("/", served.path(), "/missing", "/staff", "/api/questions")]
    pages += [boss.get("/staff/report"), ana.http.get("/", headers={"Host": "other.example"})]
    for page in pages:
        policy = page.headers["Content-Security-Policy"]
        assert "default-src 'none'" in policy and "frame-ancestors 'none'" in policy
        assert not re.search(r"unsafe|\*|https?:", policy)
        assert page.headers["Cache-Control"] == "no-store"


def test_a_request_that_is_too_large_is_refused(served):
    ana, large = served.student("ana"), b"x" * (MAX_BODY_BYTES + 1)
    for path in ("/enter", "/api/submissions"):
        assert served.api.post(path, content=large).status_code == 413
        assert served.api.post(path, content=iter([large])).status_code == 413
    page = ana.post(served.path(), text="long " * 900)
    assert page.status_code == 422 and "long " * 899 in page.text
    assert served.counted() == set()


def test_a_malformed_form_or_address_is_refused_with_a_page(served):
    ana, path = served.student("ana"), served.path()
    ana.answer(path, "words that lead to no code")
    boss = served.staff().read_form_token("/staff/review")
    multipart = {"Content-Type": "multipart/form-data; boundary=b"}
    for reply, status in [
        (ana.get(path, attempt=2**70), 404),
        (ana.get(path, attempt=-1, wait=1), 404),
        (ana.get("/questions/evens"), 404),
        (ana.get("/static/..%2Fapp.py"), 404),
        (ana.post(path, text=" "), 422),
        (ana.post(f"{path}/review", attempt="x"), 422),
        (ana.http.post(path, content=b"junk", headers=multipart), 400),
        (ana.http.post(path, files={"form_token": b"x"}), 403),
        (boss.post("/staff/review", response=1, verdict="correct", score="nan"), 422),
        (boss.post("/staff/review", response=2**70, verdict="correct"), 422),
        (boss.post("/staff/review/undo", response=9), 404),
        (boss.get("/staff/files/class.sqlite"), 404),
    ]:
        assert (reply.status_code, "<h1>" in reply.text) == (status, True), reply.request
    assert [grade.verdict for grade in served.store.grades()] == ["review"]


OPEN, HIDDEN = {"parameters": {"nums": [2]}}, {"parameters": {"nums": [77314, 1]}, "hidden": True}


@pytest.mark.parametrize("served", [{"tests": [HIDDEN, OPEN]}], indirect=True)
def test_a_student_never_sees_a_hidden_test_a_sample_or_the_title(served, model):
    programs = {
        "gives back what it finds": NOSY.replace("{ending}", "return found"),
        "stops with what it finds": NOSY.replace("{ending}", "raise ValueError(found)"),
        "gives the size of the list": "def foo(nums):\n    return len(nums)",
        "stops on longer lists": "def foo(nums):\n    assert len(nums) == 1, nums\n    return 1",
        "imports by its first entry": "def foo(nums):\n    __import__(f'm{nums[0]}')",
    }
    model.replies |= {words: fenced(code) for words, code in programs.items()}
    ana, seen = served.student("ana"), []
    for words in programs:
        seen += [ana.answer(served.path(), words), submit(served.api, words).text]
    assert "foo([2])" in seen[1] and "on a hidden test" in seen[4]
    seen += [ana.get("/").text, *(grade.feedback for grade in served.store.grades())]
    for text in seen:
        assert not re.search("77314|how many even|Evens", text)
    assert not re.search("77314|how many even", served.api.get("/api/questions").text)
    assert "77314" in str(list(served.store.grades()))
