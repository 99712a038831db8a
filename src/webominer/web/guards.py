"""What every request must pass: a known Host, no other site behind it, and the token if there is one."""

import hashlib
import hmac
import ipaddress
import socket
from collections.abc import Iterable
from dataclasses import dataclass
from urllib.parse import urlsplit

from starlette.datastructures import MutableHeaders
from starlette.requests import Request
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from webominer import limits
from webominer.errors import UsageError
from webominer.web import uploads
from webominer.web.rendering import refusal, render

SHORTEST_TOKEN = 12
FORM_BYTES = limits.MB
MOST_BYTES = {"/upload": uploads.MOST_BYTES, "/inspector/upload": limits.PAGE_BYTES}
_FORM_OVERHEAD = limits.MB // 4
SIGN_IN = "/sign-in"
COOKIE = "webominer"

HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; font-src 'self'; img-src 'self' http: https:; "
        "connect-src 'self'; frame-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    ),
    "Cross-Origin-Resource-Policy": "same-origin",
    # Under no-referrer, browsers would send "Origin: null" with our own forms.
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-cache, private",
}
SANDBOX = {
    "Content-Security-Policy": (
        "sandbox; default-src 'none'; style-src 'unsafe-inline'; img-src data:; form-action 'none'; "
        "base-uri 'none'; frame-ancestors 'self'"
    )
}
"""For a response that holds a shop's own markup: it runs nothing and fetches nothing, even in a tab of its own."""


@dataclass(frozen=True)
class Access:
    """Who may ask."""

    names: frozenset[str]
    token: str | None
    is_public: bool

    @classmethod
    def of(cls, host: str, allowed_hosts: Iterable[str], token: str | None) -> "Access":
        names = {_hostname(name) or name for name in (host, *allowed_hosts)}
        public = sorted(name for name in names if not is_loopback(name))
        if token is not None and not token.strip():
            raise UsageError("the token is empty, as from a variable that is not set: give it a value, or pass none")
        if public and not token:
            raise UsageError(
                f"other machines can reach {public[0] or 'every address'}, so it needs a token: "
                "set WEBOMINER_TOKEN or pass --token"
            )
        if token and len(token) < SHORTEST_TOKEN:
            raise UsageError(f"the token is easy to guess: use {SHORTEST_TOKEN} characters or more")
        if not is_loopback(host):
            names.add(socket.gethostname().lower())
        return cls(frozenset(names), token, not is_loopback(host))

    def knows(self, host_header: str) -> bool:
        name = _hostname(host_header)
        # DNS rebinding needs a name, so a server that listens widely may accept any plain address.
        return bool(name) and (is_loopback(name) or name in self.names or (self.is_public and _is_address(name)))

    def is_token(self, given: str) -> bool:
        return self.token is not None and _same(given, self.token)

    @property
    def session(self) -> str:
        """The cookie's value. Cookies go to every port of a host, so it is not the token itself."""
        return hmac.new((self.token or "").encode(), b"session", hashlib.sha256).hexdigest()

    def admits(self, request: Request) -> bool:
        if self.token is None:
            return True
        scheme, _, given = request.headers.get("authorization", "").partition(" ")
        is_bearer = scheme.lower() == "bearer" and self.is_token(given.strip())
        return is_bearer or _same(request.cookies.get(COOKIE, ""), self.session)


class Guards:
    def __init__(self, app: ASGIApp, access: Access) -> None:
        self.app = app
        self.access = access

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self.app(scope, receive, send)

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                for name, value in HEADERS.items():
                    headers.setdefault(name, value)
            await send(message)

        return await (self._refusal(Request(scope)) or self.app)(scope, receive, send_with_headers)

    def _refusal(self, request: Request) -> Response | None:
        path = request.scope["path"]
        if not self.access.knows(request.headers.get("host", "")):
            message = "This server does not answer to that host name. To add one, start it with --allow-host NAME."
            return Response(message, 400, media_type="text/plain")
        if path.startswith("/static/"):
            return None
        if _is_cross_site(request):
            return refusal(request, 403, "Another site made this request, so it was refused.")
        if path != SIGN_IN and not self.access.admits(request):
            if path.startswith("/api/"):
                refused = refusal(request, 401, "Send the token in the header 'Authorization: Bearer TOKEN'.")
            else:
                back = f"{path}?{request.url.query}" if request.method == "GET" else "/"
                refused = render("sign_in.html", {"back": back.rstrip("?")}, 401)
            refused.headers["WWW-Authenticate"] = "Bearer"
            return refused
        if "transfer-encoding" in request.headers:
            return refusal(request, 411, "The request must state its Content-Length.")
        most = MOST_BYTES.get(path.removeprefix("/api"), FORM_BYTES)
        if int(request.headers.get("content-length", 0)) > most + _FORM_OVERHEAD:
            return refusal(request, 413, f"At most {most // limits.MB} MB can be sent here.")
        return None


def _is_cross_site(request: Request) -> bool:
    """Browsers say who is asking, and a page cannot make them lie. Other clients send neither header."""
    site, origin = request.headers.get("sec-fetch-site"), request.headers.get("origin")
    if request.method in ("GET", "HEAD"):
        destination = request.headers.get("sec-fetch-dest")
        if destination == "image":
            # A shop chooses its pictures' addresses, and could name one of our pages.
            return bool(request.scope["path"] != "/picture")
        return site in ("cross-site", "same-site") and destination != "document"
    if site is not None:
        return site not in ("same-origin", "none")
    return origin is not None and origin.partition("://")[2].lower() != request.headers["host"].lower()


def is_loopback(name: str) -> bool:
    return name == "localhost" or (_is_address(name) and ipaddress.ip_address(name).is_loopback)


def _is_address(name: str) -> bool:
    try:
        ipaddress.ip_address(name)
    except ValueError:
        return False
    return True


def _hostname(host: str) -> str:
    if _is_address(host):
        return host
    try:
        parts = urlsplit(f"//{host}")
        _ = parts.port  # raises if it is no number
    except ValueError:
        return ""
    return parts.hostname or "" if parts.netloc == host and "@" not in host else ""


def _same(given: str, secret: str) -> bool:
    return hmac.compare_digest(given.encode(errors="replace"), secret.encode(errors="replace"))
