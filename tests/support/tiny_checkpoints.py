"""Checkpoints of each supported family, with a few seeded random weights."""

import json

import numpy as np
from safetensors.numpy import save_file

WIDTH, INNER, VOCABULARY = 64, 128, 48
LLAMA3_ROTARY = {
    "rope_type": "llama3",
    "factor": 8.0,
    "low_freq_factor": 1.0,
    "high_freq_factor": 4.0,
    "original_max_position_embeddings": 32,
}
FAMILIES = {
    "llama": {"rope_scaling": LLAMA3_ROTARY, "tie_word_embeddings": True},
    "mistral": {},
    "qwen2": {},
    "qwen3": {"head_dim": 32},
}


def write_checkpoint(folder, family):
    config = {
        "model_type": family,
        "hidden_size": WIDTH,
        "intermediate_size": INNER,
        "vocab_size": VOCABULARY,
        "num_hidden_layers": 2,
        "num_attention_heads": 4,
        "num_key_value_heads": 2,
        "rms_norm_eps": 1e-5,
        "rope_theta": 500.0,
        "tie_word_embeddings": False,
        **FAMILIES[family],
    }
    head = config.get("head_dim", 16)
    shapes = {"model.embed_tokens.weight": (VOCABULARY, WIDTH), "model.norm.weight": (WIDTH,)}
    if not config["tie_word_embeddings"]:
        shapes["lm_head.weight"] = (VOCABULARY, WIDTH)
    layer = {
        "input_layernorm.weight": (WIDTH,),
        "post_attention_layernorm.weight": (WIDTH,),
        "self_attn.o_proj.weight": (WIDTH, 4 * head),
        "mlp.gate_proj.weight": (INNER, WIDTH),
        "mlp.up_proj.weight": (INNER, WIDTH),
        "mlp.down_proj.weight": (WIDTH, INNER),
    }
    for name, heads in {"q": 4, "k": 2, "v": 2}.items():
        layer[f"self_attn.{name}_proj.weight"] = (heads * head, WIDTH)
        if family == "qwen2":
            layer[f"self_attn.{name}_proj.bias"] = (heads * head,)
        if family == "qwen3" and name != "v":
            layer[f"self_attn.{name}_norm.weight"] = (head,)
    shapes |= {f"model.layers.{i}.{name}": shape for i in range(2) for name, shape in layer.items()}
    random = np.random.RandomState(0)  # unlike the newer generators, frozen between versions
    weights = {
        name: (random.normal(0, 0.12, shape) + ("norm" in name)).astype(np.float32)
        for name, shape in shapes.items()
    }
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "config.json").write_text(json.dumps(config))
    save_file(weights, folder / "model.safetensors", {"format": "pt"})
    return folder
