import random
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from eiplgrader.errors import GenerationError
from eiplgrader.models import Reply
from eiplgrader.models.embedded.batching import Batcher

STEM = list(range(30))


def dictate(sequences, seen):
    for tokens in sequences:
        seen.append((tokens, (yield tokens)))
    return Reply("done")


def run(batcher, sequences):
    seen = []
    assert batcher.run(dictate(sequences, seen), len(STEM), threading.Event()) == Reply("done")
    return seen


def growing(seed):
    """Sequences that mostly grow, now and then change their end, and share much with others."""
    rng, tokens = random.Random(seed), STEM
    for _ in range(12):
        tokens = tokens[: len(tokens) - (rng.random() < 0.2)] + rng.choices([1, 2], k=4)
        yield tokens


@pytest.mark.parametrize("capacity", [512, 90], ids=["roomy", "crowded"])
def test_company_changes_no_ones_logits(capacity, tiny_network):
    batcher, alone = Batcher(tiny_network(capacity=capacity)), tiny_network("llama")
    with ThreadPoolExecutor(16) as pool:
        calls = list(pool.map(lambda seed: run(batcher, growing(seed // 2)), range(32)))
    for tokens, logits in (step for call in calls for step in call):
        (expected,) = alone.read(tokens, np.tri(len(tokens), dtype=bool), [len(tokens) - 1])
        assert np.abs(logits - expected).max() < 0.06


def test_a_shared_start_is_computed_once(tiny_network):
    network, counts = tiny_network(), []
    read = network.read
    network.read = lambda tokens, *rest: counts.append(len(tokens)) or read(tokens, *rest)
    batcher = Batcher(network)
    for last in range(5):
        run(batcher, [STEM + [last] * 100])
    assert sum(counts) == len(STEM) + 500


def test_a_failed_pass_leaves_nothing_half_done(tiny_network):
    network = tiny_network()
    batcher, read = Batcher(network), network.read
    network.read = lambda *_: 1 / 0
    with pytest.raises(ZeroDivisionError):
        run(batcher, [STEM])
    network.read = read
    assert np.array_equal(run(batcher, [STEM])[0][1], run(Batcher(network), [STEM])[0][1])


def test_a_cancelled_call_ends(tiny_network):
    cancelled = threading.Event()
    cancelled.set()
    with pytest.raises(GenerationError, match="cancelled"):
        Batcher(tiny_network()).run(dictate([STEM], []), 0, cancelled)
