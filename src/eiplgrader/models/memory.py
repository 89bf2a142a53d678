"""Replies remembered in memory. Students' words are never written to the user's cache."""

import threading
from collections.abc import Callable
from typing import TypeVar

from cachetools import LRUCache

from eiplgrader.models.base import ModelRequest
from eiplgrader.models.messages import Prompt, Reply

T = TypeVar("T")


class ReplyCache:
    """Keeps the `size` most lately used replies, each under its model, prompt and variant."""

    def __init__(self, size: int) -> None:
        self._replies: LRUCache[tuple[str, str, int], Reply] = LRUCache(size)
        self._lock = threading.Lock()

    def ask(
        self, model: ModelRequest, prompt: Prompt, variant: int, read: Callable[[Reply], T | None]
    ) -> T | None:
        """What `read` makes of the reply.

        A reply that it makes nothing of is not kept, and is asked for once more.
        """
        key = (model.identity, prompt.fingerprint(), variant)
        with self._lock:
            kept = self._replies.get(key)
        for _ in range(2):
            reply, kept = kept or model.ask(prompt), None
            if (result := read(reply)) is not None:
                if self._replies.maxsize > 0:
                    with self._lock:
                        self._replies[key] = reply
                return result
        return None
