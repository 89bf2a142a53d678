"""Puts the routes together, and runs them on a socket.

Routes read a few rows on the event loop, as a change of thread costs more than such a read. Writes,
which wait for the disk, and reads of the whole class go to threads.
"""

import socket
from importlib.metadata import version

import uvicorn
from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException

from eiplgrader.store.database import StoreError
from eiplgrader.store.records import storable
from eiplgrader.web import api, sessions, staff, student
from eiplgrader.web.gate import Gate
from eiplgrader.web.pages import ASSETS, refused
from eiplgrader.web.refusal import Refusal, not_stored
from eiplgrader.web.site import Site


def create_app(site: Site) -> FastAPI:
    # FastAPI's own pages load scripts from elsewhere, and its redirects guess the scheme.
    app = FastAPI(
        title="eiplgrader",
        version=version("eiplgrader"),
        docs_url=None,
        redoc_url=None,
        redirect_slashes=False,
    )
    app.state.site = site
    for routes in (student, api, sessions, staff):
        app.include_router(routes.router)
    app.add_api_route("/static/{name}", _asset, include_in_schema=False)
    for kind in (Refusal, HTTPException, RequestValidationError, StoreError):
        app.add_exception_handler(kind, _explain)
    app.add_middleware(Gate, address=site.address)
    return app


class Server(uvicorn.Server):
    """Grades what was left unfinished, and serves until it is told to stop."""

    def __init__(self, site: Site) -> None:
        config = uvicorn.Config(
            create_app(site),
            log_config=None,
            access_log=False,
            server_header=False,
            proxy_headers=False,
            http="h11",  # httptools, if it is installed, would take headers of any size
            lifespan="off",
            ws="none",
            timeout_graceful_shutdown=5,
        )
        super().__init__(config)
        self._dispatcher = site.dispatcher

    async def startup(self, sockets: list[socket.socket] | None = None) -> None:
        self._dispatcher.start()
        await super().startup(sockets)

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        self._dispatcher.stop()
        await super().shutdown(sockets)


async def _asset(name: str) -> Response:
    if name not in ASSETS:
        raise HTTPException(404)
    media_type, content = ASSETS[name]
    return Response(content, headers={"Cache-Control": "max-age=86400"}, media_type=media_type)


async def _explain(request: Request, error: Exception) -> Response:
    """No reply repeats a value or an address from the request, which may hold a token."""
    if isinstance(error, Refusal):
        refusal = error
    elif isinstance(error, RequestValidationError):
        faults = (f"{'.'.join(map(str, e['loc']))}: {e['msg']}." for e in error.errors()[:5])
        refusal = Refusal(422, storable(" ".join(faults)))
    elif isinstance(error, HTTPException):
        missing = error.status_code == 404
        refusal = Refusal(error.status_code, "There is no such page." if missing else error.detail)
        refusal.headers |= error.headers or {}
    else:
        refusal = not_stored(error)
    return refused(request, refusal)
