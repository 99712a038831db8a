"""Each view and each action is one function, served twice: to a browser, and as JSON under /api."""

import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from difflib import get_close_matches
from functools import partial
from typing import Annotated, Any, TypeVar, get_origin, get_type_hints
from urllib.parse import quote

from fastapi import APIRouter, Query, Request
from fastapi.exceptions import RequestValidationError
from pydantic import BaseModel, ConfigDict, Field, ValidationError, model_validator
from starlette.concurrency import run_in_threadpool
from starlette.responses import FileResponse, RedirectResponse, Response

from webominer.errors import UsageError, WebominerError
from webominer.web.downloads import Download, file_response
from webominer.web.outcomes import PARAMETER, Outcome, address_showing
from webominer.web.rendering import Address, json_response, render
from webominer.web.shapes import Failure, Shape, cut_to
from webominer.web.site import Site, StillWorking

Answer = dict[str, Any]
Handler = TypeVar("Handler", bound=Callable[..., Answer])
Writer = TypeVar("Writer", bound=Callable[..., Download])
Id = Annotated[int, Field(ge=1, lt=2**31)]
PageNumber = Annotated[int, Field(ge=1, le=1_000_000, description="Counted from 1.")]

_UNSTORABLE = re.compile("[\x00\ud800-\udfff]")


class NotFound(WebominerError):
    pass


class Input(BaseModel):
    """The parameters of a view or an action."""

    model_config = ConfigDict(coerce_numbers_to_str=True)

    @model_validator(mode="before")
    @classmethod
    def _without_blanks(cls, given: Any) -> Any:
        # A form sends its empty fields too.
        if not isinstance(given, dict):
            return given
        if any(_UNSTORABLE.search(text) for value in given.values() for text in _texts(value)):
            raise ValueError("text may not hold a NUL character or half a surrogate pair")
        return {
            name: [item for item in value if item != ""] if isinstance(value, list) else value
            for name, value in given.items()
            if value != ""
        }


def _texts(value: object) -> list[str]:
    return [item for item in (value if isinstance(value, list) else [value]) if isinstance(item, str)]


class Paged(Input):
    page: PageNumber = 1
    size: int = Field(50, ge=1, le=500, description="Rows on a page.")

    @property
    def offset(self) -> int:
        return (self.page - 1) * self.size

    @property
    def rows(self) -> slice:
        """This page's part of a whole answer."""
        return slice(self.offset, self.offset + self.size)


def site_of(request: Request) -> Site:
    site: Site = request.app.state.site
    return site


class Routes(APIRouter):
    def __init__(self, tag: str) -> None:
        super().__init__(tags=[tag], responses={"4XX": {"model": Failure, "description": "What was wrong."}})

    def view(self, path: str, template: str, shape: type[Shape], api: str = "") -> Callable[[Handler], Handler]:
        """Serve `handler(site, query)` as a page at `path` and as JSON at /api/`path`."""
        api_path = api or f"/api{path}"

        def register(handler: Handler) -> Handler:
            def page(request: Request, query: Input) -> Response:
                site = replace(site_of(request), is_page=True)
                context = {
                    "is_working": False,
                    "query": query,
                    "address": Address(request, type(query).model_fields),
                    "api_path": api_path,
                    "outcome": site.outcomes.get(request.query_params.get(PARAMETER)) or Outcome(),
                    "can_sign_out": request.app.state.access.token is not None,
                }
                try:
                    return render(template, context | handler(site, query))
                except StillWorking as working:
                    return render(template, context | working.known | {"is_working": True})

            def as_json(request: Request, query: Input) -> Response:
                refuse_unknown(request.query_params, query)
                return json_response(cut_to(shape, handler(site_of(request), query)))

            page.__annotations__["query"] = as_json.__annotations__["query"] = Annotated[_input_of(handler), Query()]
            self.add_api_route(path, page, methods=["GET", "HEAD"], include_in_schema=False)
            self.get(api_path, response_model=shape, **described(handler))(as_json)
            return handler

        return register

    def download(self, path: str) -> Callable[[Writer], Writer]:
        """Serve the file that `writer(site, query)` names and writes, at /api/`path`/download."""

        def register(writer: Writer) -> Writer:
            def respond(request: Request, query: Input) -> Response:
                refuse_unknown(request.query_params, query)
                return file_response(*writer(site_of(request), query))

            respond.__annotations__["query"] = Annotated[_input_of(writer), Query()]
            self.get(f"/api{path}/download", response_class=FileResponse, **described(writer))(respond)
            return writer

        return register

    def action(self, path: str, shape: type[Shape], then: str) -> Callable[[Handler], Handler]:
        """Serve `handler(site, given)` to a form, which `then` sends on, and to JSON posted at /api/`path`.

        `then` may name fields of the answer in braces. That page shows the answer's `notice` and `warnings`.
        """

        def register(handler: Handler) -> Handler:
            model = _input_of(handler)

            async def form(request: Request) -> Response:
                site = site_of(request)
                async with request.form() as fields:
                    typed = tuple((name, value) for name, value in fields.multi_items() if isinstance(value, str))
                request.state.typed = typed
                work = partial(handler, site, _validated(model, typed))
                answer = await run_in_threadpool(site.latest_action.once, (path, typed), work)
                outcome = Outcome(answer.get("notice"), tuple(answer.get("warnings", ())))
                quoted = {name: quote(str(value), safe="") for name, value in answer.items() if f"{{{name}}}" in then}
                page = own_address(dict(typed).get("back")) or then.format_map(quoted)
                return RedirectResponse(address_showing(page, outcome, site.outcomes), 303)

            async def as_json(request: Request, given: Input) -> Response:
                refuse_unknown(await request.json(), given)
                return json_response(cut_to(shape, await run_in_threadpool(handler, site_of(request), given)))

            as_json.__annotations__["given"] = model
            self.post(path, include_in_schema=False)(form)
            self.post(f"/api{path}", response_model=shape, **described(handler))(as_json)
            return handler

        return register


def described(handler: Callable[..., object]) -> Mapping[str, Any]:
    summary, _, description = (handler.__doc__ or "").partition("\n")
    return {"operation_id": handler.__name__, "summary": summary, "description": " ".join(description.split())}


def refuse_unknown(names: Iterable[str], understood: Input) -> None:
    """A program that misspells a filter must not get the unfiltered answer."""
    known = list(type(understood).model_fields)
    for name in names:
        if name not in known:
            choices = ", ".join(get_close_matches(name, known, 1) or known)
            advice = f"try {choices}" if choices else "this takes none"
            raise UsageError(f"there is no parameter {name!r}; {advice}")


def own_address(address: object) -> str | None:
    """The address if it leads to this server and nowhere else."""
    if isinstance(address, str) and address[:1] == "/" and address[1:2] not in ("/", "\\") and address.isprintable():
        return address
    return None


def _input_of(handler: Callable[..., object]) -> type[Input]:
    model: type[Input] = list(get_type_hints(handler).values())[1]
    return model


def _validated(model: type[Input], pairs: Iterable[tuple[str, object]]) -> Input:
    values: dict[str, Any] = {}
    for name, value in pairs:
        if name in model.model_fields and get_origin(model.model_fields[name].annotation) is list:
            values.setdefault(name, []).append(value)
        else:
            values[name] = value
    try:
        return model.model_validate(values)
    except ValidationError as error:
        raise RequestValidationError([each | {"loc": ("body", *each["loc"])} for each in error.errors()]) from None
