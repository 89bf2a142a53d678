"""The tokens in the network's cache, as a tree: what sequences share is computed once."""

from collections.abc import Iterable
from dataclasses import dataclass, field

import numpy as np

from eiplgrader.models.embedded.network import Floats, Network


@dataclass(eq=False)
class Node:
    token: int
    slot: int
    wants_logits: bool = False
    logits: Floats | None = None
    children: dict[int, "Node"] = field(default_factory=dict)


class TokenTree:
    def __init__(self, network: Network) -> None:
        self._network = network
        self.capacity = network.capacity
        self.root = Node(token=-1, slot=-1)
        self._nodes: list[Node] = []
        self._computed = 0
        # Row i marks the slots on the path to slot i. The last row, the root's, stays empty.
        self._sees = np.zeros((self.capacity + 1, self.capacity), np.bool_)

    def __len__(self) -> int:
        return len(self._nodes)

    @property
    def waiting(self) -> int:
        return len(self._nodes) - self._computed

    def add(self, parent: Node, token: int, wants_logits: bool) -> Node:
        node = Node(token, len(self._nodes), wants_logits)
        parent.children[token] = node
        self._nodes.append(node)
        self._sees[node.slot] = self._sees[parent.slot]
        self._sees[node.slot, node.slot] = True
        return node

    def compute(self) -> None:
        """Run the network once, over all the nodes added since the last time."""
        if not (new := self._nodes[self._computed :]):
            return
        wanted = [i for i, node in enumerate(new) if node.wants_logits]
        sees = self._sees[self._computed : len(self), : len(self)]
        all_logits = self._network.read([node.token for node in new], sees, wanted)
        for i, logits in zip(wanted, all_logits, strict=True):
            new[i].logits = logits.copy()
        self._computed = len(self)

    def prune(self, tips: Iterable[Node], at_least: int = 1) -> None:
        """Drop all but the paths to `tips`, provided that this frees `at_least` slots."""
        alive = np.logical_or.reduce(self._sees[[tip.slot for tip in tips], : len(self)])
        kept = np.flatnonzero(alive)
        if len(self) - len(kept) < at_least:
            return
        self._network.keep(kept)
        self._sees[: len(kept), : len(kept)] = self._sees[kept][:, kept]
        self._sees[: len(kept), len(kept) :] = False
        self._nodes = [self._nodes[slot] for slot in kept]
        for node in (self.root, *self._nodes):
            node.children = {
                key: child for key, child in node.children.items() if alive[child.slot]
            }
        for slot, node in enumerate(self._nodes):
            node.slot = slot
        self._computed = len(kept)
