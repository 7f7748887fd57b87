"""The generated routes: each part's page, and each widget's JSON and stand-alone page."""

from collections.abc import Callable
from functools import cache
from typing import Any

from fastapi import APIRouter, HTTPException, Request, Response

from glovelab.pipeline.settings import URL_ALIASES
from glovelab.render.contents import PARTS
from glovelab.web.error_responses import Problem
from glovelab.web.page import render
from glovelab.web.routing import BudgetedRoute
from glovelab.widgets import Widget, widgets

_ERROR_RESPONSES: dict[int | str, dict[str, Any]] = {
    404: {"model": Problem, "description": "No corpus, vectors or file has this name."},
    409: {"model": Problem, "description": "Too long for a request. POST the same settings to /api/jobs."},
    422: {"model": Problem, "description": "A setting is impossible, or past a limit."},
    503: {"model": Problem, "description": "The server is busy. Retry-After says when to try again."},
}


@cache
def router() -> APIRouter:
    """Return a router with a route for each part of the essay, one for each widget's JSON, and /embed."""
    routes = _page_router()
    for widget in widgets().values():
        routes.add_api_route(
            f"/api/{widget.name}",
            _json_endpoint(widget),
            response_model=widget.result,
            responses=_ERROR_RESPONSES,
            operation_id=widget.name,
            summary=widget.title,
            description=widget.about,
            tags=["Widgets"],
            openapi_extra={"parameters": _openapi_parameters(widget)},
        )
    return routes


def lazy_router() -> APIRouter:
    """Return a router for the same addresses, with no schema, which imports a widget only when asked."""
    routes = _page_router()

    @routes.get("/api/{name}")
    def any_json(request: Request, name: str) -> Response:
        return _json_endpoint(widget_called(name))(request)

    return routes


def _page_router() -> APIRouter:
    routes = APIRouter(route_class=BudgetedRoute)
    for part in PARTS.values():
        routes.add_api_route(part.path, _page_endpoint(part.slug), include_in_schema=False)
    routes.add_api_route("/embed/{name}", embed, include_in_schema=False)
    return routes


def widget_called(name: str) -> Widget:
    """Return the widget that a path names, or raise a 404."""
    if name not in widgets():
        raise HTTPException(404, f"There is no widget called “{name[:60]}”.")
    return widgets()[name]


def embed(request: Request, name: str) -> Response:
    """Render one widget as a stand-alone page."""
    return render(request, "embed.html", standalone=True, name=widget_called(name).name)


def _page_endpoint(slug: str) -> Callable[[Request], Response]:
    def page(request: Request) -> Response:
        return render(request, slug)

    return page


def _json_endpoint(widget: Widget) -> Callable[[Request], Response]:
    def result_json(request: Request) -> Response:
        body = widget.run(dict(request.query_params)).model_dump_json()
        return Response(body, headers={"Cache-Control": "max-age=60"}, media_type="application/json")

    return result_json


def _openapi_parameters(widget: Widget) -> list[dict[str, Any]]:
    """Return a widget's settings as OpenAPI query parameters.

    They are not nullable, because a query has no null: there, a setting is left out.
    """
    parameters = []
    for name, schema in widget.settings.model_json_schema()["properties"].items():
        schema |= schema.pop("anyOf", [{}])[0]
        description = schema.pop("description", "")
        if aliases := [alias for alias, meant in URL_ALIASES.items() if meant == name]:
            description += f" Also called {' or '.join(aliases)}."
        schema = {key: value for key, value in schema.items() if value is not None}
        parameters.append({"name": name, "in": "query", "description": description, "schema": schema})
    return parameters
