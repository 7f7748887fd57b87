"""A page's address, which holds all of its state, and the links that are made from it."""

import json
from collections.abc import Container, Mapping
from functools import lru_cache
from typing import Literal
from urllib.parse import urlencode

from fastapi import Request
from markupsafe import Markup, escape
from starlette.datastructures import QueryParams

from glovelab.pipeline.settings import SHARED_SETTINGS, URL_ALIASES, Value
from glovelab.render import assets
from glovelab.setting_spec import resolve_aliases
from glovelab.web import query_changes
from glovelab.web.query_changes import EARLIER, UNDO
from glovelab.web.static_site import SCOPE_KEY, StaticSite

CARRIED_PARAMETERS = (*SHARED_SETTINGS, "controls", UNDO)
"""The query parameters that a link to another page keeps."""


Example = Literal["replaces", "adds"]
"""What an example phrase does to the examples followed before it."""


class Address:
    """The path and query of one request for a page.

    With `standalone`, the page holds a single widget whose settings need no prefix. Every link is made by
    `url`, so that on a published `site` each leads to a file.
    """

    def __init__(self, request: Request, *, standalone: bool, path: str | None) -> None:
        self.request, self.standalone = request, standalone
        self.site: StaticSite | None = request.scope.get(SCOPE_KEY)
        self.root: str = request.scope.get("root_path", "")
        self.route: str = path or request.scope["path"].removeprefix(self.root)
        """The page's path on a server that has no prefix."""
        self.path = self.root + self.route
        if self.site:
            file, _ = self.site.locate(self.route, request.url.query)
            self.root = "/".join([".."] * file.count("/")) or "."
            self.path = f"{self.root}/{file}"
        self.query, self.earlier = query_changes.submitted(request.query_params)
        self.only = self.query.pop("only", None)
        self.allows_draft = self.query.pop("draft", None) is not None and self.only is not None
        self.wants_form = self.query.pop("form", None) is not None and self.only is not None
        """Whether a fragment is to have the widget's controls. A published page has only the default ones."""
        self.fragment = self.only is not None or "hx-request" in request.headers
        self.controls = self.query["controls"].split(",") if "controls" in self.query else None
        self.carried = [name for name in CARRIED_PARAMETERS if not (standalone and name == "controls")]
        """The parameters that this page's links keep. A lone widget's `controls` are not the whole site's."""
        self.widget_ids: Container[str] = ()
        """The widgets placed on the page so far, at which a link can point."""

    def asks_for(self, widget_id: str) -> bool:
        """Return whether this request asks for a widget. Without `only`, it asks for all."""
        return self.only is None or self.only == widget_id

    def url(self, path: str, query: str = "") -> str:
        """Return a link to `path`: under the server's path prefix or, on a published site, to its file."""
        address = f"{path}?{query}" if query else path
        return f"{self.root}/{self.site.link(address)}" if self.site else self.root + address

    def static(self, name: str) -> str:
        """Return the fingerprinted URL of a static file."""
        return f"{self.root}/static/{assets.fingerprint()}/{name}"

    def url_with_settings(self, path: str, **changes: Value) -> str:
        """Return the URL of another page, with the reader's shared settings and `changes`."""
        path, _, anchor = path.partition("#")
        kept = {name: value for name, value in self.query.items() if name in self.carried}
        return self.url(_build_url(path, kept | changes, anchor))

    def link(
        self, text: str, changes: Mapping[str, Value], anchor: str = "", *, example: Example | None = None
    ) -> Markup:
        """Return a link to this page with some settings changed. The script follows it without a reload.

        `anchor` is the id of the widget that it sets. The changes of an `example` last until the next one.
        """
        formatted = {key: None if value is None else to_query_value(value) for key, value in changes.items()}
        if example:
            query = query_changes.with_example(self.query, formatted, anchor, adds=example == "adds")
        else:
            query = query_changes.changed(self.query, formatted, anchor)
        earlier = [key for key in query if key not in formatted and key not in CARRIED_PARAMETERS]
        href = _build_url(self.path, {**query, EARLIER: ",".join(earlier) or None}, anchor)
        attributes = f'href="{escape(href)}" data-set="{escape(json.dumps(formatted))}"'
        attributes += f' data-example="{example}"' if example else ""
        return Markup(f'<a class="set" {attributes} rel="nofollow">{escape(text)}</a>')


def query_without_aliases(query: QueryParams) -> str | None:
    """Return the query with each alias replaced by its setting's name, or None if it has no alias.

    An alias may stand alone, after a widget's id as in `rows.window`, or in the list of `controls`.
    """
    aliases = {
        key: key.removesuffix(alias) + URL_ALIASES[alias]
        for key in query
        if (alias := key.rpartition(".")[2]) in URL_ALIASES
    }
    resolve_aliases(query, aliases)  # refuses two names for one setting
    pairs = [
        (key, ",".join(URL_ALIASES.get(name, name) for name in value.split(",")))
        if key == "controls"
        else (aliases.get(key, key), value)
        for key, value in query.multi_items()
    ]
    return None if pairs == query.multi_items() else urlencode(pairs, safe=",")


def to_query_value(value: Value) -> str:
    """Return a setting's value as it is written in a query string."""
    if isinstance(value, bool):
        return str(value).lower()
    return "" if value is None else repr(value).removesuffix(".0") if isinstance(value, float) else str(value)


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
