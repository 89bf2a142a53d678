"""The converted model in ONNX Runtime, with its attention cache."""

import json
import mmap
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import onnxruntime  # type: ignore[import-untyped]
from numpy.typing import NDArray

from eiplgrader import cache
from eiplgrader.models.embedded.checkpoint import Checkpoint

Floats = NDArray[np.float32]
GRAPH_VERSION = 1


class Network:
    """Each token that it reads fills the next of `capacity` slots in its cache."""

    def __init__(self, checkpoint: Checkpoint, capacity: int, threads: int) -> None:
        def convert(folder: Any) -> None:
            from eiplgrader.models.embedded import conversion

            conversion.convert(checkpoint, folder)

        folder = cache.product("model", [GRAPH_VERSION, checkpoint.stamp()], convert)
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = threads
        options.log_severity_level = 3
        # A spinning thread would take its core from the sandboxes.
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        self._session = onnxruntime.InferenceSession(
            folder / "model.onnx", options, providers=["CPUExecutionProvider"]
        )
        self._embeddings = np.load(folder / "embeddings.npy", mmap_mode="r")
        shape = json.loads((folder / "shape.json").read_text())
        self.capacity = capacity
        self._frequencies = _frequencies(shape["head_size"], checkpoint.rotary_settings())
        self._binding = self._session.io_binding()
        self._caches: list[Floats] = []
        for layer in range(shape["layers"]):
            for name in (f"keys.{layer}", f"values.{layer}"):
                self._caches.append(_untouched((1, shape["heads"], capacity, shape["head_size"])))
                shared = onnxruntime.OrtValue.ortvalue_from_numpy(self._caches[-1])
                self._binding.bind_ortvalue_input(f"past.{name}", shared)
                self._binding.bind_ortvalue_output(name, shared)

    def read(self, tokens: Sequence[int], sees: NDArray[np.bool_], wanted: list[int]) -> Floats:
        """The logits that follow the `wanted` tokens.

        `sees` has a row for each token and a column for each slot up to the last token's: true
        for the token's own slot and those of the tokens that come before it in its sequence.
        """
        angles = np.outer(sees.sum(axis=1) - 1, self._frequencies)[None]
        logits = np.empty((1, len(wanted) or 1, len(self._embeddings)), np.float32)
        inputs = {
            "embedded": self._embeddings[list(tokens)].astype(np.float32)[None],
            "cos": np.cos(angles, dtype=np.float32),
            "sin": np.sin(angles, dtype=np.float32),
            "mask": np.where(sees, np.float32(0), np.float32(-1e30))[None, None],
            "wanted": np.array(wanted or [0], np.int32),
            "last_slot": np.array([sees.shape[1] - 1], np.int32),
            "slots": np.array([sees.shape[1]], np.int32),
        }
        for name, value in inputs.items():
            self._binding.bind_cpu_input(name, value)
        output = onnxruntime.OrtValue.ortvalue_from_numpy(logits)
        self._binding.bind_ortvalue_output("logits", output)
        self._session.run_with_iobinding(self._binding)
        return logits[0, : len(wanted)]

    def keep(self, slots: NDArray[np.intp]) -> None:
        """Move these slots, given in order, to the front of the cache."""
        in_place = int((slots == np.arange(len(slots))).sum())
        for held in self._caches:
            held[:, :, in_place : len(slots)] = held[:, :, slots[in_place:]]


def _untouched(shape: tuple[int, ...]) -> Floats:
    """Zeros that take memory only where written; NumPy's own would come in huge pages."""
    return np.frombuffer(mmap.mmap(-1, 4 * int(np.prod(shape))), np.float32).reshape(shape)


def _frequencies(head_size: int, rotary: Mapping[str, Any]) -> Any:
    plain = float(rotary["rope_theta"]) ** (-np.arange(0, head_size, 2) / head_size)
    if rotary["rope_type"] != "llama3":
        return plain
    turns = rotary["original_max_position_embeddings"] * plain / (2 * np.pi)
    low, high = rotary["low_freq_factor"], rotary["high_freq_factor"]
    kept = np.clip((turns - low) / (high - low), 0, 1)
    return plain * (kept + (1 - kept) / rotary["factor"])
