"""One loaded model."""

import threading

from eiplgrader.models.embedded.batching import Batcher
from eiplgrader.models.embedded.checkpoint import Checkpoint
from eiplgrader.models.embedded.network import Network
from eiplgrader.models.embedded.vocabulary import Vocabulary
from eiplgrader.models.embedded.writing import Scribe
from eiplgrader.models.messages import Prompt, Reply, Stop

CONTEXT = 4096


class Engine:
    def __init__(self, checkpoint: Checkpoint, threads: int, capacity: int = CONTEXT) -> None:
        self._vocabulary = Vocabulary(checkpoint)
        self._batcher = Batcher(Network(checkpoint, capacity, threads))
        longest = checkpoint.read("config.json").get("max_position_embeddings", capacity)
        self._context = min(capacity, longest)

    def reply(self, prompt: Prompt, max_tokens: int, cancelled: threading.Event) -> Reply:
        text, stem_length = self._vocabulary.lay_out(prompt)
        room = self._context - len(self._vocabulary.encode(text + prompt.opening))
        if room <= 0:
            return Reply("", Stop.CUT_OFF)
        scribe = Scribe(prompt, text, self._vocabulary)
        if prompt.form:
            writer = scribe.fill_in(prompt.form(), room)
        else:
            writer = scribe.write(min(max_tokens, room))
        return self._batcher.run(writer, stem_length, cancelled)
