"""A request that is turned down, in words fit for whoever sent it."""

import logging
import math

from eiplgrader.errors import EiplGraderError

logger = logging.getLogger(__name__)
BUSY_SECONDS = 10


class Refusal(EiplGraderError):
    def __init__(self, status: int, message: str, *, retry_after: float | None = None) -> None:
        super().__init__(message)
        self.status, self.message = status, message
        self.headers = {} if retry_after is None else {"Retry-After": str(math.ceil(retry_after))}
        if status == 401:
            self.headers["WWW-Authenticate"] = "Bearer"


def not_stored(error: Exception) -> Refusal:
    """The cause, which names the class's file, goes to the log alone."""
    logger.error("%s", error)
    return Refusal(503, "The server cannot use its storage just now.", retry_after=BUSY_SECONDS)
