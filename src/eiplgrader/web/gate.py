"""What every request passes before a route sees it, and the headers on every reply."""

import asyncio

from starlette.datastructures import MutableHeaders
from starlette.requests import ClientDisconnect, Request
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from eiplgrader.web.address import Address
from eiplgrader.web.pages import refused
from eiplgrader.web.refusal import BUSY_SECONDS, Refusal

MAX_BODY_BYTES = 128_000
MAX_REQUESTS = 4000  # at once, with those that wait for a verdict
BODY_SECONDS = 30
HEADERS = {
    "Content-Security-Policy": "default-src 'none'; style-src 'self'; script-src 'self'; "
    "connect-src 'self'; img-src 'self'; form-action 'self'; base-uri 'none'; "
    "frame-ancestors 'none'",
    "X-Frame-Options": "DENY",
    "X-Content-Type-Options": "nosniff",
    # With no-referrer, browsers would hide the Origin of our own forms too.
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-store",
}


class Gate:
    def __init__(self, app: ASGIApp, address: Address) -> None:
        self._app, self._address = app, address
        self._requests = 0

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                for name, value in HEADERS.items():
                    headers.setdefault(name, value)
            await send(message)

        async def receive_again() -> Message:
            return unread.pop() if unread else await receive()

        request = Request(scope, receive)
        self._requests += 1
        try:
            self._check(request)
            unread: list[Message] = [{"type": "http.request", "body": await _read_body(request)}]
            await self._app(scope, receive_again, send_with_headers)
        except Refusal as refusal:
            await refused(request, refusal)(scope, receive, send_with_headers)
        except ClientDisconnect:
            pass
        finally:
            self._requests -= 1

    def _check(self, request: Request) -> None:
        if self._requests > MAX_REQUESTS:
            raise Refusal(503, "The server is busy. Try again shortly.", retry_after=BUSY_SECONDS)
        host = request.headers.get("host", "")
        if not self._address.answers_to(host):
            raise Refusal(400, "The server does not answer to this name. Its --url sets the name.")
        if request.method not in ("GET", "HEAD"):
            ours = (None, self._address.origin, f"http://{host}")
            foreign = request.headers.get("sec-fetch-site") in ("cross-site", "same-site")
            if foreign or request.headers.get("origin") not in ours:
                raise Refusal(
                    403, "This was sent from another site, or not from the server's --url."
                )


async def _read_body(request: Request) -> bytes:
    body = bytearray()
    try:
        async with asyncio.timeout(BODY_SECONDS):
            async for chunk in request.stream():
                body += chunk
                if len(body) > MAX_BODY_BYTES:
                    raise Refusal(413, f"A request may hold at most {MAX_BODY_BYTES:,} bytes.")
    except TimeoutError:
        raise Refusal(408, "The request took too long to arrive.") from None
    return bytes(body)
