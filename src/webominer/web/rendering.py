"""An answer as a page or as JSON."""

from collections.abc import Container, Mapping
from http import HTTPStatus
from typing import Any
from urllib.parse import urlencode

import jinja2
import orjson
from starlette.requests import Request
from starlette.responses import HTMLResponse, Response

from webominer import __version__
from webominer.output.text import as_text
from webominer.web import uploads
from webominer.web.formats import FILTERS
from webominer.web.messages import as_html
from webominer.web.outcomes import PARAMETER, Outcome
from webominer.web.refused_forms import show_refusal

_HEADINGS = {400: "That did not work", 413: "That is too much", 500: "Something broke", 503: "The warehouse is busy"}


class Address:
    """The address of the view being shown, from which templates make its neighbours'."""

    def __init__(self, request: Request, known: Container[str]) -> None:
        self.path: str = request.scope["path"]
        given = request.query_params.multi_items()
        self.pairs = [(name, value) for name, value in given if value and name in known and name != PARAMETER]

    def __str__(self) -> str:
        return _joined(self.path, self.pairs)

    def has(self, name: str, value: object) -> bool:
        return (name, str(value)) in self.pairs

    def changed(self, path: str | None = None, /, **values: object) -> str:
        """With these parameters set, or dropped where None, and back on the first page unless told otherwise."""
        kept = [pair for pair in self.pairs if pair[0] not in values and pair[0] != "page"]
        given = [(name, str(value)) for name, value in values.items() if value is not None]
        return _joined(path or self.path, kept + given)

    def toggled(self, name: str, value: object) -> str:
        pair = (name, str(value))
        kept = [other for other in self.pairs if other != pair and other[0] != "page"]
        return _joined(self.path, kept if pair in self.pairs else [*kept, pair])


def _joined(path: str, pairs: list[tuple[str, str]]) -> str:
    return f"{path}?{urlencode(pairs)}" if pairs else path


def to_json(value: object) -> bytes:
    """JSON with amounts as dot-decimal strings."""
    return orjson.dumps(value, default=as_text, option=orjson.OPT_NON_STR_KEYS | orjson.OPT_NAIVE_UTC)


class _RowsFirst(jinja2.Environment):
    def getattr(self, obj: Any, attribute: str) -> Any:
        # Rows are dicts, and a column may be called "items" or "values". Looking there first is also faster.
        if type(obj) is dict and attribute in obj:
            return obj[attribute]
        return super().getattr(obj, attribute)


TEMPLATES = _RowsFirst(
    loader=jinja2.PackageLoader("webominer.web"),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
TEMPLATES.filters.update(FILTERS, message=as_html, json=lambda value: to_json(value).decode())
TEMPLATES.filters["paired"] = lambda values: [(value, value) for value in values]
TEMPLATES.tests["prefixed"] = str.startswith
TEMPLATES.globals.update(
    version=__version__, outcome=Outcome(), can_sign_out=False, most_upload_bytes=uploads.MOST_BYTES
)


def render(template: str, answer: Mapping[str, Any], status: int = 200) -> Response:
    page = TEMPLATES.get_template(template).render(answer)
    if refused := answer.get("outcome", Outcome()).refusal:
        page = show_refusal(page, refused)
    return HTMLResponse(page.encode(errors="replace"), status)


def json_response(answer: object, status: int = 200) -> Response:
    return Response(to_json(answer), status, media_type="application/json")


def refusal(request: Request, status: int, message: str) -> Response:
    if request.scope["path"].startswith("/api/"):
        return json_response({"error": message}, status)
    heading = _HEADINGS.get(status) or HTTPStatus(status).phrase.capitalize()
    return render("error.html", {"heading": heading, "message": message}, status)
