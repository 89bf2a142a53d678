"""Turns templates, and refusals, into replies."""

from datetime import datetime
from functools import lru_cache
from http import HTTPStatus
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from starlette.requests import Request
from starlette.responses import HTMLResponse, JSONResponse, RedirectResponse, Response

from eiplgrader.cache import digest
from eiplgrader.formats.highlight import STYLE, code_html, phrases_html
from eiplgrader.formats.report.analysis import REASON_LABELS
from eiplgrader.web.refusal import Refusal

_HERE = Path(__file__).parent
_STATIC = _HERE / "static"
ASSETS = {
    "site.css": ("text/css", STYLE.encode() + (_STATIC / "site.css").read_bytes()),
    "site.js": ("text/javascript", (_STATIC / "site.js").read_bytes()),
    "icon.svg": ("image/svg+xml", (_STATIC / "icon.svg").read_bytes()),
}

_templates = Environment(
    loader=FileSystemLoader(_HERE / "templates"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
_templates.globals |= {
    "code_html": lru_cache(1024)(code_html),
    "phrases_html": phrases_html,
    "reasons": REASON_LABELS,
    "edition": digest(*(content for _, content in ASSETS.values()))[:10],
    "session": None,
}
_templates.filters |= {
    "number": lambda value: f"{value:g}",
    "plural": lambda count, noun: f"{count:,g} {noun}{'s' * (count != 1)}",
    "moment": lambda time: f"{datetime.fromisoformat(time):%d %b, %H:%M} UTC",
}


def page(template: str, problem: Refusal | None = None, /, **values: object) -> Response:
    html = _templates.get_template(template).render(problem=problem, **values)
    return HTMLResponse(html, *((problem.status, problem.headers) if problem else ()))


def go_to(path: str) -> Response:
    return RedirectResponse(path, HTTPStatus.SEE_OTHER)


def refused(request: Request, refusal: Refusal) -> Response:
    if request.scope["path"].startswith("/api/"):
        return JSONResponse({"detail": refusal.message}, refusal.status, refusal.headers)
    if refusal.status == HTTPStatus.UNAUTHORIZED:
        return page("enter.html", refusal)
    return page("refused.html", refusal)
