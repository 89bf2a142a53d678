"""Choosing the tokens of one reply."""

from collections.abc import Generator
from os.path import commonprefix

import numpy as np

from eiplgrader.models.embedded.batching import Writer
from eiplgrader.models.embedded.network import Floats
from eiplgrader.models.embedded.vocabulary import Vocabulary
from eiplgrader.models.messages import Prompt, Reply, Stop

TEMPERATURE = 0.5
CANDIDATES = 40
LEAST_SHARE = 0.1
"""A token less likely than this share of the likeliest is never drawn."""
CLEAR_PREFERENCE = 0.9
"""How likely `instead` must be. Below that, the reply is written and carries the doubt."""


def write(prompt: Prompt, text: str, vocabulary: Vocabulary, max_tokens: int) -> Writer:
    """`text` is the prompt as the model's template lays it out."""
    asked, opened = vocabulary.encode(text), vocabulary.encode(text + prompt.opening)
    fork = len(commonprefix([asked, opened]))
    confidence, unfed = None, asked[:fork]
    if prompt.instead and prompt.opening:
        other = vocabulary.encode(text + prompt.instead)
        fork = len(commonprefix([opened, other]))
        logits, unfed = (yield opened[:fork]), []
        confidence = float(_softmax(logits[[opened[fork], other[fork]]])[0])
        if 1 - confidence >= CLEAR_PREFERENCE:
            return Reply(prompt.instead, Stop.FINISHED, fork, 1, 1 - confidence)
    else:
        logits = None
    reply = _Draft(prompt, vocabulary, opened[fork:])
    stop = yield from reply.finish(unfed, logits, max_tokens)
    return Reply(reply.text, stop, fork, len(reply.tokens), confidence)


class _Draft:
    def __init__(self, prompt: Prompt, vocabulary: Vocabulary, opening: list[int]) -> None:
        self._prompt, self._vocabulary = prompt, vocabulary
        self._random = np.random.default_rng()
        # The opening's last token is drawn anew, since it may be half of a usual one, like "):".
        self.tokens, self._held_back = opening[:-1], opening[-1:]

    @property
    def text(self) -> str:
        return self._vocabulary.decode(self.tokens)

    def finish(
        self, unfed: list[int], logits: Floats | None, max_tokens: int
    ) -> Generator[list[int], Floats, Stop]:
        new, stop_after = unfed + self.tokens, self._prompt.stop_after
        while len(self.tokens) < max_tokens:
            if new or logits is None:
                logits = yield new
            new = [self._draw(logits)]
            if new[0] in self._vocabulary.ends:
                return Stop.FINISHED
            self.tokens += new
            if stop_after and stop_after in self.text[len(self._prompt.opening) :]:
                return Stop.FINISHED
        return Stop.CUT_OFF

    def _draw(self, logits: Floats) -> int:
        candidates = np.argpartition(logits, -CANDIDATES)[-CANDIDATES:].tolist()
        if self._held_back:
            begun = self._vocabulary.decode(self.tokens + self._held_back)
            candidates = [
                token
                for token in candidates
                if self._vocabulary.decode([*self.tokens, token]).startswith(begun)
            ] or self._held_back
            self._held_back = []
        scores = logits[candidates]
        temperature = TEMPERATURE if self._prompt.temperature is None else self._prompt.temperature
        likely = scores >= scores.max() + np.log(LEAST_SHARE)
        chances = _softmax(np.where(likely, scores / max(temperature, 1e-4), -np.inf))
        return int(self._random.choice(candidates, p=chances))


def _softmax(scores: Floats) -> Floats:
    weights: Floats = np.exp(scores - scores.max())
    return weights / np.float32(weights.sum())
