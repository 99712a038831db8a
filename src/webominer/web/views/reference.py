"""The OpenAPI description, as a page."""

from fastapi import APIRouter, Request
from starlette.responses import Response

from webominer.web.rendering import render

routes = APIRouter(include_in_schema=False)


@routes.get("/reference")
def reference(request: Request) -> Response:
    return render("reference.html", {"api": request.app.openapi(), "origin": str(request.base_url)})
