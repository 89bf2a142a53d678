"""Turning a checkpoint into an ONNX graph with 8-bit weights."""

import json
from pathlib import Path
from typing import Any, BinaryIO

import ml_dtypes  # noqa: F401  (teaches NumPy bfloat16, in which most checkpoints come)
import numpy as np
from numpy.typing import NDArray
from onnx import NodeProto, TensorProto, helper, numpy_helper
from safetensors import safe_open

from eiplgrader.models.embedded.checkpoint import Checkpoint

_ALIGNMENT = 65536  # of weights in their file, so that they can be mapped
_BLOCK_SIZES = (128, 64, 32, 16)
_ROWS_AT_ONCE = 256


def convert(checkpoint: Checkpoint, folder: Path) -> None:
    """Write model.onnx, its weights, the embeddings and the shape of its attention cache."""
    with (folder / "weights.bin").open("wb") as weights:
        graph = _Graph(checkpoint, weights)
        (folder / "model.onnx").write_bytes(graph.build())
    np.save(folder / "embeddings.npy", graph.tensor("model.embed_tokens.weight").astype(np.float16))
    shape = {"layers": graph.layers, "heads": graph.key_heads, "head_size": graph.head_size}
    (folder / "shape.json").write_text(json.dumps(shape))


def quantise(weight: NDArray[Any], block: int) -> tuple[NDArray[np.uint8], NDArray[np.float32]]:
    """Each block of a row becomes bytes around 128, and one scale."""
    blocks = weight.reshape(len(weight), -1, block)
    levels, scales = np.empty(blocks.shape, np.uint8), np.empty(blocks.shape[:2], np.float32)
    for start in range(0, len(weight), _ROWS_AT_ONCE):
        rows = slice(start, start + _ROWS_AT_ONCE)
        values = blocks[rows].astype(np.float32)
        scales[rows] = np.maximum(np.abs(values).max(axis=2), 1e-20) / 127
        values /= scales[rows, :, None]
        values += 128.5
        levels[rows] = values
    return levels, scales


