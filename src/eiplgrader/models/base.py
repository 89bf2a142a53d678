"""`ModelRequest`: the interface to a model, with the retries that every provider shares."""

import logging
import random
import threading
from abc import ABC, abstractmethod
from typing import ClassVar, Self
from urllib.parse import urlsplit

from tenacity import RetryCallState, Retrying, retry_if_exception_type

from eiplgrader.errors import GenerationError, InvalidValueError
from eiplgrader.models.errors import PassingModelError, RateLimitedError
from eiplgrader.models.messages import Prompt, Reply
from eiplgrader.models.throttle import Throttle

logger = logging.getLogger(__name__)

# After this many calls in a row have run out of retries, each gets one try until one succeeds.
OUTAGE_CALLS = 3


class ModelRequest(ABC):
    """One model of one provider, safe to call from threads. A provider implements `send`.

    Making one costs nothing: a provider connects or loads at its first call.
    """

    provider: ClassVar[str] = ""
    default_model: ClassVar[str | None] = None

    weak: bool = False
    """Whether the model's verdicts need more evidence than usual before they are final."""
    concurrency: int = 16
    """How many calls it can usefully take at once, unless the user says otherwise."""
    max_tokens: int = 8192
    """The longest reply, hidden reasoning included."""

    attempts: int = 9
    first_wait: float = 0.1
    rate_limit_patience: float = 300
    """Seconds for which one call waits out 429s."""
    fault_patience: float = 600
    """Seconds after which any other fault ends a call, so that a hung server is not asked on."""

    def __init__(
        self, model: str | None = None, *, api_key: str | None = None, base_url: str | None = None
    ) -> None:
        self.provider_name = self.provider or type(self).__name__
        self.model = model or self.default_model or ""
        if not self.model:
            raise InvalidValueError(f"Name a model, as in '{self.provider_name}/NAME'.")
        self.api_key, self.base_url = api_key, base_url
        self.throttle = Throttle()
        self._closed = threading.Event()
        self._calls_given_up = 0

    @abstractmethod
    def send(self, prompt: Prompt) -> Reply:
        """Make one attempt. Raise `PassingModelError` to have it retried."""

    @property
    def name(self) -> str:
        """PROVIDER/NAME, as the user would type it."""
        return f"{self.provider_name}/{self.model}"

    @property
    def endpoint(self) -> str:
        """The base URL without any password or query, so fit to show and to store."""
        parts = urlsplit(self.base_url or "")
        plain = parts._replace(netloc=parts.netloc.rpartition("@")[2], query="", fragment="")
        return plain.geturl().rstrip("/")

    @property
    def identity(self) -> str:
        """What cache keys hold of this model. It has no secret in it."""
        return f"{self.name} at {self.endpoint}" if self.endpoint else self.name

    def prepare(self) -> None:  # noqa: B027
        """Do the slow set-up now, such as a download, so that it need not wait for a call."""

    def ask(self, prompt: Prompt) -> Reply:
        """One independent sample, with retries.

        Raises `FatalModelError` when the whole run must stop, and another `GenerationError`
        when only this call is lost.
        """
        retrying = Retrying(
            retry=retry_if_exception_type(PassingModelError),
            wait=self._wait,
            stop=self._out_of_retries,
            sleep=self._sleep,
            reraise=True,
        )
        try:
            reply = retrying(self._attempt, prompt)
        except PassingModelError:
            self._calls_given_up += 1
            raise
        self._calls_given_up = 0
        return reply

    def close(self) -> None:
        """Make waiting and later calls fail at once, and free what the provider holds."""
        self._closed.set()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self.identity}>"

    def _attempt(self, prompt: Prompt) -> Reply:
        with self.throttle.slot():
            if self._closed.is_set():
                raise GenerationError(f"The call to {self.name} was cancelled.")
            return self.send(prompt)

    def _sleep(self, seconds: float) -> None:
        logger.debug("Asking %s again in %.1f s", self.name, seconds)
        self._closed.wait(seconds)

    def _wait(self, state: RetryCallState) -> float:
        backoff = min(self.first_wait * 2.0 ** min(state.attempt_number - 1, 16), 20)
        return max(_fault(state).retry_after or 0, backoff * random.uniform(0.5, 1))

    def _out_of_retries(self, state: RetryCallState) -> bool:
        waited = state.idle_for + state.upcoming_sleep
        if self._calls_given_up >= OUTAGE_CALLS or waited > self.rate_limit_patience:
            return True
        if isinstance(_fault(state), RateLimitedError):
            return False
        spent = state.seconds_since_start or 0
        return state.attempt_number >= self.attempts or spent > self.fault_patience


def _fault(state: RetryCallState) -> PassingModelError:
    error = state.outcome and state.outcome.exception()
    assert isinstance(error, PassingModelError)
    return error
