"""Renders a whole page or, for htmx, only the regions of the widgets that it asks for.

Both come from the same template and the same URL, so they cannot disagree.
"""

import json
from collections.abc import Callable, Mapping
from difflib import get_close_matches
from functools import cache, cached_property, lru_cache
from typing import Any
from urllib.parse import urlencode

from fastapi import Request, Response
from fastapi.responses import HTMLResponse
from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup, escape

from glovelab.config import limits
from glovelab.errors import GloveLabError
from glovelab.jobs import queue
from glovelab.pipeline.settings import SHARED_SETTINGS, Value
from glovelab.pipeline.stages import OWN_FIT
from glovelab.render import assets, contents, typesetting
from glovelab.render.plots import plot
from glovelab.resources import TEMPLATES
from glovelab.web import error_responses, library
from glovelab.web.placement import Placement, to_query_value
from glovelab.widgets import widgets
from glovelab.widgets.essay import rules_widget

CARRIED_PARAMETERS = (*SHARED_SETTINGS, "controls")
"""The query parameters that a link to another page keeps."""


@cache
def environment() -> Environment:
    """Return the Jinja environment. A module that has a function for templates adds it to `globals`."""
    jinja = Environment(
        loader=FileSystemLoader(TEMPLATES),
        autoescape=True,
        undefined=StrictUndefined,
        extensions=[typesetting.Equations],
        lstrip_blocks=True,
        auto_reload=False,
    )
    jinja.filters |= typesetting.FILTERS
    jinja.globals |= {
        "plot": plot,
        "contents": contents,
        "features": assets.feature_scripts,
        "limits": limits,
        "job_offer": queue.offer,
        "carried": CARRIED_PARAMETERS,
        "tools": jinja.list_templates(filter_func=lambda name: name.startswith("tools/")),
        "measured_rules": rules_widget.load_benchmark,
        "zip": zip,
    }
    return jinja


