"""A limit on calls in flight that falls when a provider is overloaded, and then recovers."""

import math
import threading
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager

from eiplgrader.models.errors import RateLimitedError

# A stray 429 says nothing about our load, so the limit falls only when they come in a crowd.
CROWD = 6
RECENT_CALLS = 24
GROWTH_PER_SUCCESS = 0.1


class Throttle:
    """There is no limit until the provider complains: the caller's threads set the pace."""

    def __init__(self) -> None:
        self.limit = math.inf
        self._in_flight = self._started = self._started_at_last_cut = 0
        self._refused: deque[int] = deque(maxlen=CROWD)
        self._changed = threading.Condition()

    @contextmanager
    def slot(self) -> Iterator[None]:
        with self._changed:
            self._changed.wait_for(self._has_room)
            self._in_flight += 1
            self._started += 1
            number = self._started
        try:
            yield
        except RateLimitedError:
            self._note_refusal(number)
            raise
        else:
            with self._changed:
                self.limit += min(GROWTH_PER_SUCCESS, 1 / math.sqrt(self.limit))
        finally:
            with self._changed:
                self._in_flight -= 1
                # One for this slot, and one for the slot that a success may have added.
                self._changed.notify(2)

    def _has_room(self) -> bool:
        return self._in_flight + 1 <= self.limit

    def _note_refusal(self, number: int) -> None:
        with self._changed:
            if number <= self._started_at_last_cut:
                return  # sent under the old limit, so already answered for
            self._refused.append(number)
            spread = max(self._refused) - min(self._refused)
            if len(self._refused) == CROWD and spread < RECENT_CALLS:
                self.limit = max(1.0, min(self.limit, self._in_flight) / 2)
                self._started_at_last_cut = self._started
                self._refused.clear()
