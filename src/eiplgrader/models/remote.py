"""What providers behind an HTTP API share: keys, clients, faults and refused options."""

import logging
import re
import threading
import time
from abc import abstractmethod
from collections.abc import Mapping
from dataclasses import replace
from email.utils import parsedate_to_datetime
from types import ModuleType
from typing import Any, ClassVar
from urllib.parse import urlsplit

from eiplgrader.errors import GenerationError, InvalidValueError
from eiplgrader.models.base import ModelRequest
from eiplgrader.models.errors import FatalModelError, PassingModelError, RateLimitedError
from eiplgrader.models.messages import Prompt, Reply, Stop
from eiplgrader.models.settings import read_setting

logger = logging.getLogger(__name__)

CONNECT_SECONDS = 10

# Providers give these faults several statuses (400, 403, 429), so their words decide.
SPENT_QUOTA = re.compile(
    r"insufficient_quota|credit.balance|billing_\w+|usage limits|(spend|usage)_limit", re.I
)
BAD_KEY = re.compile(r"invalid_api_key|api.key.(not valid|invalid)|valid api key", re.I)
UNKNOWN_MODEL = re.compile(r"model_not_found|invalid model|not a valid model", re.I)
FILTERED = re.compile(r"content_filter|content_policy|invalid_prompt|moderation", re.I)

THREADS_A_CLIENT = 32


class HttpFault(Exception):
    """An error status, as any SDK reports it, or as the body of a reply does."""

    def __init__(self, status: int, body: str, headers: Mapping[str, str] | None = None) -> None:
        super().__init__(status)
        self.status, self.body, self.headers = status, body, headers or {}


