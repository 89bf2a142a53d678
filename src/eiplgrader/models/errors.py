"""The ways in which asking a model can fail."""

from eiplgrader.errors import ConfigurationError, GenerationError


class FatalModelError(GenerationError, ConfigurationError):
    """Every further call would fail too: a bad key, an unknown model, a spent quota."""


class PassingModelError(GenerationError):
    """A fault that may pass, such as an outage or a timeout."""

    def __init__(self, message: str, retry_after: float | None = None) -> None:
        super().__init__(message)
        self.retry_after = retry_after


class RateLimitedError(PassingModelError):
    """The provider wants fewer calls."""
