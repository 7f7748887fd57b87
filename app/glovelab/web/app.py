"""The application factory: routes, middleware and the error handler."""

import pkgutil
from http import HTTPMethod
from importlib import import_module
from importlib.metadata import version
from typing import Any

from fastapi import APIRouter, FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException
from starlette.routing import Match

from glovelab.config import Config
from glovelab.errors import GloveLabError
from glovelab.pipeline.settings import settings_error
from glovelab.web import error_responses, routes, widget_routes
from glovelab.web.middleware import middleware_for
from glovelab.web.page import Page


def create_app(config: Config) -> FastAPI:
    """Return a new app with every router in `routes`, the widgets' routes and the middleware."""
    modules = pkgutil.iter_modules(routes.__path__, f"{routes.__name__}.")
    routers = [import_module(module.name).router for module in modules]
    return assemble(
        config,
        [*routers, widget_routes.router()],
        title="GloveLab",
        summary="The numbers behind every figure of the essay.",
        version=version("glovelab"),
    )


def assemble(config: Config, routers: list[APIRouter], **about: Any) -> FastAPI:
    """Return an app with these routers, the middleware and the error handler. `about` goes to FastAPI."""
    app = FastAPI(docs_url=None, redoc_url=None, middleware=middleware_for(config), **about)
    for router in routers:
        app.include_router(router)
    for error_type in (GloveLabError, RequestValidationError, HTTPException):
        app.add_exception_handler(error_type, handle_error)
    return app


def handle_error(request: Request, exception: Exception) -> Response:
    """Return an error as an HTML page for a browser, or as JSON for htmx and programs."""
    headers = error_responses.headers_of(exception)
    if isinstance(exception, HTTPException):
        not_found = exception.detail == "Not Found"
        error, status = (
            GloveLabError("There is no such page." if not_found else exception.detail),
            exception.status_code,
        )
        headers |= exception.headers or {}
        if status == 405:
            headers["Allow"] = ", ".join(_allowed_methods(request))
            error = GloveLabError(f"This address does not take that method. It takes {headers['Allow']}.")
    else:
        error = exception if isinstance(exception, GloveLabError) else settings_error(exception.errors()[0])  # type: ignore[attr-defined]
        status = error_responses.status_of(error, request)
    page = Page(request)
    if (
        page.fragment
        or page.route.startswith("/api/")
        or "text/html" not in request.headers.get("accept", "")
    ):
        return error_responses.as_json(error, status, headers)
    html = page.renderer.include("error.html", part=None, message=error_responses.printable(str(error)))
    return Response(html, status, headers, "text/html")


def _allowed_methods(request: Request) -> list[str]:
    """Return the methods that any route takes at this path. Starlette names only those of the first."""

    def is_routed(method: str) -> bool:
        scope = {**request.scope, "method": "GET" if method == "HEAD" else method}
        return any(route.matches(scope)[0] is Match.FULL for route in request.app.routes)

    return sorted(filter(is_routed, HTTPMethod))
