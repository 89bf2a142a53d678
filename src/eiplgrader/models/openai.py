"""OpenAI, and any endpoint that speaks its chat completions API."""

from types import MappingProxyType
from typing import Any

from eiplgrader.models.messages import Prompt, Reply, Stop
from eiplgrader.models.remote import CONNECT_SECONDS, HttpFault, RemoteRequest, post_json

STOPS = {"length": Stop.CUT_OFF, "model_length": Stop.CUT_OFF, "content_filter": Stop.REFUSED}
BROKEN_OFF = ("error", "abort", "insufficient_system_resource")


class OpenAIRequest(RemoteRequest):
    provider = "openai"
    default_model = "gpt-4o"
    key_variable = "OPENAI_API_KEY"
    url_variable = "OPENAI_BASE_URL"
    optional_fields = MappingProxyType(
        {
            "temperature": "temperature",
            "response_format": "response_format|schema",
            "max_tokens": "max_tokens|context length",
            "max_completion_tokens": "max_(completion_)?tokens|context length",
        }
    )

    def connect(self) -> Any:
        import openai

        return openai.OpenAI(
            api_key=self.api_key or "none",
            # Given None, the SDK would take even an empty variable for a URL.
            base_url=self.base_url or "https://api.openai.com/v1",
            max_retries=0,
            timeout=openai.Timeout(self.timeout, connect=CONNECT_SECONDS),
        )

    def build_body(self, prompt: Prompt) -> dict[str, Any]:
        # Some compatible servers read only the older name, and ignore the newer without a word.
        older = self.base_url and "max_tokens" not in self._refused_fields
        schema = {"name": "reply", "strict": True, "schema": prompt.schema}
        return {
            "model": self.model,
            "messages": prompt.messages(),
            "max_tokens" if older else "max_completion_tokens": self.max_tokens,
            "temperature": prompt.temperature,
            "response_format": prompt.schema and {"type": "json_schema", "json_schema": schema},
        }

    def post(self, client: Any, body: dict[str, Any]) -> Any:
        import openai

        return post_json(openai, client, "/chat/completions", body)

    def read_body(self, body: Any) -> Reply:
        # Gateways report a fault in mid-reply with status 200, and the text so far may compile.
        if error := body.get("error") or body["choices"][0].get("error"):
            code = error.get("code") if isinstance(error, dict) else None
            raise HttpFault(code if isinstance(code, int) else 502, str(error))
        choice, usage = body["choices"][0], body.get("usage") or {}
        reason = (choice.get("finish_reason") or "").partition(":")[0]
        if reason in BROKEN_OFF:
            raise ConnectionError(f"the reply ended with '{reason}'")
        message, stop = choice.get("message") or {}, STOPS.get(reason, Stop.FINISHED)
        text = message.get("content") or message.get("refusal") or ""
        if not isinstance(text, str):
            text = "".join(part["text"] for part in text if part["type"] == "text")
        return Reply(
            text,
            Stop.REFUSED if message.get("refusal") else stop,
            usage.get("prompt_tokens") or 0,
            usage.get("completion_tokens") or 0,
        )
