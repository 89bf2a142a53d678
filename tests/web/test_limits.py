"""Attempts, exams, rates and overload."""

import re
from concurrent.futures import ThreadPoolExecutor

import pytest
from support.classroom import RIGHT, WRONG, write_question
from support.served_class import eventually, serving, submit

from eiplgrader.web import gate


def with_keys(**keys):
    return pytest.mark.parametrize("served", [keys], indirect=True)


@with_keys(attempts=2)
def test_attempts_run_out_and_the_best_counts(served):
    ana = served.student("ana")
    for text in (RIGHT, RIGHT, WRONG):
        page = ana.answer(served.path(), text)
    assert "used all your attempts" in page
    assert ana.post(served.path(), text="a third").status_code == 403
    assert submit(served.api, "a third").status_code == 403
    assert served.counted() == {("ana", RIGHT, "correct")}


@with_keys(attempts=2)
def test_answers_sent_at_the_same_moment_get_no_extra_attempt(served):
    with ThreadPoolExecutor(6) as pool:
        replies = pool.map(lambda n: submit(served.api, f"{WRONG} {n}", wait=0), range(6))
        assert sorted(reply.status_code for reply in replies) == [201] * 2 + [403] * 4


@with_keys(attempts=1)
def test_an_error_uses_no_attempt_and_earns_no_extra_one(served, model):
    model.fault = 500
    first = submit(served.api, RIGHT)
    assert first.json()["status"] == "delayed"
    second = submit(served.api, WRONG)
    assert second.status_code == 201
    model.fault = None
    eventually(lambda: not list(served.store.unfinished()))
    assert served.api.get(first.headers["Location"]).json()["status"] == "withdrawn"
    assert served.counted() == {("ana", WRONG, "incorrect")}
    assert submit(served.api, "a third").status_code == 403


@with_keys(exam=True)
def test_an_exam_looks_the_same_whatever_the_verdict_and_the_last_answer_counts(served):
    students, seen = {"ana": (RIGHT, WRONG), "bo": (WRONG, RIGHT)}, []
    for name, texts in students.items():
        student = served.student(name)
        for text in texts:
            student.answer(served.path(), text)
        eventually(lambda: not list(served.store.unfinished()))
        assert student.post(f"{served.path()}/review", attempt=2).status_code == 403
        repeat = submit(served.api, texts[-1], name).json()
        assert (repeat["status"], repeat["grade"]) == ("received", None)
        pages = [student.get("/"), *(student.get(served.path(), attempt=n) for n in (1, 2))]
        text = "".join(page.text for page in pages).replace(student.form_token, "")
        seen.append(re.sub(rf"<time.*</time>|<bdi>.*</bdi>|{RIGHT}|{WRONG}", "", text))
    assert seen[0] == seen[1]
    assert served.counted() == {("ana", WRONG, "incorrect"), ("bo", RIGHT, "correct")}


@with_keys(closed=True)
def test_a_closed_question_takes_no_answer(served):
    assert "closed" in submit(served.api, RIGHT).json()["detail"]
    assert served.counted() == set()


@pytest.mark.parametrize(("limit", "seconds"), [("per_minute", 60), ("per_day", 86_400)])
def test_a_students_rate_holds_across_the_pages_the_api_and_a_restart(
    tmp_path, model, limit, seconds
):
    write_question(tmp_path)
    with serving(tmp_path, model, **{limit: 2}) as served:
        served.student("ana").answer(served.path(), WRONG)
        assert submit(served.api, RIGHT).status_code == 201
    with serving(tmp_path, model, **{limit: 2}) as served:
        page = served.student("ana").post(served.path(), text="one too many")
        for reply in (page, submit(served.api, "one too many")):
            assert reply.status_code == 429
            assert seconds - 60 < int(reply.headers["Retry-After"]) <= seconds
        assert "one too many</textarea>" in page.text
        assert submit(served.api, RIGHT, "bo").status_code == 201
    assert model.asked("one too many") == 0


def test_overload_is_refused_with_a_time_to_retry(tmp_path, model, monkeypatch):
    write_question(tmp_path)
    model.may_reply.clear()
    with serving(tmp_path, model, backlog=1) as served:
        assert submit(served.api, RIGHT, wait=0).status_code == 201
        replies = [submit(served.api, WRONG, "bo")]
        model.may_reply.set()
        assert submit(served.api, RIGHT).json()["status"] == "graded"
        assert submit(served.api, WRONG, "bo").status_code == 201
        monkeypatch.setattr(gate, "MAX_REQUESTS", 0)
        replies.append(served.api.get("/enter"))
    assert [(r.status_code, r.headers["Retry-After"]) for r in replies] == [(503, "10")] * 2


def test_an_answer_that_cannot_be_stored_is_not_acknowledged(served):
    ana = served.student("ana")
    served.store.database.query("PRAGMA query_only = ON")
    page, reply = ana.post(served.path(), text=RIGHT), submit(served.api, RIGHT)
    assert (page.status_code, reply.status_code) == (503, 503)
    assert f"{RIGHT}</textarea>" in page.text and "sqlite" not in page.text + reply.text
