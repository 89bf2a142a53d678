"""Decoding the calls of many threads together: a pass costs little more for several tokens."""

import threading
from collections.abc import Generator
from dataclasses import dataclass
from typing import Any, TypeVar, cast

from eiplgrader.errors import GenerationError
from eiplgrader.models.embedded.network import Floats, Network
from eiplgrader.models.embedded.tree import Node, TokenTree

T = TypeVar("T")
Writer = Generator[list[int], Floats, T]
"""Yields all the tokens so far, is sent the logits that follow them, and returns a result."""

TOKENS_A_PASS = 128
STEMS_KEPT = 2
# Attention pays for every slot, used or not, and pruning pays for every slot that it moves.
PRUNE_AT = 96


@dataclass(eq=False)
class _Call:
    writer: Writer[Any]
    tokens: list[int]
    stem: tuple[int, ...]
    tip: Node
    fed: int = 0
    done: bool = False
    result: Any = None

    def advance(self, logits: Floats) -> None:
        try:
            tokens = self.writer.send(logits)
        except StopIteration as finished:
            self.result, self.done = finished.value, True
            return
        if tokens[: self.fed] != self.tokens:
            self.fed = 0  # new text has changed how the old is split into tokens
        self.tokens = tokens


class Batcher:
    """It has no thread of its own: the waiting callers take turns to run a pass for all."""

    def __init__(self, network: Network) -> None:
        self._network = network
        self._tree = TokenTree(network)
        self._calls: list[_Call] = []
        self._stems: dict[tuple[int, ...], Node] = {}
        self._turn = threading.Condition()
        self._busy = False

    def run(self, writer: Writer[T], stem_length: int, cancelled: threading.Event) -> T:
        """The first `stem_length` tokens are kept for later calls, which will start with them."""
        try:
            tokens = next(writer)
        except StopIteration as finished:  # there was nothing to choose
            return cast(T, finished.value)
        call = _Call(writer, tokens, tuple(tokens[:stem_length]), self._tree.root)
        with self._turn:
            self._calls.append(call)
        try:
            while not call.done:
                if cancelled.is_set():
                    raise GenerationError("The call to the embedded model was cancelled.")
                self._take_turn(call)
            return cast(T, call.result)
        finally:
            with self._turn:
                self._calls.remove(call)

    def _take_turn(self, own: _Call) -> None:
        with self._turn:
            self._turn.wait_for(lambda: own.done or not self._busy)
            if own.done:
                return
            self._busy = True
            calls = [call for call in self._calls if not call.done]
        try:
            self._run_pass(calls)
        except BaseException:
            # The cache may be half written, so the other calls feed their tokens afresh.
            self._tree, self._stems = TokenTree(self._network), {}
            for call in calls:
                call.fed = 0
            raise
        finally:
            with self._turn:
                self._busy = False
                self._turn.notify_all()

    def _run_pass(self, calls: list[_Call]) -> None:
        self._make_room(calls)
        for call in calls:
            # A newcomer waits until those at work have room to finish.
            if call.fed or call is calls[0] or len(self._tree) < self._tree.capacity // 2:
                self._feed(call)
        self._tree.compute()
        for call in calls:
            if call.fed == len(call.tokens) and call.tip.logits is not None:
                call.advance(call.tip.logits)

    def _feed(self, call: _Call) -> None:
        tree = self._tree
        if not call.fed:
            call.tip = tree.root
        while call.fed < len(call.tokens):
            token, is_last = call.tokens[call.fed], call.fed == len(call.tokens) - 1
            node = call.tip.children.get(token)
            if node is None or (is_last and not node.wants_logits):
                if tree.waiting >= TOKENS_A_PASS or len(tree) == tree.capacity:
                    return
                node = tree.add(call.tip, token, wants_logits=is_last)
            call.tip, call.fed = node, call.fed + 1
            if call.fed == len(call.stem):
                self._stems.pop(call.stem, None)
                self._stems[call.stem] = call.tip
                self._stems = dict(list(self._stems.items())[-STEMS_KEPT:])

    def _make_room(self, calls: list[_Call]) -> None:
        tree, started = self._tree, [call for call in calls if call.fed]
        crowded = len(tree) == tree.capacity
        tips = [*(call.tip for call in started), *self._stems.values()]
        tree.prune(tips, 1 if crowded else PRUNE_AT)
        if len(tree) == tree.capacity:
            # The oldest call goes on alone, and the others feed their tokens afresh after it.
            self._stems = {}
            for call in calls[1:]:
                call.fed = 0
            tree.prune(call.tip for call in started if call.fed)