class _Graph:
    """A decoder whose caller supplies the attention mask, so one pass can serve many sequences."""

    def __init__(self, checkpoint: Checkpoint, weights: BinaryIO) -> None:
        self._config = config = checkpoint.read("config.json")
        self.layers, self.heads = config["num_hidden_layers"], config["num_attention_heads"]
        self.key_heads = config.get("num_key_value_heads") or self.heads
        self.head_size = config.get("head_dim") or config["hidden_size"] // self.heads
        files: list[Any] = [safe_open(path, "numpy") for path in checkpoint.weight_files()]
        self._sources = {name: file for file in files for name in file.keys()}  # noqa: SIM118
        self._weights = weights
        self._nodes: list[NodeProto] = []
        self._constants: list[TensorProto] = []

    def tensor(self, name: str) -> Any:
        return self._sources[name].get_tensor(name)

    def build(self) -> bytes:
        state = "embedded"
        for layer in range(self.layers):
            state = self._node("Add", state, self._attention(state, layer))
            state = self._node("Add", state, self._feed_forward(state, layer))
        state = self._norm(self._node("Gather", state, "wanted", axis=1), "model.norm")
        head = "lm_head" if "lm_head.weight" in self._sources else "model.embed_tokens"
        self._nodes.append(helper.make_node("Identity", [self._linear(state, head)], ["logits"]))
        caches = [f"{kind}.{i}" for i in range(self.layers) for kind in ("keys", "values")]
        floats = ["embedded", "cos", "sin", "mask", *(f"past.{cache}" for cache in caches)]
        graph = helper.make_graph(
            self._nodes,
            "decoder",
            _declare(floats, TensorProto.FLOAT)
            + _declare(["wanted", "last_slot", "slots"], TensorProto.INT32),
            _declare(["logits", *caches], TensorProto.FLOAT),
            self._constants,
        )
        opsets = [helper.make_opsetid("", 23), helper.make_opsetid("com.microsoft", 1)]
        model = helper.make_model(graph, opset_imports=opsets, ir_version=10)
        return bytes(model.SerializeToString())

    def _attention(self, state: str, layer: int) -> str:
        name = f"model.layers.{layer}.self_attn"
        state = self._norm(state, f"model.layers.{layer}.input_layernorm")
        inputs = [
            self._rotated(state, f"{name}.q", self.heads),
            self._rotated(state, f"{name}.k", self.key_heads),
            self._linear(state, f"{name}.v_proj"),
            *(f"past.keys.{layer}", f"past.values.{layer}", "last_slot", "slots"),
            *("", "", "", "mask"),
        ]
        self._nodes.append(
            helper.make_node(
                "GroupQueryAttention",
                inputs,
                [name, f"keys.{layer}", f"values.{layer}"],
                domain="com.microsoft",
                num_heads=self.heads,
                kv_num_heads=self.key_heads,
            )
        )
        return self._linear(name, f"{name}.o_proj")

    def _rotated(self, state: str, name: str, heads: int) -> str:
        state = self._linear(state, f"{name}_proj")
        if f"{name}_norm.weight" in self._sources:
            by_head = self._node("Reshape", state, self._small(np.array([1, -1, self.head_size])))
            flat = self._small(np.array([1, -1, heads * self.head_size]))
            state = self._node("Reshape", self._norm(by_head, f"{name}_norm"), flat)
        return self._node("RotaryEmbedding", state, "cos", "sin", num_heads=heads)

    def _feed_forward(self, state: str, layer: int) -> str:
        name = f"model.layers.{layer}.mlp"
        state = self._norm(state, f"model.layers.{layer}.post_attention_layernorm")
        gate = self._linear(state, f"{name}.gate_proj")
        gate = self._node("Mul", gate, self._node("Sigmoid", gate))
        gated = self._node("Mul", gate, self._linear(state, f"{name}.up_proj"))
        return self._linear(gated, f"{name}.down_proj")

    def _norm(self, state: str, name: str) -> str:
        scale = self._small(self.tensor(f"{name}.weight").astype(np.float32))
        epsilon = self._config.get("rms_norm_eps", 1e-6)
        return self._node("RMSNormalization", state, scale, epsilon=epsilon)

    def _linear(self, state: str, name: str) -> str:
        weight = self.tensor(f"{name}.weight")
        outputs, inputs = weight.shape
        block = next((size for size in _BLOCK_SIZES if inputs % size == 0), _BLOCK_SIZES[-1])
        levels, scales = quantise(weight, block)
        state = self._node(
            "MatMulNBits",
            state,
            self._large(levels),
            self._large(scales),
            domain="com.microsoft",
            K=inputs,
            N=outputs,
            bits=8,
            block_size=block,
            accuracy_level=4,  # integer arithmetic
        )
        if f"{name}.bias" not in self._sources:
            return state
        return self._node("Add", state, self._small(self.tensor(f"{name}.bias").astype(np.float32)))

    def _node(self, operator: str, *inputs: str, **attributes: Any) -> str:
        output = f"node{len(self._nodes)}"
        self._nodes.append(helper.make_node(operator, inputs, [output], **attributes))
        return output

    def _small(self, array: NDArray[Any]) -> str:
        self._constants.append(numpy_helper.from_array(array, f"constant{len(self._constants)}"))
        return str(self._constants[-1].name)

    def _large(self, array: NDArray[Any]) -> str:
        offset = self._weights.seek(-self._weights.tell() % _ALIGNMENT, 1)
        self._weights.write(array.data)
        tensor = TensorProto(
            name=f"constant{len(self._constants)}",
            dims=array.shape,
            data_type=helper.np_dtype_to_tensor_dtype(array.dtype),
            data_location=TensorProto.EXTERNAL,
        )
        for key, value in {
            "location": "weights.bin",
            "offset": offset,
            "length": array.nbytes,
        }.items():
            tensor.external_data.add(key=key, value=str(value))
        self._constants.append(tensor)
        return str(tensor.name)


def _declare(names: list[str], kind: int) -> list[Any]:
    return [helper.make_tensor_value_info(name, kind, None) for name in names]
