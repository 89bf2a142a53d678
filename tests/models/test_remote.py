import logging
import os
import threading
import time
import traceback
from concurrent.futures import ThreadPoolExecutor
from email.utils import formatdate
from pathlib import Path

import pytest
from support.model_server import Fail, ModelServer, Raw, Say

from eiplgrader.errors import GenerationError, InputError, InvalidValueError
from eiplgrader.models import FatalModelError, PassingModelError, Prompt, Reply, Stop, open_model

KEY = "sk-secret-0123456789"
PROMPT = Prompt("words", system="rules", examples=(("asked", "replied"),))
SCHEMA = {"type": "object"}


@pytest.fixture
def server():
    with ModelServer("hello") as server:
        yield server


def opened(provider, server):
    model = open_model(f"{provider}/some/model", server.url, api_key=KEY)
    model.first_wait = 0
    return model


@pytest.fixture(params=["openai", "anthropic", "ollama"])
def model(request, server):
    with opened(request.param, server) as model:
        yield model


def test_a_reply_has_its_text_and_token_counts(model, server):
    assert model.ask(PROMPT) == Reply("hello", Stop.FINISHED, 10, 5)
    (request,) = server.requests
    assert request.body["model"] == "some/model"
    assert [(m["role"], m["content"]) for m in request.body["messages"]][-3:] == [
        ("user", "asked"),
        ("assistant", "replied"),
        ("user", "words"),
    ]
    assert "rules" in str(request.body)
    assert "temperature" not in str(request.body)
    assert any(KEY in value for value in request.headers.values())


def test_a_cut_off_reply_says_so(model, server):
    server.script = Say("def f", "cut_off")
    assert model.ask(PROMPT).stop is Stop.CUT_OFF


@pytest.mark.parametrize("provider", ["openai", "anthropic"])
@pytest.mark.parametrize("refusal", [Say("", "refused"), Fail(400, "no", "content_filter")])
def test_a_refusal_is_a_reply(provider, refusal, server):
    server.script = refusal
    assert opened(provider, server).ask(PROMPT).stop is Stop.REFUSED


@pytest.mark.parametrize(
    ("message", "expected"),
    [
        (b'{"content": null, "refusal": "No."}', Reply("No.", Stop.REFUSED)),
        (b'{"content": null}', Reply("")),
        (b'{"content": "a"}, "finish_reason": "model_length"', Reply("a", Stop.CUT_OFF)),
        (b'null, "finish_reason": "content_filter: OTHER"', Reply("", Stop.REFUSED)),
        (b'{"content": [{"type": "thinking"}, {"type": "text", "text": "a"}]}', Reply("a")),
        (b'{"content": "half \\ud83d"}', Reply("half ?")),
    ],
)
def test_odd_messages_from_compatible_servers(message, expected, server):
    server.script = Raw(b'{"choices": [{"message": %s}], "usage": null}' % message)
    assert opened("openai", server).ask(PROMPT) == expected


def test_a_fault_that_comes_with_status_200_is_no_reply(server):
    half = b'{"choices": [{"message": {"content": "def foo(): pass"}, %s}]}'
    server.queue += [
        Raw(half % b'"finish_reason": "error"'),
        Raw(half % b'"finish_reason": "insufficient_system_resource"'),
        Raw(half % b'"error": {"code": 502, "message": "lost"}'),
        Raw(b'{"error": "busy"}'),
    ]
    model = opened("openai", server)
    assert model.ask(PROMPT).text == "hello"
    server.script = Raw(b'{"error": {"code": 402, "message": "pay"}}')
    with pytest.raises(FatalModelError, match="is spent"):
        model.ask(PROMPT)


def test_passing_faults_are_retried(model, server):
    server.queue += [Fail(status) for status in (408, 429, 500, 529)]
    server.queue += [Raw(None), Raw(b"<html>proxy</html>"), Raw(b"{}")]
    assert model.ask(PROMPT).text == "hello"
    assert len(server.requests) == 8


@pytest.mark.parametrize(
    ("fault", "advice"),
    [
        (Fail(401, f"Incorrect key {KEY}"), "did not accept the key"),
        (Fail(400, "API key not valid. Please pass a valid API key."), "did not accept the key"),
        (Fail(403, f"{KEY} is not allowed"), "may not use"),
        (Fail(404, "no such model"), "was not found"),
        (Fail(429, "You exceeded your quota", "insufficient_quota"), "is spent"),
        (Fail(400, "Your credit balance is too low"), "is spent"),
        (Fail(402, "pay"), "is spent"),
        (Fail(429, "Stop", "enforced_spend_limit_reached"), "is spent"),
        (Fail(429, "Stop", "credit_balance_exhausted"), "is spent"),
        (Fail(429, "Stop", "organization_usage_limit_exceeded"), "is spent"),
    ],
)
def test_fatal_faults_stop_at_once_and_never_show_the_key(model, server, caplog, fault, advice):
    caplog.set_level(logging.DEBUG)
    server.script = fault
    with pytest.raises(FatalModelError, match=advice) as caught:
        model.ask(PROMPT)
    assert len(server.requests) == 1
    shown = "".join(traceback.format_exception(caught.value))
    assert KEY not in shown + caplog.text + repr(model) + model.identity


def test_a_bad_request_loses_one_call_only(model, server):
    server.queue.append(Fail(413, "too large\x1b[2J"))
    with pytest.raises(GenerationError, match="too large") as caught:
        model.ask(PROMPT)
    assert not isinstance(caught.value, FatalModelError | PassingModelError)
    assert "\x1b" not in str(caught.value)
    assert model.ask(PROMPT).text == "hello"


