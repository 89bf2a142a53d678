"""A scriptable stand-in on loopback for the OpenAI, Anthropic and Ollama chat APIs.

    with ModelServer({"counts the even": fenced(CODE), "idk": DECLINE}) as server:
        model = open_model("openai/stand-in", server.url)

It stands in for a model's faults and latency, and says nothing of a model's quality.
"""

import json
import sys
import threading
import time
from collections import deque
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

DECLINE = "NOT_AN_EXPLANATION"


def fenced(code, tag="python"):
    return f"```{tag}\n{code}\n```"


def segmented(*groups):
    """A segmentation reply, from (phrase of the answer, lines of the code) pairs."""
    return json.dumps({"groups": [{"explanation_portion": p, "code": c} for p, c in groups]})


@dataclass
class Say:
    """A reply; `stop` is "finished", "cut_off" or "refused"."""

    text: str
    stop: str = "finished"


@dataclass
class Fail:
    """An error status."""

    status: int
    message: str = "try again"
    code: str | None = None
    headers: dict = field(default_factory=dict)


@dataclass
class Raw:
    """These bytes with status 200, or for None a connection dropped without a word."""

    body: bytes | None


@dataclass
class Request:
    path: str
    headers: dict
    body: dict

    @property
    def text(self):
        """The last user turn, which holds the student's words."""
        return self.body["messages"][-1]["content"]

    @property
    def kind(self):
        """ "generation", "segmentation" or "description"."""
        system = self.body.get("system") or self.body["messages"][0]["content"]
        if "explanation_portion" in system:
            return "segmentation"
        return "description" if system.startswith("You describe") else "generation"


class ModelServer(ThreadingHTTPServer):
    """`script` is a reply, a function from a `Request` to one, or a dict from words to either.

    A reply is a str, `Say`, `Fail` or `Raw`; a list of them is served in turn, round and round.
    Of a dict, the longest key found in the last user turn wins. Replies put in `queue` go first.
    `requests` keeps all that was asked, and `most_at_once` the peak of calls in flight.
    """

    request_queue_size = 1024

    def __init__(self, script="I cannot write that function.", latency=0):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.script, self.latency = script, latency
        self.queue, self.requests = deque(), []
        self.in_flight = self.most_at_once = 0
        self.lock = threading.Lock()
        self.url = f"http://127.0.0.1:{self.server_port}/v1"

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *exception):
        self.shutdown()
        self.server_close()

    def handle_error(self, request, client_address):
        """Tests kill clients in mid-call, so a broken connection is no news."""
        if not isinstance(sys.exception(), ConnectionError | json.JSONDecodeError):
            super().handle_error(request, client_address)

    def answer(self, request):
        with self.lock:
            self.requests.append(request)
            self.in_flight += 1
            self.most_at_once = max(self.most_at_once, self.in_flight)
            script = self.queue.popleft() if self.queue else self.script
        try:
            reply = self._follow(script, request)
            if isinstance(reply, Say):
                time.sleep(self.latency)
            return reply
        finally:
            with self.lock:
                self.in_flight -= 1

    def _follow(self, script, request):
        if callable(script):
            return self._follow(script(request), request)
        if isinstance(script, dict):
            found = [words for words in script if words in request.text]
            if not found:
                return Say("I cannot write that function.")
            return self._follow(script[max(found, key=len)], request)
        if isinstance(script, list):
            with self.lock:
                script.append(script.pop(0))
                turn = script[-1]
            return self._follow(turn, request)
        return Say(script) if isinstance(script, str) else script


def _openai(say):
    reason = {"finished": "stop", "cut_off": "length", "refused": "content_filter"}[say.stop]
    choice = {"message": {"role": "assistant", "content": say.text}, "finish_reason": reason}
    return {"choices": [choice], "usage": {"prompt_tokens": 10, "completion_tokens": 5}}


def _anthropic(say):
    reason = {"finished": "end_turn", "cut_off": "max_tokens", "refused": "refusal"}[say.stop]
    return {
        "content": [{"type": "thinking", "thinking": "Hm."}, {"type": "text", "text": say.text}],
        "stop_reason": reason,
        "usage": {"input_tokens": 10, "output_tokens": 5},
    }


def _ollama(say):
    return {
        "message": {"role": "assistant", "content": say.text},
        "done": True,
        "done_reason": "length" if say.stop == "cut_off" else "stop",
        "prompt_eval_count": 10,
        "eval_count": 5,
    }


_APIS = {"/v1/chat/completions": _openai, "/v1/messages": _anthropic, "/api/chat": _ollama}


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        headers = {name.lower(): value for name, value in self.headers.items()}
        if self.path not in _APIS:
            return self._send(404, b'{"error": "no such path"}')
        match self.server.answer(Request(self.path, headers, body)):
            case Say() as say:
                return self._send(200, json.dumps(_APIS[self.path](say)).encode())
            case Fail() as fail:
                error = {"error": {"message": fail.message, "code": fail.code}}
                return self._send(fail.status, json.dumps(error).encode(), fail.headers)
            case Raw(body=None):
                self.close_connection = True
                return None
            case Raw() as raw:
                return self._send(200, raw.body)

    def _send(self, status, data, headers=None):
        self.send_response(status)
        for name, value in {"Content-Type": "application/json", **(headers or {})}.items():
            self.send_header(name, value)
        self.send_header("Content-Length", str(len(data)))
        self.end_headers()
        self.wfile.write(data)

    def log_message(self, format, *args):
        """Keep test output free of access lines."""
