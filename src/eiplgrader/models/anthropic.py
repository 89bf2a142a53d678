"""Anthropic's Messages API."""

from types import MappingProxyType
from typing import Any

from eiplgrader.models.messages import Prompt, Reply, Stop
from eiplgrader.models.remote import CONNECT_SECONDS, RemoteRequest, post_json

STOPS = {
    "max_tokens": Stop.CUT_OFF,
    "model_context_window_exceeded": Stop.CUT_OFF,
    "pause_turn": Stop.CUT_OFF,
    "schema_enforcement_failed": Stop.CUT_OFF,
    "refusal": Stop.REFUSED,
}
INPUT_COUNTS = ("input_tokens", "cache_creation_input_tokens", "cache_read_input_tokens")


class AnthropicRequest(RemoteRequest):
    provider = "anthropic"
    default_model = "claude-sonnet-5-6"
    key_variable = "ANTHROPIC_API_KEY"
    url_variable = "ANTHROPIC_BASE_URL"
    optional_fields = MappingProxyType(
        {"temperature": "temperature", "output_config": "output.(config|format)|schema"}
    )

    def connect(self) -> Any:
        import anthropic

        # Given None, the SDK would take even an empty variable for a URL.
        url = self.base_url or "https://api.anthropic.com"
        return anthropic.Anthropic(
            api_key=self.api_key or "none",
            # The SDK adds the version, which people who copy an OpenAI-style URL have typed.
            base_url=url.rstrip("/").removesuffix("/v1"),
            max_retries=0,
            open_telemetry=False,
            timeout=anthropic.Timeout(self.timeout, connect=CONNECT_SECONDS),
        )

    def build_body(self, prompt: Prompt) -> dict[str, Any]:
        output = {"format": {"type": "json_schema", "schema": prompt.schema}}
        return {
            "model": self.model,
            "system": prompt.system or None,
            "messages": prompt.turns(),
            "max_tokens": self.max_tokens,
            "temperature": prompt.temperature,
            "output_config": prompt.schema and output,
        }

    def post(self, client: Any, body: dict[str, Any]) -> Any:
        import anthropic

        return post_json(anthropic, client, "/v1/messages", body)

    def read_body(self, body: Any) -> Reply:
        usage = body.get("usage") or {}
        return Reply(
            "".join(block["text"] for block in body["content"] if block["type"] == "text"),
            STOPS.get(body.get("stop_reason"), Stop.FINISHED),
            sum(usage.get(count) or 0 for count in INPUT_COUNTS),
            usage.get("output_tokens") or 0,
        )
