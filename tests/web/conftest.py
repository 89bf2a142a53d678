import threading

import pytest
from support.classroom import SCRIPT, write_question
from support.model_server import Fail, ModelServer
from support.served_class import serving


class Model(ModelServer):
    """A stand-in that can be held up, with `may_reply.clear()`, or made to fail, with `fault`."""

    def __init__(self):
        super().__init__(self._reply)
        self.replies, self.fault, self.may_reply = dict(SCRIPT), None, threading.Event()
        self.answered = []
        self.may_reply.set()

    def _reply(self, request):
        self.may_reply.wait()
        if self.fault:
            return Fail(self.fault)
        self.answered.append(request)
        return self.replies

    def asked(self, words):
        return sum(words in request.text for request in self.requests)


@pytest.fixture
def model():
    with Model() as model:
        yield model
        model.may_reply.set()


@pytest.fixture
def served(request, tmp_path, model):
    """A test may give keys of the question with `@pytest.mark.parametrize(indirect=True)`."""
    write_question(tmp_path, **getattr(request, "param", {}))
    with serving(tmp_path, model) as served:
        yield served