def test_in_an_outage_calls_fail_fast_until_one_succeeds(model, server):
    server.script = Fail(503)
    for _ in range(5):
        with pytest.raises(PassingModelError):
            model.ask(PROMPT)
    assert len(server.requests) == 3 * model.attempts + 2
    server.script = ["hello", Fail(503), "again"]
    assert [model.ask(PROMPT).text for _ in range(2)] == ["hello", "again"]


def test_a_hung_server_times_out_and_is_not_asked_on(model, server):
    server.latency, model.timeout, model.fault_patience = 2, 0.05, 0.01
    with pytest.raises(PassingModelError, match="No answer"):
        model.ask(PROMPT)
    assert len(server.requests) <= 1


@pytest.mark.parametrize("provider", ["openai", "anthropic"])
@pytest.mark.parametrize(("status", "as_date"), [(429, False), (503, True), (402, False)])
def test_retry_after_is_honoured(provider, status, as_date, server):
    model, waits = opened(provider, server), []
    model._sleep = waits.append
    header = formatdate(time.time() + 60, usegmt=True) if as_date else "60"
    server.queue.append(Fail(status, headers={"Retry-After": header}))
    model.ask(PROMPT)
    assert waits == [pytest.approx(60, abs=20)]


def test_a_wait_of_hours_is_not_sat_out(server):
    server.script = Fail(429, headers={"Retry-After": "86400"})
    with pytest.raises(PassingModelError):
        opened("openai", server).ask(PROMPT)


def test_closing_cancels_a_waiting_call(server):
    model, asked = opened("openai", server), threading.Event()
    server.script = lambda _: asked.set() or Fail(429, headers={"Retry-After": "200"})
    with ThreadPoolExecutor() as pool:
        call = pool.submit(model.ask, PROMPT)
        asked.wait()
        model.close()
        with pytest.raises(GenerationError, match="cancelled"):
            call.result(timeout=60)


@pytest.mark.parametrize(
    ("provider", "field"),
    [("openai", "response_format"), ("anthropic", "output_config"), ("ollama", "format")],
)
def test_a_schema_is_sent_until_it_is_refused(provider, field, server):
    server.queue.append(Fail(400, "json schema is unsupported"))
    model = opened(provider, server)
    for _ in range(2):
        model.ask(Prompt("words", schema=SCHEMA))
    assert str(SCHEMA) in str(server.requests[0].body[field])
    assert [field in request.body for request in server.requests] == [True, False, False]


@pytest.mark.parametrize("provider", ["openai", "anthropic"])
def test_a_refused_temperature_is_left_out(provider, server):
    server.queue.append(Fail(400, "Unsupported value: 'temperature'"))
    opened(provider, server).ask(Prompt("words", temperature=0))
    assert [request.body.get("temperature") for request in server.requests] == [0, None]


def test_the_token_limit_goes_by_the_name_that_the_server_takes(server):
    server.queue += [Fail(400, "Use 'max_completion_tokens' instead of 'max_tokens'")]
    server.queue += [Fail(400, "max_completion_tokens is too large")]
    opened("openai", server).ask(PROMPT)
    limits = [[field for field in r.body if field.startswith("max")] for r in server.requests]
    assert limits == [["max_tokens"], ["max_completion_tokens"], []]


def test_ollamas_context_holds_a_long_prompt(server):
    opened("ollama", server).ask(Prompt("word " * 10_000))
    options = server.requests[0].body["options"]
    assert options["num_ctx"] > 10_000 + options["num_predict"]


@pytest.mark.parametrize("start", ["", "\ufeff", "export "])
def test_a_key_in_dotenv_is_used_but_not_exported(start, server):
    Path(".env").write_bytes(f'{start}OPENAI_API_KEY="{KEY}"\r\n'.encode())
    open_model("openai/x", server.url).ask(PROMPT)
    assert server.requests[0].headers["authorization"] == f"Bearer {KEY}"
    assert "OPENAI_API_KEY" not in os.environ


def test_a_dotenv_in_utf16_is_named():
    Path(".env").write_text(f"OPENAI_API_KEY={KEY}", "utf-16")
    with pytest.raises(InputError, match=r"\.env.*UTF-8"):
        open_model("openai/x")


def test_a_missing_key_is_found_before_any_call():
    with pytest.raises(FatalModelError, match="ANTHROPIC_API_KEY"):
        open_model("anthropic/x")


@pytest.mark.parametrize("provider", ["openai", "anthropic"])
def test_an_empty_url_variable_is_no_url(provider, monkeypatch):
    monkeypatch.setenv(f"{provider.upper()}_BASE_URL", "")
    client = open_model(provider, api_key=KEY).connect()  # which sends nothing
    assert client.base_url.host == f"api.{provider}.com"


def test_the_identity_has_the_endpoint_without_its_secrets():
    model = open_model("openai/x", "http://me:hunter2@127.0.0.1:9/v1/")
    assert model.identity == "openai/x at http://127.0.0.1:9/v1"


@pytest.mark.parametrize(
    ("name", "url", "advice"),
    [
        ("gpt-4o", None, "PROVIDER/NAME"),
        ("ollama", None, "Name a model"),
        ("openai/x", "127.0.0.1:9", "base URL"),
        ("openai/x", "http://127.0.0.1:port", "base URL"),
        ("openai/x", "http://127.0.0.1:9/v1?key=hunter2", "no query"),
        (None, "http://127.0.0.1:9", "takes no base URL"),
    ],
)
def test_a_badly_named_model_gets_advice(name, url, advice):
    with pytest.raises(InvalidValueError, match=advice):
        open_model(name, url)


def test_the_model_is_the_named_one_then_the_variable_then_the_embedded(monkeypatch):
    assert open_model().weak
    monkeypatch.setenv("EIPLGRADER_MODEL", "ollama/a")
    assert (open_model().name, open_model("ollama/b").name) == ("ollama/a", "ollama/b")
