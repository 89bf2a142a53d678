"""Ollama, through its native chat API."""

from types import MappingProxyType
from typing import Any

from eiplgrader.models.messages import Prompt, Reply, Stop
from eiplgrader.models.remote import CONNECT_SECONDS, HttpFault, RemoteRequest
from eiplgrader.models.settings import read_setting

PROMPT_TOKENS = 4096


class OllamaRequest(RemoteRequest):
    provider = "ollama"
    key_variable = "OLLAMA_API_KEY"
    url_variable = "OLLAMA_HOST"
    needs_key = False
    optional_fields = MappingProxyType({"format": "format|schema"})
    concurrency = 4
    max_tokens = 4096

    def find_url(self, base_url: str | None) -> str | None:
        url = base_url or read_setting(self.url_variable)
        if url and "://" not in url:  # OLLAMA_HOST is usually HOST or HOST:PORT
            url = f"http://{url}" if ":" in url else f"http://{url}:11434"
        return url and super().find_url(url.rstrip("/").removesuffix("/v1"))

    def connect(self) -> Any:
        import httpx
        import ollama

        timeout = httpx.Timeout(self.timeout, connect=CONNECT_SECONDS)
        headers = {"authorization": f"Bearer {self.api_key}"} if self.api_key else None
        return ollama.Client(self.base_url, timeout=timeout, headers=headers)

    def build_body(self, prompt: Prompt) -> dict[str, Any]:
        messages = prompt.messages()
        # Ollama drops what does not fit its context without a word. Each change of size reloads
        # the model, so the size moves in large steps.
        likely_tokens = sum(len(message["content"].encode()) for message in messages) // 2
        context = (likely_tokens // PROMPT_TOKENS + 1) * PROMPT_TOKENS + self.max_tokens
        options: dict[str, float] = {"num_ctx": context, "num_predict": self.max_tokens}
        if prompt.temperature is not None:
            options["temperature"] = prompt.temperature
        return {
            "model": self.model,
            "messages": messages,
            "options": options,
            "format": prompt.schema,
        }

    def post(self, client: Any, body: dict[str, Any]) -> Any:
        import httpx
        import ollama

        try:
            return client.chat(**body)
        except ollama.ResponseError as error:
            raise HttpFault(error.status_code, str(error.error)) from None
        except httpx.RequestError as error:
            raise ConnectionError(error) from None

    def read_body(self, body: Any) -> Reply:
        finished = body.done and body.done_reason != "length"
        return Reply(
            body.message.content or "",
            Stop.FINISHED if finished else Stop.CUT_OFF,
            body.prompt_eval_count or 0,
            body.eval_count or 0,
        )
