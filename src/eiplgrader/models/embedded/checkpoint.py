"""A model's files, from a folder or from the Hugging Face Hub."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from eiplgrader.models.errors import FatalModelError

FAMILIES = ("llama", "mistral", "qwen2", "qwen3")
_TAKES = (
    "The embedded engine takes unquantised Llama, Mistral, Qwen2 and Qwen3 chat models "
    "(SmolLM2 is a Llama) in safetensors. Serve any other model with Ollama."
)
_FILES = [
    "config.json",
    "generation_config.json",
    "tokenizer.json",
    "tokenizer_config.json",
    "chat_template.jinja",
    "model*.safetensors*",
]


@dataclass(frozen=True)
class Checkpoint:
    folder: Path

    def read(self, name: str) -> dict[str, Any]:
        """A JSON file's settings; none if the file is absent."""
        path = self.folder / name
        try:
            return dict(json.loads(path.read_bytes())) if path.exists() else {}
        except (OSError, TypeError, ValueError) as error:
            raise FatalModelError(f"{path} cannot be read: {error}") from error

    def weight_files(self) -> list[Path]:
        shards = self.read("model.safetensors.index.json").get("weight_map", {}).values()
        return [self.folder / name for name in sorted(set(shards)) or ["model.safetensors"]]

    def missing_files(self) -> list[str]:
        settings = ("config.json", "tokenizer.json", "tokenizer_config.json")
        needed = [self.folder / name for name in settings] + self.weight_files()
        return [path.name for path in needed if not path.is_file()]

    def stamp(self) -> list[tuple[str, int, int]]:
        """Changes whenever the model does."""
        files = sorted(path for pattern in _FILES for path in self.folder.glob(pattern))
        return [(str(f.resolve()), f.stat().st_size, f.stat().st_mtime_ns) for f in files]

    def rotary_settings(self) -> dict[str, Any]:
        config = self.read("config.json")
        settings = config.get("rope_parameters") or config.get("rope_scaling") or {}
        defaults = {"rope_type": settings.get("type", "default"), "rope_theta": 10_000}
        return defaults | {k: v for k, v in config.items() if k == "rope_theta"} | settings

    def check_family(self, name: str) -> None:
        config, rotary = self.read("config.json"), self.rotary_settings()["rope_type"]
        if config.get("model_type") not in FAMILIES:
            raise FatalModelError(f"{name} is a '{config.get('model_type')}' model. {_TAKES}")
        if "quantization_config" in config:
            raise FatalModelError(f"{name} is already quantised. {_TAKES}")
        if rotary not in ("default", "llama3") or config.get("hidden_act", "silu") != "silu":
            raise FatalModelError(f"{name} departs from its family's usual layers. {_TAKES}")


def find_checkpoint(name: str) -> Checkpoint:
    folder = Path(name).expanduser()
    if not folder.is_dir() and name.startswith(("/", ".", "~")):
        raise FatalModelError(f"There is no model folder at {name}.")
    checkpoint = Checkpoint(folder) if folder.is_dir() else _from_hub(name)
    if missing := checkpoint.missing_files():
        raise FatalModelError(f"{name} lacks {', '.join(missing)}. {_TAKES}")
    checkpoint.check_family(name)
    return checkpoint


def _from_hub(name: str) -> Checkpoint:
    from huggingface_hub import hf_hub_download, snapshot_download, try_to_load_from_cache

    try:
        # A model that is already here is used as it is: offline, and with the same grades.
        config = try_to_load_from_cache(name, "config.json")
        if (
            isinstance(config, str)
            and not (kept := Checkpoint(Path(config).parent)).missing_files()
        ):
            return kept
        Checkpoint(Path(hf_hub_download(name, "config.json")).parent).check_family(name)
        return Checkpoint(Path(snapshot_download(name, allow_patterns=_FILES)))
    except FatalModelError:
        raise
    except Exception as error:  # the Hub's client raises its HTTP library's errors and its own
        cause = str(error).strip().partition("\n")[0]
        raise FatalModelError(
            f"{name} is not a folder, and could not be downloaded from Hugging Face: {cause}"
        ) from error
