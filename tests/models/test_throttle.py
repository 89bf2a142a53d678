import math
import random
import threading
import time
from concurrent.futures import ThreadPoolExecutor

from eiplgrader.models import ModelRequest, Prompt, RateLimitedError, Reply


class Busy(ModelRequest):
    """Refuses calls beyond `room` at once, and a share of the rest at random."""

    first_wait = 0.001

    def __init__(self, room, stray_share=0):
        super().__init__("busy")
        self.room, self.stray_share = room, stray_share
        self.lock, self.random = threading.Lock(), random.Random(0)
        self.in_flight = self.refused = 0

    def send(self, prompt):
        with self.lock:
            if self.in_flight >= self.room or self.random.random() < self.stray_share:
                self.refused += 1
                raise RateLimitedError("slow down")
            self.in_flight += 1
        time.sleep(0.01)
        with self.lock:
            self.in_flight -= 1
        return Reply("done")

    def ask_many(self, calls):
        with ThreadPoolExecutor(48) as pool:
            assert list(pool.map(self.ask, [Prompt("")] * calls)) == [Reply("done")] * calls


def test_the_limit_falls_under_overload_and_recovers():
    model = Busy(room=4)
    model.ask_many(300)
    assert model.throttle.limit < 16
    assert model.refused < 300
    model.room = math.inf
    model.ask_many(600)
    assert model.throttle.limit > 48


def test_stray_refusals_set_no_limit():
    model = Busy(room=math.inf, stray_share=0.033)
    model.ask_many(1500)
    assert model.refused > 30
    assert model.throttle.limit == math.inf
