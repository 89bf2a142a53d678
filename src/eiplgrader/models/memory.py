"""Replies remembered in memory. Students' words are never written to the user's cache."""

import threading
from collections import OrderedDict
from collections.abc import Callable
from typing import TypeVar

from eiplgrader.models.base import ModelRequest
from eiplgrader.models.messages import Prompt, Reply

T = TypeVar("T")


class ReplyCache:
    """Keeps the `size` most lately used replies, each under its model, prompt and variant."""

    def __init__(self, size: int) -> None:
        self._size = size
        self._replies: OrderedDict[tuple[str, str, int], Reply] = OrderedDict()
        self._lock = threading.Lock()

    def ask(
        self, model: ModelRequest, prompt: Prompt, variant: int, read: Callable[[Reply], T | None]
    ) -> T | None:
        """What `read` makes of the reply.

        A reply that it makes nothing of is not kept, and is asked for once more.
        """
        key = (model.identity, prompt.fingerprint(), variant)
        with self._lock:
            if kept := self._replies.get(key):
                self._replies.move_to_end(key)
        for _ in range(2):
            reply, kept = kept or model.ask(prompt), None
            if (result := read(reply)) is not None:
                self._keep(key, reply)
                return result
        return None

    def _keep(self, key: tuple[str, str, int], reply: Reply) -> None:
        with self._lock:
            self._replies[key] = reply
            if len(self._replies) > self._size:
                self._replies.popitem(last=False)
