"""The routes that follow from declarations: each part's page, and each widget's JSON and stand-alone page."""

from collections.abc import Callable
from typing import Any

from fastapi import APIRouter, HTTPException, Request, Response

from glovelab.render.contents import PARTS
from glovelab.web.error_responses import Problem
from glovelab.web.page import render
from glovelab.widgets.core.registry import widgets
from glovelab.widgets.core.widget import Widget

_REFUSALS: dict[int | str, dict[str, Any]] = {
    404: {"model": Problem, "description": "No corpus, vectors or file has this name."},
    409: {"model": Problem, "description": "Too long for a request. POST the same settings to /api/jobs."},
    422: {"model": Problem, "description": "A setting is impossible, or past a limit."},
    503: {"model": Problem, "description": "The server is busy. Retry-After says when to try again."},
}


def router() -> APIRouter:
    routes = APIRouter()
    for part in PARTS.values():
        routes.add_api_route(part.path, _page(part.slug), include_in_schema=False)
    routes.add_api_route("/embed/{name}", embed, include_in_schema=False)
    for each in widgets().values():
        routes.add_api_route(
            f"/api/{each.name}",
            _json(each),
            response_model=each.result,
            responses=_REFUSALS,
            operation_id=each.name,
            summary=each.title,
            description=each.about,
            tags=["Widgets"],
            openapi_extra={"parameters": _parameters(each)},
        )
    return routes


def embed(request: Request, name: str) -> Response:
    if name not in widgets():
        raise HTTPException(404, f"There is no widget called “{name[:60]}”.")
    return render(request, "embed.html", alone=True, name=name)


def _page(slug: str) -> Callable[[Request], Response]:
    def page(request: Request) -> Response:
        return render(request, slug)

    return page


def _json(widget: Widget) -> Callable[[Request], Response]:
    def findings(request: Request) -> Response:
        body = widget.run(dict(request.query_params)).model_dump_json()
        return Response(body, headers={"Cache-Control": "max-age=60"}, media_type="application/json")

    return findings


def _parameters(widget: Widget) -> list[dict[str, Any]]:
    """The settings as OpenAPI query parameters. A query has no null: there, a setting is left out."""
    parameters = []
    for name, schema in widget.settings.model_json_schema()["properties"].items():
        schema |= schema.pop("anyOf", [{}])[0]
        about = schema.pop("description", "")
        schema = {key: value for key, value in schema.items() if value is not None}
        parameters.append({"name": name, "in": "query", "description": about, "schema": schema})
    return parameters
