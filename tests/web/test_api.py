"""The JSON API, as a platform uses it."""

from concurrent.futures import ThreadPoolExecutor

import pytest
import schemathesis
from hypothesis import Phase, given, settings
from hypothesis import strategies as st
from schemathesis.specs.openapi import checks
from support.classroom import ODDS, RIGHT, WRONG
from support.served_class import submit

from eiplgrader.store.links import Holder, Role


def test_an_answer_is_acknowledged_at_once_and_its_grade_can_be_awaited(served, model):
    model.may_reply.clear()
    sent = submit(served.api, WRONG, wait=0)
    assert (sent.status_code, sent.json()["status"], sent.json()["grade"]) == (201, "grading", None)
    assert served.counted() == {("ana", WRONG, "error")}
    place = sent.headers["Location"]
    assert served.api.get(place, params={"wait": 0.05}).json()["status"] == "grading"
    model.may_reply.set()
    grade = served.api.get(place, params={"wait": 25}).json()["grade"]
    assert (grade["verdict"], grade["score"], grade["code"].strip()) == ("incorrect", 0, ODDS)
    assert grade["difference"] == {
        "call": "foo([1, 2, 4])",
        "expected": "2",
        "actual": "1",
        "error": "",
    }


@pytest.mark.parametrize("key", ["a-key", None])
def test_repeats_are_one_submission_even_at_the_same_moment(served, model, key):
    with ThreadPoolExecutor(6) as pool:
        replies = list(pool.map(lambda _: submit(served.api, RIGHT, key=key), range(6)))
    assert sorted(reply.status_code for reply in replies) == [200] * 5 + [201]
    assert {(r.json()["id"], r.json()["grade"]["verdict"]) for r in replies} == {(1, "correct")}
    assert model.asked(RIGHT) == 3


@pytest.mark.parametrize("served", [{"attempts": 1}], indirect=True)
def test_a_key_names_one_submission_for_good(served):
    first = submit(served.api, RIGHT, key="k").json()
    assert submit(served.api, WRONG, key="k").status_code == 409
    assert submit(served.api, RIGHT, "bo", key="k").status_code == 409
    assert submit(served.api, RIGHT, key="other").status_code == 403
    assert submit(served.api, RIGHT, key="k").json() == first


def test_every_route_needs_a_live_token_that_is_no_students(served):
    paths = served.client().get("/openapi.json").json()["paths"]
    routes = [(method, path.format(id=1)) for path in paths for method in paths[path]]
    assert len(routes) == 3
    pupil, staff = served.client(served.token("ana")), served.client(served.token())
    assert staff.get("/api/questions").status_code == 200
    served.site.links.issue(Holder(Role.API))
    strangers = [served.api, served.client(), served.client("0" * 40), served.staff().http]
    for method, path in routes:
        assert [each.request(method, path).status_code for each in strangers] == [401] * 4
        assert pupil.request(method, path).status_code == 403


def test_bad_input_is_named_and_not_stored(served):
    def raw(content):
        headers = {"Content-Type": "application/json"}
        return served.api.post("/api/submissions", content=content, headers=headers)

    for reply, status, words in [
        (submit(served.api, RIGHT, question="odds"), 404, "no such question"),
        (submit(served.api, RIGHT, " "), 422, "id is blank"),
        (submit(served.api, "x" * 4001), 422, "body.response"),
        (submit(served.api, RIGHT, wait="nan"), 422, "query.wait"),
        (raw('{"student": "a", "question": "evens", "response": "\\ud83d"}'), 422, "body.response"),
        (raw("{"), 422, "JSON"),
        (raw("[" * 50_000), 400, "body"),
        (served.api.get("/api/submissions/7"), 404, "no such submission"),
        (served.api.get(f"/api/submissions/{2**64}"), 422, "path.id"),
    ]:
        assert (reply.status_code, words in reply.json()["detail"]) == (status, True), reply.text
    assert served.counted() == set()


def test_schemathesis_finds_no_server_error_and_no_reply_outside_the_description(served):
    described = served.api.get("/openapi.json").json()
    # Or hardly a request would get past the look-up of its question.
    answer = described["components"]["schemas"]["Answer"]
    answer["properties"]["question"]["enum"] = ["evens"]
    schema = schemathesis.openapi.from_dict(described)
    operations = [result.ok() for result in schema.get_all_operations() if result.ok().query]
    cases = [op.as_strategy(mode) for op in operations for mode in schemathesis.GenerationMode]
    statuses = set()

    @settings(max_examples=100, phases=[Phase.generate])
    @given(st.one_of(cases))
    def fuzz(case):
        token = {"Authorization": served.api.headers["Authorization"]}
        reply = case.call(served.url, headers=token, proxies={"http": ""})
        statuses.add(reply.status_code)
        conform = [checks.status_code_conformance, checks.response_schema_conformance]
        case.validate_response(reply, checks=[schemathesis.checks.not_a_server_error, *conform])

    fuzz()
    assert statuses >= {201, 404, 422}
