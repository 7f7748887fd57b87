"""Renders a whole page or, for htmx, only the regions of the widgets that it asks for.

Both come from the same template and the same URL, so they cannot disagree.
"""

from collections.abc import Callable, Mapping
from contextlib import suppress
from difflib import get_close_matches
from typing import Any
from urllib.parse import urlencode

from fastapi import Request, Response
from fastapi.responses import HTMLResponse, JSONResponse, RedirectResponse
from markupsafe import Markup, escape

from glovelab.caching import cached_property
from glovelab.errors import GloveLabError
from glovelab.jobs.job_records import JobRecord, locked_jobs
from glovelab.pipeline.settings import SHARED_SETTINGS, URL_ALIASES, Value
from glovelab.render import contents
from glovelab.storage import owners, store
from glovelab.web import error_responses, library, query_changes
from glovelab.web.address import CARRIED_PARAMETERS, Address, query_without_aliases
from glovelab.web.job_starters import may_cancel, names_of
from glovelab.web.library_names import LibraryNames
from glovelab.web.placement import Placement
from glovelab.web.templating import Renderer
from glovelab.widgets import widgets


class Page(Address):
    """One page being rendered for one request: its address and its widgets. Templates see it as `page`."""

    def __init__(self, request: Request, *, standalone: bool = False, path: str | None = None) -> None:
        super().__init__(request, standalone=standalone, path=path)
        self.placements: dict[str, Placement] = {}
        self.widget_ids = self.placements.keys()
        self.renderer = Renderer(self._helpers())
        self._is_personal = False

    def misspelt(self) -> dict[str, str]:
        """Return the query parameters that look like a misspelt shared setting, each with that setting.

        Other unknown parameters, such as a tracker's, are ignored.
        """
        readers = [widget for widget in widgets().values() if widget.shares_settings]
        readers += [placement.widget for placement in self.placements.values() if self.standalone]
        known = {*CARRIED_PARAMETERS, *(name for widget in readers for name in widget.fields)}
        known |= {*URL_ALIASES, "slides", "slide"}
        matches = {
            key: get_close_matches(key.lower()[:40], [*SHARED_SETTINGS, *URL_ALIASES], 1, 0.75)
            for key in self.query.keys() - known
        }
        return {key: names[0] for key, names in matches.items() if names and "." not in key}

    @cached_property
    def upload_names(self) -> dict[str, str]:
        """What this browser calls each of its uploads, and any other in the address, by id."""
        linked = {value: library.linked_name(value) for value in self.query.values() if store.is_id(value)}
        own = owners.list_items(self.request.cookies.get(library.COOKIE))
        return linked | {each.id: each.name for each in own}

    @cached_property
    def names(self) -> LibraryNames:
        """What this browser calls its fits and jobs. No shared cache may keep a fragment that uses them."""
        self._is_personal = True
        return LibraryNames(self.request)

    def may_cancel(self, job: JobRecord) -> bool:
        """Return whether this browser started a job."""
        return may_cancel(self.request, job)

    @cached_property
    def jobs(self) -> list[JobRecord]:
        """The queued and running jobs that this browser started."""
        with suppress(GloveLabError):
            if names_of(self.request):
                with locked_jobs() as jobs:
                    return [job for job in jobs.active() if self.may_cancel(job)]
        return []

    def place(self, name: str, id: str | None = None, **pinned: Value) -> Placement:
        """Return the placement with this id, creating it on first use. The id defaults to `name`."""
        id = id or name
        if id not in self.placements:
            self.placements[id] = Placement(name, id, pinned, self, self.renderer)
        return self.placements[id]

    def _helpers(self) -> dict[str, Any]:
        """Return the functions and objects of this page that every template can use."""

        def widget(name: str, controls: str | None = None, **options: Any) -> Markup:
            return self.place(name).show(controls, **options)

        def prose(name: str, caller: Callable[..., str]) -> Markup:
            return self.place(name).prose(caller)

        def set(text: str, /, **changes: Value) -> Markup:
            return self.link(text, changes)

        def go(path: str, text: str) -> Markup:
            return Markup(f'<a href="{escape(self.url_with_settings(path))}" data-carry>{escape(text)}</a>')

        def term(text: str, entry: str = "") -> Markup:
            href = self.url(f"/glossary#{(entry or text).lower().replace(' ', '-')}")
            return Markup(f'<a class="term" href="{escape(href)}">{escape(text)}</a>')

        def define(text: str, entry: str = "") -> Markup:
            return Markup(f"<dfn>{term(text, entry)}</dfn>")

        named = {function.__name__: function for function in (widget, prose, set, go, term, define)}
        return named | {"page": self, "request": self.request, "url": self.url, "place": self.place}

    def respond(self, template: str, status: int | None, context: Mapping[str, Any]) -> Response:
        """Render a template as a response: the whole page or, for a fragment, only its regions.

        If `status` is None and every widget shown has a problem, the first one sets the status.
        """
        html = self.renderer.include(template, **context)
        if (
            not self.fragment
            and self.request.method == "GET"
            and query_changes.EARLIER in self.request.query_params
        ):
            return self._redirect_to_settled()
        shown = [placement for placement in self.placements.values() if self.asks_for(placement.id)]
        errors = [placement.problem for placement in shown if placement.problem]
        headers = {"Cache-Control": "private, no-cache", "Vary": "HX-Request, Cookie"}
        if self.fragment and not shown:
            raise GloveLabError(f"This page has no widget called “{(self.only or '')[:60]}”.")
        if self.fragment and not self._is_personal and all(placement.cacheable for placement in shown):
            headers = {"Cache-Control": "public, max-age=60", "Vary": "HX-Request"}
        if status is None and errors and len(errors) == len(shown):
            status = error_responses.status_of(errors[0], self.request)
            if self.fragment:
                problem = error_responses.problem_of(errors[0]).model_dump()
                return JSONResponse(problem | {"state": shown[0].state}, status, headers)
        return HTMLResponse(
            "\n".join(self.renderer.regions) if self.fragment else html, status or 200, headers
        )

    def _redirect_to_settled(self) -> Response:
        """Redirect a move made without scripts to its address, less the settings that gave way."""
        dropped = [key for placement in self.placements.values() for key in placement.dropped]
        query = urlencode(query_changes.changed(self.query, dict.fromkeys(dropped)), safe=",")
        return RedirectResponse(self.path + (f"?{query}" if query else ""), 303)


def render(
    request: Request, template: str, *, status: int | None = None, standalone: bool = False, **context: Any
) -> Response:
    """Return the response for a template, or for the part of the essay with this slug.

    An address with an alias is redirected to the setting's own name, the only one that the script knows.
    """
    if request.method == "GET" and (query := query_without_aliases(request.query_params)):
        return RedirectResponse(f"?{query}")
    if part := contents.PARTS.get(template):
        return Page(request, path=part.path).respond(
            f"parts/{template}.html", status, {"part": part, **context}
        )
    return Page(request, standalone=standalone).respond(template, status, {"part": None, **context})
