"""A request that is turned down, in words fit for whoever sent it."""

import math

from eiplgrader.errors import EiplGraderError


class Refusal(EiplGraderError):
    def __init__(self, status: int, message: str, *, retry_after: float | None = None) -> None:
        super().__init__(message)
        self.status, self.message = status, message
        self.headers = {} if retry_after is None else {"Retry-After": str(math.ceil(retry_after))}
        if status == 401:
            self.headers["WWW-Authenticate"] = "Bearer"
