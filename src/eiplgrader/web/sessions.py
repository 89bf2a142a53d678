"""Signing in with a link. The token is looked up at every request, so revoking is immediate."""

import hmac
from dataclasses import dataclass
from functools import partial
from typing import Annotated

from fastapi import APIRouter, Depends, Form, Request, Response

from eiplgrader.cache import digest
from eiplgrader.store.links import Holder, Role
from eiplgrader.web.pages import go_to, page
from eiplgrader.web.refusal import Refusal
from eiplgrader.web.site import CurrentSite, Site, site_of

router = APIRouter(include_in_schema=False)
HOMES = {Role.STUDENT: "/", Role.STAFF: "/staff"}
_SIGN_IN = {
    Role.STUDENT: "Open your personal link to see your questions.",
    Role.STAFF: "This page needs the staff link. If it is lost, make a new one with "
    "“eiplgrader links DIR --staff”.",
}


@dataclass(frozen=True)
class Session:
    holder: Holder
    form_token: str  # another site cannot know it, and nor can an earlier user's open tab


def find_session(request: Request, site: Site, role: Role) -> Session | None:
    token = request.cookies.get(_cookie_name(site, role), "")
    holder = site.links.holder_of(token)
    if holder is None or holder.role is not role:
        return None
    return Session(holder, hmac.new(token.encode(), b"form", "sha256").hexdigest())


async def _signed_in(role: Role, request: Request) -> Session:
    session = find_session(request, site_of(request), role)
    if session is None:
        raise Refusal(401, _SIGN_IN[role])
    if request.method == "POST":
        sent = str((await request.form()).get("form_token")).encode(errors="replace")
        if not hmac.compare_digest(sent, session.form_token.encode()):
            raise Refusal(403, "That page was opened with another link. Reload it, and try again.")
    return session


Student = Annotated[Session, Depends(partial(_signed_in, Role.STUDENT))]
Staff = Annotated[Session, Depends(partial(_signed_in, Role.STAFF))]


@router.get("/enter")
async def ask_for_link() -> Response:
    return page("enter.html")


@router.post("/enter")
def enter(site: CurrentSite, link: Annotated[str, Form()] = "") -> Response:
    token = link.rpartition("#")[2].strip(" \t\r\n<>\"'.")
    holder = site.links.holder_of(token)
    if holder is None or holder.role not in HOMES:
        raise Refusal(401, "That link is incomplete, or no longer works. Ask your instructor.")
    response = go_to(HOMES[holder.role])
    name = _cookie_name(site, holder.role)
    response.set_cookie(name, token, httponly=True, secure=site.address.secure)
    return response


@router.post("/leave")
async def leave(site: CurrentSite) -> Response:
    response = go_to("/enter")
    for role in HOMES:
        response.delete_cookie(_cookie_name(site, role), httponly=True, secure=site.address.secure)
    return response


def _cookie_name(site: Site, role: Role) -> str:
    """Cookies ignore ports, so two classes on one machine need names of their own."""
    return f"{'__Host-' * site.address.secure}{role}-{digest(site.address.origin)[:8]}"
