"""One loaded model."""

import threading
from dataclasses import replace
from functools import lru_cache

from eiplgrader.models.embedded.batching import Batcher
from eiplgrader.models.embedded.checkpoint import Checkpoint
from eiplgrader.models.embedded.network import Network
from eiplgrader.models.embedded.vocabulary import Vocabulary
from eiplgrader.models.embedded.writing import Scribe
from eiplgrader.models.messages import Prompt, Reply, Stop

CONTEXT = 4096
MARGIN = 32  # the least room, in tokens, in which a reply is worth starting
LEAST_BIAS = -1.0  # a model that plainly declines the borderline needs no help


class Engine:
    def __init__(self, checkpoint: Checkpoint, threads: int, cancelled: threading.Event) -> None:
        self._cancelled = cancelled
        self._vocabulary = Vocabulary(checkpoint)
        self._batcher = Batcher(Network(checkpoint, CONTEXT, threads))
        config = checkpoint.read("config.json")
        limits = (config.get(name) for name in ("max_position_embeddings", "sliding_window"))
        self._context = min(filter(None, [CONTEXT, *limits]))
        self._bias = lru_cache(maxsize=1024)(self._measure_bias)

    def reply(self, prompt: Prompt, max_tokens: int) -> Reply:
        text, stem_length = self._vocabulary.lay_out(prompt)
        room = self._context - len(self._vocabulary.encode(text + prompt.opening))
        if room <= MARGIN:
            return Reply("", Stop.CUT_OFF)
        scribe = Scribe(prompt, text, self._vocabulary)
        if prompt.form:
            writer = scribe.fill_in(prompt.form(), room)
        else:
            bias = self._bias(replace(prompt, text=prompt.borderline)) if prompt.borderline else 0
            writer = scribe.write(min(max_tokens, room), bias)
        return self._batcher.run(writer, stem_length, self._cancelled)

    def _measure_bias(self, borderline: Prompt) -> float:
        """A small model's readiness to decline shifts with the language and the signature."""
        text, stem_length = self._vocabulary.lay_out(borderline)
        weighing = Scribe(borderline, text, self._vocabulary).weigh()
        return max(self._batcher.run(weighing, stem_length, self._cancelled), LEAST_BIAS)
