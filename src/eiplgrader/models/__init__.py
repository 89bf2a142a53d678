"""Language models behind one interface, `ModelRequest`, and the providers that offer them."""

from typing import Any

from eiplgrader.errors import InvalidValueError
from eiplgrader.models.base import ModelRequest
from eiplgrader.models.errors import FatalModelError, PassingModelError, RateLimitedError
from eiplgrader.models.messages import Prompt, Reply, Stop
from eiplgrader.models.settings import read_setting
from eiplgrader.plugins import Plugins

__all__ = [
    "FatalModelError",
    "ModelRequest",
    "PassingModelError",
    "Prompt",
    "RateLimitedError",
    "Reply",
    "Stop",
    "find_provider",
    "open_model",
    "providers",
]


def _check_provider(candidate: Any) -> type[ModelRequest]:
    if not (isinstance(candidate, type) and issubclass(candidate, ModelRequest)):
        raise InvalidValueError(f"{candidate!r} is not a subclass of ModelRequest")
    return candidate


providers: Plugins[type[ModelRequest]] = Plugins("eiplgrader.providers", _check_provider)


def find_provider(name: str) -> type[ModelRequest]:
    provider = providers.get(str(name))
    if provider is None:
        raise InvalidValueError(
            f"Unknown model provider '{name}'. Name a model as PROVIDER/NAME, where PROVIDER is "
            f"one of: {', '.join(providers.names())}."
        )
    return provider


def open_model(
    name: str | None = None, base_url: str | None = None, *, api_key: str | None = None
) -> ModelRequest:
    """Open "PROVIDER/NAME", else the model in EIPLGRADER_MODEL, else the embedded one."""
    provider, _, model = (name or read_setting("EIPLGRADER_MODEL") or "local").partition("/")
    opened = find_provider(provider.strip())(model.strip(), api_key=api_key, base_url=base_url)
    # Its name must open it again, even if its class inherits another provider's.
    opened.provider_name = provider.strip().lower()
    return opened
