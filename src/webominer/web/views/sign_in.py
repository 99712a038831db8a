"""Signing in, which exchanges the token for a cookie, and signing out."""

from typing import Annotated

from fastapi import APIRouter, Form, Request
from starlette.responses import RedirectResponse, Response

from webominer.web.guards import COOKIE, SIGN_IN, Access
from webominer.web.rendering import render
from webominer.web.routing import own_address

COOKIE_SECONDS = 30 * 86400

routes = APIRouter(include_in_schema=False)


@routes.get(SIGN_IN)
def start_again() -> Response:
    return RedirectResponse("/", 303)


@routes.post(SIGN_IN)
def sign_in(request: Request, token: Annotated[str, Form()] = "", back: Annotated[str, Form()] = "/") -> Response:
    access: Access = request.app.state.access
    if not access.is_token(token):
        return render("sign_in.html", {"back": back, "is_wrong": True}, 401)
    response = RedirectResponse(own_address(back) or "/", 303)
    is_secure = request.url.scheme == "https"
    response.set_cookie(COOKIE, access.session, COOKIE_SECONDS, httponly=True, samesite="lax", secure=is_secure)
    return response


@routes.post("/sign-out")
def sign_out() -> Response:
    response = RedirectResponse("/", 303)
    response.delete_cookie(COOKIE)
    return response
