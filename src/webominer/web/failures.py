"""The answer to a request that failed."""

from urllib.parse import urlsplit

from fastapi import Request
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException
from starlette.responses import RedirectResponse, Response

from webominer.errors import LimitError, WebominerError
from webominer.warehouse.database import WarehouseBusyError
from webominer.web.outcomes import PARAMETER, Outcome, address_showing
from webominer.web.refused_forms import describe, refusal_of
from webominer.web.rendering import refusal
from webominer.web.routing import NotFound, own_address, site_of

_STATUSES = {NotFound: 404, LimitError: 413, WarehouseBusyError: 503}


def explain_failure(request: Request, error: Exception) -> Response:
    is_users = isinstance(error, RequestValidationError | WebominerError) and not isinstance(error, NotFound)
    if is_users and (page := _page_with_the_form(request)):
        typed = getattr(request.state, "typed", request.query_params.multi_items())
        outcome = Outcome(refusal=refusal_of(error, request.scope["path"], typed))
        return RedirectResponse(address_showing(page, outcome, site_of(request).outcomes), 303)
    if isinstance(error, RequestValidationError):
        return refusal(request, 400, "; ".join(map(describe, error.errors())))
    if isinstance(error, HTTPException):
        message = "There is no page at this address." if error.status_code == 404 else error.detail
        return refusal(request, error.status_code, message)
    if isinstance(error, WebominerError):
        return refusal(request, _STATUSES.get(type(error), 400), str(error))
    return refusal(request, 500, "This is a fault in WebOMiner. The server's terminal has the details.")


def _page_with_the_form(request: Request) -> str | None:
    """The page of ours from which a browser sent this. Not the failing page itself, or the browser would loop."""
    if request.scope["path"].startswith("/api/") or (request.method != "POST" and PARAMETER in request.query_params):
        return None
    try:
        sender = urlsplit(request.headers.get("referer", ""))
    except ValueError:
        return None
    is_itself = request.method != "POST" and (sender.path, sender.query) == (request.url.path, request.url.query)
    if sender.netloc != request.headers["host"] or is_itself:
        return None
    return own_address(f"{sender.path}?{sender.query}")
