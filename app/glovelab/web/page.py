"""Renders a page whole or, for htmx, only the regions of the widgets that it asks for.

Both come from the same template and the same address, so they cannot disagree.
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
from glovelab.render import assets, contents, typesetting
from glovelab.render.plots import plot
from glovelab.resources import TEMPLATES
from glovelab.web import error_responses, library
from glovelab.web.placement import Placement, to_query_value
from glovelab.widgets.core.pipeline import OWN_FIT
from glovelab.widgets.core.registry import widgets
from glovelab.widgets.core.settings import SHARED, Value
from glovelab.widgets.essay import rules_widget

CARRIED = (*SHARED, "controls")
"""What a link to another page takes along."""


@cache
def environment() -> Environment:
    """The templates. A module that has a function for them adds it to this environment's `globals`."""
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
        "features": assets.features,
        "limits": limits,
        "job_offer": queue.offer,
        "carried": CARRIED,
        "tools": jinja.list_templates(filter_func=lambda name: name.startswith("tools/")),
        "measured_rules": rules_widget.measured,
        "zip": zip,
    }
    return jinja


class Page:
    """One request for one page. With `alone`, it holds a single widget whose settings need no prefix."""

    def __init__(self, request: Request, *, alone: bool = False, path: str | None = None) -> None:
        self.request, self.alone = request, alone
        self.root: str = request.scope.get("root_path", "")
        self.path = self.root + (path or request.scope["path"].removeprefix(self.root))
        self.query = dict(request.query_params)
        self.only = self.query.pop("only", None)
        self.fragment = self.only is not None or "hx-request" in request.headers
        self.controls = self.query["controls"].split(",") if "controls" in self.query else None
        self.placements: dict[str, Placement] = {}
        self.regions: list[Markup] = []

    def misspelt(self) -> dict[str, str]:
        """Names in the address that are nearly a setting's. Others, such as a tracker's, are passed over."""
        known = {*CARRIED, *(name for each in widgets().values() for name in each.fields)}
        near = {
            key: get_close_matches(key.lower()[:40], SHARED, 1, 0.75) for key in self.query.keys() - known
        }
        return {key: names[0] for key, names in near.items() if names and "." not in key}

    def url(self, path: str) -> str:
        return self.root + path

    def static(self, name: str) -> str:
        return f"{self.root}/static/{assets.fingerprint()}/{name}"

    def carry(self, path: str, **changes: Value) -> str:
        """The address of another page, with the reader's settings."""
        path, _, anchor = path.partition("#")
        kept = {name: value for name, value in self.query.items() if name in CARRIED}
        return _address(self.url(path), kept | changes, anchor)

    def link(self, text: str, changes: Mapping[str, Value], anchor: str = "") -> Markup:
        """A link to this page with some settings changed. The script follows it without a reload."""
        spelt = {key: None if value is None else to_query_value(value) for key, value in changes.items()}
        href = _address(self.path, {**self.query, **changes}, anchor)
        attributes = f'href="{escape(href)}" data-set="{escape(json.dumps(spelt))}"'
        return Markup(f'<a class="set" {attributes} rel="nofollow">{escape(text)}</a>')

    def place(self, name: str, id: str | None = None, **pinned: Value) -> Placement:
        id = id or name
        if id not in self.placements:
            self.placements[id] = Placement(self, widgets()[name], id, pinned)
        return self.placements[id]

    def wants(self, placement: Placement) -> bool:
        return self.only is None or self.only == placement.id

    def region(self, id: str, html: Markup, kind: str = "view") -> Markup:
        self.regions.append(Markup('<div id="{}" class="{}">{}</div>').format(id, kind, html))
        return self.regions[-1]

    def choices(self, menu: Any) -> list[tuple[str, str]]:
        own = [(OWN_FIT, "Fitted to the current corpus")] if menu == "vectors" else []
        return library.choices(self.request, menu) + own

    @cached_property
    def helpers(self) -> dict[str, Any]:
        def widget(name: str, controls: str | None = None, **options: Any) -> Markup:
            return self.place(name).show(controls, **options)

        def prose(name: str, caller: Callable[..., str]) -> Markup:
            return self.place(name).prose(caller)

        def set(text: str, /, **changes: Value) -> Markup:
            return self.link(text, changes)

        def go(path: str, text: str) -> Markup:
            return Markup(f'<a href="{escape(self.carry(path))}" data-carry>{escape(text)}</a>')

        named = {function.__name__: function for function in (widget, prose, set, go)}
        return named | {"page": self, "request": self.request, "url": self.url, "place": self.place}

    def include(self, template: str, /, **context: Any) -> Markup:
        return Markup(environment().get_template(template).render(self.helpers | context))

    def respond(self, template: str, status: int | None, context: Mapping[str, Any]) -> Response:
        html = self.include(template, **context)
        shown = [each for each in self.placements.values() if self.wants(each)]
        refused = [each.error for each in shown if each.error and not each.needs_job]
        headers = {"Cache-Control": "private, no-cache", "Vary": "HX-Request, Cookie"}
        if self.fragment and not shown:
            raise GloveLabError(f"This page has no widget called “{(self.only or '')[:60]}”.")
        if self.fragment and all(each.lasting for each in shown):
            headers = {"Cache-Control": "public, max-age=60", "Vary": "HX-Request"}
        if status is None and refused and len(refused) == len(shown):
            if self.fragment:
                return error_responses.as_json(
                    refused[0], error_responses.status_of(refused[0], self.request), headers
                )
            status = error_responses.status_of(refused[0], self.request)
        return HTMLResponse("\n".join(self.regions) if self.fragment else html, status or 200, headers)


def render(
    request: Request, template: str, *, status: int | None = None, alone: bool = False, **context: Any
) -> Response:
    """Render a template, or the part with this slug."""
    if part := contents.PARTS.get(template):
        return Page(request, path=part.path).respond(
            f"parts/{template}.html", status, {"part": part, **context}
        )
    return Page(request, alone=alone).respond(template, status, {"part": None, **context})


@lru_cache(maxsize=1024)
def _pair(name: str, value: str) -> str:
    """Every link of a page repeats its query, so each pair is encoded once."""
    return urlencode({name: value})


def _address(path: str, query: Mapping[str, Value], anchor: str) -> str:
    spelt = "&".join(
        [_pair(name, to_query_value(value)) for name, value in query.items() if value is not None]
    )
    return path + (f"?{spelt}" if spelt else "") + (f"#{anchor}" if anchor else "")