class RemoteRequest(ModelRequest):
    key_variable: ClassVar[str]
    url_variable: ClassVar[str]
    needs_key: ClassVar[bool] = True
    """Whether the provider's own service needs a key. Another endpoint may need none."""
    optional_fields: ClassVar[Mapping[str, str]] = {}
    """Fields to leave out once a server has refused them, each with a pattern for the refusal."""
    timeout: float = 300

    def __init__(
        self, model: str | None = None, *, api_key: str | None = None, base_url: str | None = None
    ) -> None:
        api_key = (api_key or "").strip() or read_setting(self.key_variable)
        super().__init__(model, api_key=api_key, base_url=self.find_url(base_url))
        if self.needs_key and not (self.api_key or self.base_url):
            raise FatalModelError(
                f"{self.name} needs a key. Set {self.key_variable} in the environment or in .env."
            )
        if self.api_key and not (self.api_key.isascii() and self.api_key.isprintable()):
            raise FatalModelError(f"{self.key_variable} holds characters that no key has.")
        self._refused_fields: set[str] = set()
        self._clients: dict[int, Any] = {}
        self._threads: dict[int, int] = {}
        self._connecting = threading.Lock()

    @abstractmethod
    def connect(self) -> Any:
        """Import the SDK and make its client, with the SDK's own retries off."""

    @abstractmethod
    def build_body(self, prompt: Prompt) -> dict[str, Any]: ...

    @abstractmethod
    def post(self, client: Any, body: dict[str, Any]) -> Any:
        """The decoded reply. Raises `HttpFault`, or `ConnectionError` when nothing came back."""

    @abstractmethod
    def read_body(self, body: Any) -> Reply: ...

    def find_url(self, base_url: str | None) -> str | None:
        url = base_url or read_setting(self.url_variable)
        if url and not _is_http_url(url):
            raise InvalidValueError(
                "The base URL must look like http://HOST:PORT/PATH, with no query."
            )
        return url

    def _client(self) -> Any:
        """An SDK's client looks at all its connections at each call, so few threads share one."""
        with self._connecting:
            number = self._threads.setdefault(threading.get_ident(), len(self._threads))
            if (group := number // THREADS_A_CLIENT) not in self._clients:
                self._clients[group] = self.connect()
            return self._clients[group]

    def send(self, prompt: Prompt) -> Reply:
        client = self._client()
        body = {
            field: value
            for field, value in self.build_body(prompt).items()
            if value is not None and field not in self._refused_fields
        }
        try:
            reply = self.read_body(self.post(client, body))
            # JSON can carry half a character, which no file or database would take.
            return replace(reply, text=reply.text.encode(errors="replace").decode())
        except HttpFault as caught:
            fault = caught
        except ConnectionError as error:
            message = f"No answer from {self.identity}: {self._quote(str(error))}"
            raise PassingModelError(message) from None
        except (AttributeError, LookupError, TypeError, ValueError):
            raise PassingModelError(
                f"{self.identity} sent something that is not a chat reply. Check the base URL."
            ) from None
        if fault.status in (400, 403, 422) and FILTERED.search(fault.body):
            return Reply("", Stop.REFUSED)
        if fault.status in (400, 422) and (field := self._refused_field(fault, body)):
            logger.info("%s refused '%s', which is left out from now on", self.identity, field)
            self._refused_fields.add(field)
            return self.send(prompt)
        # Raised out here so that no traceback carries the SDK's error, which may quote the key.
        raise self._explain(fault)

    def close(self) -> None:
        super().close()
        for client in list(self._clients.values()):
            client.close()

    def _refused_field(self, fault: HttpFault, body: Mapping[str, Any]) -> str | None:
        for field, refusal in self.optional_fields.items():
            if field in body and re.search(refusal, fault.body, re.I):
                return field
        return None

    def _explain(self, fault: HttpFault) -> GenerationError:
        status, body = fault.status, fault.body
        said = f"(HTTP {status}: {self._quote(body)})"
        if status == 401 or (status < 500 and BAD_KEY.search(body)):
            return FatalModelError(
                f"{self.identity} did not accept the key. Check {self.key_variable}."
            )
        wait = _retry_after(fault.headers)
        # A gateway's 402 with a time to wait is about the calls in flight, not the account.
        if (status == 402 and wait is None) or (status < 500 and SPENT_QUOTA.search(body)):
            return FatalModelError(f"The quota or credit for {self.identity} is spent {said}.")
        if status in (404, 405) or (status < 500 and UNKNOWN_MODEL.search(body)):
            return FatalModelError(
                f"The model {self.identity} was not found. Check its name and the base URL {said}."
            )
        if status == 403:
            return FatalModelError(f"This key may not use {self.identity} {said}.")
        message = f"{self.identity} gave no reply {said}."
        if status in (402, 429, 529):
            return RateLimitedError(message, wait)
        if status in (408, 409) or status >= 500:
            return PassingModelError(message, wait)
        return GenerationError(message)

    def _quote(self, text: str) -> str:
        """A server's words, fit for a terminal and a log."""
        if self.api_key:
            text = text.replace(self.api_key, "[key]")
        return " ".join("".join(c if c.isprintable() else " " for c in text[:400]).split())


def post_json(sdk: ModuleType, client: Any, path: str, body: dict[str, Any]) -> Any:
    """`post` for OpenAI's and Anthropic's SDKs, whose clients and errors are alike."""
    try:
        # Their typed methods check and rebuild every message, which costs CPU on each call.
        return client.post(path, body=body, cast_to=object)
    except sdk.APIStatusError as error:
        raise HttpFault(error.status_code, error.response.text, error.response.headers) from None
    except sdk.APIConnectionError as error:
        raise ConnectionError(error.__cause__ or error.message) from None


def _is_http_url(url: str) -> bool:
    try:
        parts = urlsplit(url)
        has_address = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
        # The SDKs add their path to the end of the URL, even after a query.
        return bool(has_address) and not (parts.query or parts.fragment)
    except ValueError:
        return False


def _retry_after(headers: Mapping[str, str]) -> float | None:
    """The header holds seconds or a date."""
    value = headers.get("retry-after", "")
    try:
        if re.fullmatch(r"[\d.]+", value):
            return float(value)
        return parsedate_to_datetime(value).timestamp() - time.time()
    except ValueError:
        return None
