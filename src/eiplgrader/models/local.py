"""The embedded model, which needs no key and no server."""

import logging
import os
import threading
from pathlib import Path
from typing import TYPE_CHECKING

from eiplgrader.cache.keys import digest
from eiplgrader.errors import EiplGraderError, InvalidValueError
from eiplgrader.models.base import ModelRequest
from eiplgrader.models.embedded.checkpoint import Checkpoint, find_checkpoint
from eiplgrader.models.errors import FatalModelError
from eiplgrader.models.messages import Prompt, Reply
from eiplgrader.models.settings import read_setting

if TYPE_CHECKING:
    from eiplgrader.models.embedded.engine import Engine

logger = logging.getLogger(__name__)

MOST_THREADS = 8


class LocalRequest(ModelRequest):
    """`model` is a name on the Hugging Face Hub, or a folder."""

    provider = "local"
    default_model = "HuggingFaceTB/SmolLM2-1.7B-Instruct"
    weak = True
    concurrency = 24
    max_tokens = 512

    def __init__(
        self, model: str | None = None, *, api_key: str | None = None, base_url: str | None = None
    ) -> None:
        if base_url:
            raise InvalidValueError(
                "The embedded model takes no base URL. Name the server's model too, "
                "as in openai/NAME or ollama/NAME."
            )
        super().__init__(model)
        folder = Path(self.model).expanduser()
        self._version = f" {digest(Checkpoint(folder).stamp())}" if folder.is_dir() else ""
        self._engine: Engine | None = None
        self._loading = threading.Lock()

    @property
    def identity(self) -> str:
        return self.name + self._version

    def prepare(self) -> None:
        self._load()

    def send(self, prompt: Prompt) -> Reply:
        return self._load().reply(prompt, self.max_tokens)

    def close(self) -> None:
        super().close()
        self._engine = None

    def _load(self) -> "Engine":
        with self._loading:
            if engine := self._engine:
                return engine
            checkpoint, threads = find_checkpoint(self.model), _threads()
            logger.info("Loading %s from %s", self.name, checkpoint.folder)
            try:
                from eiplgrader.models.embedded.engine import Engine

                self._engine = engine = Engine(checkpoint, threads, self._closed)
            except EiplGraderError:
                raise
            except Exception as error:  # three native libraries, each with errors of its own
                raise FatalModelError(f"{self.name} could not be loaded: {error!r}") from error
            return engine


def _threads() -> int:
    setting = read_setting("EIPLGRADER_MODEL_THREADS")
    if setting is None:
        affinity = getattr(os, "sched_getaffinity", None)
        return min(len(affinity(0)) if affinity else os.cpu_count() or 1, MOST_THREADS)
    if not setting.isdecimal() or int(setting) < 1:
        raise InvalidValueError(f"EIPLGRADER_MODEL_THREADS must be 1 or more, not {setting!r}.")
    return int(setting)