class Page:
    """The state of rendering one page for one request. Templates see it as `page`.

    With `standalone`, it holds a single widget whose settings need no prefix.
    """

    def __init__(self, request: Request, *, standalone: bool = False, path: str | None = None) -> None:
        self.request, self.standalone = request, standalone
        self.root: str = request.scope.get("root_path", "")
        self.path = self.root + (path or request.scope["path"].removeprefix(self.root))
        self.query = dict(request.query_params)
        self.only = self.query.pop("only", None)
        self.fragment = self.only is not None or "hx-request" in request.headers
        self.controls = self.query["controls"].split(",") if "controls" in self.query else None
        self.placements: dict[str, Placement] = {}
        self.regions: list[Markup] = []

    def misspelt(self) -> dict[str, str]:
        """Return the query parameters that look like a misspelt shared setting, each with that setting.

        Other unknown parameters, such as a tracker's, are ignored.
        """
        known = {*CARRIED_PARAMETERS, *(name for widget in widgets().values() for name in widget.fields)}
        matches = {
            key: get_close_matches(key.lower()[:40], SHARED_SETTINGS, 1, 0.75)
            for key in self.query.keys() - known
        }
        return {key: names[0] for key, names in matches.items() if names and "." not in key}

    def url(self, path: str) -> str:
        """Return `path` under the server's path prefix."""
        return self.root + path

    def static(self, name: str) -> str:
        """Return the fingerprinted URL of a static file."""
        return f"{self.root}/static/{assets.fingerprint()}/{name}"

    def url_with_settings(self, path: str, **changes: Value) -> str:
        """Return the URL of another page, with the reader's shared settings and `changes`."""
        path, _, anchor = path.partition("#")
        kept = {name: value for name, value in self.query.items() if name in CARRIED_PARAMETERS}
        return _build_url(self.url(path), kept | changes, anchor)

    def link(self, text: str, changes: Mapping[str, Value], anchor: str = "") -> Markup:
        """Return a link to this page with some settings changed. The script follows it without a reload."""
        formatted = {key: None if value is None else to_query_value(value) for key, value in changes.items()}
        href = _build_url(self.path, {**self.query, **changes}, anchor)
        attributes = f'href="{escape(href)}" data-set="{escape(json.dumps(formatted))}"'
        return Markup(f'<a class="set" {attributes} rel="nofollow">{escape(text)}</a>')

    def place(self, name: str, id: str | None = None, **pinned: Value) -> Placement:
        """Return the placement with this id, creating it on first use. The id defaults to `name`."""
        id = id or name
        if id not in self.placements:
            self.placements[id] = Placement(self, widgets()[name], id, pinned)
        return self.placements[id]

    def is_requested(self, placement: Placement) -> bool:
        """Return whether this request asks for the placement. Without `only`, it asks for all."""
        return self.only is None or self.only == placement.id

    def region(self, id: str, html: Markup, kind: str = "view") -> Markup:
        """Wrap `html` in an element that htmx can replace, record it for a fragment, and return it."""
        self.regions.append(Markup('<div id="{}" class="{}">{}</div>').format(id, kind, html))
        return self.regions[-1]

    def choices(self, menu: Any) -> list[tuple[str, str]]:
        """Return the (value, label) pairs of a menu. That of vectors ends with the current fit."""
        own = [(OWN_FIT, "Fitted to the current corpus")] if menu == "vectors" else []
        return library.choices(self.request, menu) + own

    @cached_property
    def helpers(self) -> dict[str, Any]:
        """The functions and objects that every template can use."""

        def widget(name: str, controls: str | None = None, **options: Any) -> Markup:
            return self.place(name).show(controls, **options)

        def prose(name: str, caller: Callable[..., str]) -> Markup:
            return self.place(name).prose(caller)

        def set(text: str, /, **changes: Value) -> Markup:
            return self.link(text, changes)

        def go(path: str, text: str) -> Markup:
            return Markup(f'<a href="{escape(self.url_with_settings(path))}" data-carry>{escape(text)}</a>')

        named = {function.__name__: function for function in (widget, prose, set, go)}
        return named | {"page": self, "request": self.request, "url": self.url, "place": self.place}

    def include(self, template: str, /, **context: Any) -> Markup:
        """Render a template with the helpers and `context`."""
        return Markup(environment().get_template(template).render(self.helpers | context))

    def respond(self, template: str, status: int | None, context: Mapping[str, Any]) -> Response:
        """Render a template as a response: the whole page or, for a fragment, only its regions.

        If `status` is None and every widget shown has an error other than needing a job, the first error
        sets the status.
        """
        html = self.include(template, **context)
        shown = [placement for placement in self.placements.values() if self.is_requested(placement)]
        errors = [placement.error for placement in shown if placement.error and not placement.needs_job]
        headers = {"Cache-Control": "private, no-cache", "Vary": "HX-Request, Cookie"}
        if self.fragment and not shown:
            raise GloveLabError(f"This page has no widget called “{(self.only or '')[:60]}”.")
        if self.fragment and all(placement.cacheable for placement in shown):
            headers = {"Cache-Control": "public, max-age=60", "Vary": "HX-Request"}
        if status is None and errors and len(errors) == len(shown):
            if self.fragment:
                return error_responses.as_json(
                    errors[0], error_responses.status_of(errors[0], self.request), headers
                )
            status = error_responses.status_of(errors[0], self.request)
        return HTMLResponse("\n".join(self.regions) if self.fragment else html, status or 200, headers)


def render(
    request: Request, template: str, *, status: int | None = None, standalone: bool = False, **context: Any
) -> Response:
    """Return the response for a template, or for the part of the essay with this slug."""
    if part := contents.PARTS.get(template):
        return Page(request, path=part.path).respond(
            f"parts/{template}.html", status, {"part": part, **context}
        )
    return Page(request, standalone=standalone).respond(template, status, {"part": None, **context})


@lru_cache(maxsize=1024)
def _encode_pair(name: str, value: str) -> str:
    """Return "name=value", URL-encoded. It is cached because every link of a page repeats the query."""
    return urlencode({name: value})


def _build_url(path: str, query: Mapping[str, Value], anchor: str) -> str:
    """Return a URL from its parts, leaving out parameters that are None."""
    encoded = "&".join(
        [_encode_pair(name, to_query_value(value)) for name, value in query.items() if value is not None]
    )
    return path + (f"?{encoded}" if encoded else "") + (f"#{anchor}" if anchor else "")
