"""Choosing the tokens of one reply."""

import math
from contextlib import suppress

import numpy as np

from eiplgrader.models.embedded.batching import Writer
from eiplgrader.models.embedded.network import Floats
from eiplgrader.models.embedded.vocabulary import Vocabulary, shared_length
from eiplgrader.models.messages import Form, Prompt, Reply, Stop

TEMPERATURE = 0.5
CANDIDATES = 40
LEAST_SHARE = 0.1
"""A token less likely than this share of the likeliest is never drawn."""
CLEAR_PREFERENCE = 0.9
"""How likely `instead` must be. Below that, the reply is written and carries the doubt."""


class Scribe:
    """Writes one reply. `text` is the prompt as the model's template lays it out."""

    def __init__(self, prompt: Prompt, text: str, vocabulary: Vocabulary) -> None:
        self._prompt, self._text, self._vocabulary = prompt, text, vocabulary
        self._random = np.random.default_rng()

    def weigh(self) -> Writer[float]:
        """The log of the odds on the prompt's `opening`, against its `instead`."""
        opened, other = self._encode(self._prompt.opening), self._encode(self._prompt.instead)
        fork = shared_length(opened, other)
        logits = yield opened[:fork]
        return float(logits[opened[fork]] - logits[other[fork]])

    def write(self, max_tokens: int, bias: float) -> Writer[Reply]:
        """`bias` is taken off the log of the odds on the opening."""
        prompt, vocabulary, confidence = self._prompt, self._vocabulary, None
        tokens = self._encode(prompt.opening)
        start = shared_length(self._encode(""), tokens)
        if prompt.instead and prompt.opening:
            confidence = 1 / (1 + math.exp(bias - (yield from self.weigh())))
            if 1 - confidence >= CLEAR_PREFERENCE:
                return Reply(prompt.instead, Stop.FINISHED, start, 1, 1 - confidence)
        if len(tokens) > start:
            # The opening's last token is drawn anew, since it may be half of one such as "):".
            logits = yield tokens[:-1]
            fitting = [
                token
                for token in _likeliest(logits)
                if vocabulary.decode([*tokens[start:-1], token]).startswith(prompt.opening)
            ]
            tokens = [*tokens[:-1], self._draw(logits, fitting or tokens[-1:])]
        text, stop = vocabulary.decode(tokens[start:]), Stop.CUT_OFF
        while stop is Stop.CUT_OFF and len(tokens) - start < max_tokens:
            logits = yield tokens
            tokens = [*tokens, self._draw(logits, _likeliest(logits))]
            text = vocabulary.decode(tokens[start:])
            closed = prompt.stop_after and prompt.stop_after in text[len(prompt.opening) :]
            if closed or tokens[-1] in vocabulary.ends:
                stop = Stop.FINISHED
        return Reply(text, stop, start, len(tokens) - start, confidence)

    def fill_in(self, form: Form, max_tokens: int) -> Writer[Reply]:
        """Text that the form dictates is read in one pass, not a token at a time."""
        text, stop, asked = "", Stop.FINISHED, self._encode("")
        with suppress(StopIteration):
            options = next(form)
            while True:
                replies = [self._vocabulary.encode(text + option) for option in options]
                if max(map(len, replies)) > max_tokens:
                    stop = Stop.CUT_OFF
                    break
                chosen = yield from self._choose([asked + reply for reply in replies])
                text += options[chosen]
                options = form.send(chosen)
        return Reply(text, stop, len(asked), len(self._vocabulary.encode(text)))

    def _choose(self, options: list[list[int]]) -> Writer[int]:
        left = options
        while (fork := shared_length(*left)) < min(map(len, left)):
            logits = yield left[0][:fork]
            token = self._draw(logits, list({option[fork] for option in left}))
            left = [option for option in left if option[fork] == token]
        return options.index(min(left, key=len))

    def _encode(self, reply: str) -> list[int]:
        return self._vocabulary.encode(self._text + reply)

    def _draw(self, logits: Floats, candidates: list[int]) -> int:
        scores = logits[candidates]
        temperature = TEMPERATURE if self._prompt.temperature is None else self._prompt.temperature
        likely = scores >= scores.max() + np.log(LEAST_SHARE)
        chances = _softmax(np.where(likely, scores / max(temperature, 1e-4), -np.inf))
        return int(self._random.choice(candidates, p=chances))


def _likeliest(logits: Floats) -> list[int]:
    return list(np.argpartition(logits, -CANDIDATES)[-CANDIDATES:].tolist())


def _softmax(scores: Floats) -> Floats:
    weights: Floats = np.exp(scores - scores.max())
    return weights / np.float32(weights.sum())
