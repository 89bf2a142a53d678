"""A class served on a loopback port, in this process or in one of its own."""

import re
import socket
import subprocess
import sys
import threading
import time
from contextlib import ExitStack, contextmanager

import httpx
from support.classroom import grader_for, model_options

from eiplgrader.grading.question_file import read_questions
from eiplgrader.store import Store
from eiplgrader.store.links import Holder, Role
from eiplgrader.web.address import Address
from eiplgrader.web.app import Server
from eiplgrader.web.desk import Limits
from eiplgrader.web.site import Site


def eventually(look, seconds=60):
    """The first true value of `look()`."""
    deadline = time.monotonic() + seconds
    while not (seen := look()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)
    return seen


def client(url, token=None):
    headers = {"Authorization": f"Bearer {token}"} if token else {}
    return httpx.Client(base_url=url, headers=headers, timeout=60, trust_env=False, verify=False)


def submit(api, text, student="ana", question="evens", *, key=None, wait=25):
    body = {"student": student, "question": question, "response": text}
    headers = {"Idempotency-Key": key} if key else {}
    return api.post("/api/submissions", json=body, headers=headers, params={"wait": wait})


class Visitor:
    """Someone who has signed in, with a browser that runs no script."""

    def __init__(self, http, token):
        self.http, self.token = http, token
        home = http.post("/enter", data={"link": token}, follow_redirects=True)
        assert home.status_code == 200

    def get(self, path, **params):
        return self.http.get(path, params=params or None, follow_redirects=True)

    def read_form_token(self, path):
        self.form_token = re.search(r'"form_token" value="(\w+)"', self.get(path).text)[1]
        return self

    def post(self, path, **fields):
        return self.http.post(path, data={"form_token": self.form_token} | fields)

    def answer(self, path, text):
        """The page that shows the verdict."""
        assert self.post(path, text=text).status_code == 303
        return self.get(path, wait=1).text


class ServedClass:
    def __init__(self, site, url, stack):
        self.site, self.store, self.url, self._stack = site, site.store, url, stack
        self.api = self.client(site.links.issue(Holder(Role.API)))

    def client(self, token=None):
        return self._stack.enter_context(client(self.url, token))

    def path(self, question="evens"):
        return f"/questions/{self.site.slugs[question]}"

    def token(self, student=None, **details):
        return self.site.links.issue(
            Holder(Role.STUDENT, student, details) if student else Holder(Role.STAFF)
        )

    def link(self, student=None, **details):
        return self.site.address.link(self.token(student, **details))

    def student(self, student, question="evens", **details):
        visitor = Visitor(self.client(), self.token(student, **details))
        return visitor.read_form_token(self.path(question))

    def staff(self):
        return Visitor(self.client(), self.token())

    def counted(self):
        return {(g.response.student, g.response.text, g.verdict) for g in self.store.grades()}


@contextmanager
def serving(folder, model, *, url=None, per_minute=1000, per_day=1000, backlog=1000):
    """The question files in `folder`, with the class in `folder/out`."""
    with ExitStack() as stack:
        listener = stack.enter_context(socket.create_server(("127.0.0.1", 0)))
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        local = f"http://127.0.0.1:{listener.getsockname()[1]}"
        store = stack.enter_context(Store(folder / "out", create=True))
        stack.enter_context(store.sole_grader())
        grader = stack.enter_context(grader_for(model, store))
        grader.verify((questions := read_questions(folder)).values())
        limits = Limits(per_minute, per_day, backlog)
        site = Site(grader, questions, Address.parse(url or local), limits)
        site.dispatcher.first_pause = site.dispatcher.longest_pause = 0.05
        server = Server(site)
        thread = threading.Thread(target=server.run, args=([listener],))
        thread.start()
        try:
            eventually(lambda: server.started)
            yield ServedClass(site, local, stack)
        finally:
            server.should_exit = True
            thread.join()


@contextmanager
def serve_command(folder, model, *options):
    """`eiplgrader serve`, with `.url` and the lines of its `.greeting`."""
    command = [sys.executable, "-m", "eiplgrader", "serve", folder, "--out", folder / "out"]
    command += ["--port", "0", *model_options(model), *options]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen(command, text=True, **pipes) as process:
        try:
            process.greeting = [process.stdout.readline().strip() for _ in range(3)]
            assert process.greeting[0], process.stderr.read()
            process.url = process.greeting[0].split()[2]
            yield process
        finally:
            process.kill()
