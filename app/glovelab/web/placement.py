"""One widget on one page: its settings from the URL, its result, and the regions that show it."""

from collections.abc import Callable, Mapping
from functools import cached_property
from typing import Any
from urllib.parse import urlencode

from markupsafe import Markup

from glovelab.errors import GloveLabError
from glovelab.jobs.admission import BusyError, NeedsJobError
from glovelab.pipeline.controls import ControlSpec
from glovelab.pipeline.settings import SHARED_SETTINGS, Settings, Value
from glovelab.pipeline.stages import OWN_FIT
from glovelab.storage.corpora import BUILT_IN
from glovelab.web import library
from glovelab.web.address import Address, to_query_value
from glovelab.web.templating import Renderer
from glovelab.widgets import Result, Widget


class Placement:
    """A widget placed on a page. Templates see it as `w`.

    In the URL, a shared setting goes by its name, and any other by `<id>.<name>`. A `pinned` setting takes
    its default from the page's template, and belongs to this placement alone even if it is shared.
    """

    def __init__(
        self, widget: Widget, id: str, pinned: Mapping[str, Value], address: Address, renderer: Renderer
    ) -> None:
        self.widget, self.id, self.pinned = widget, id, pinned
        self.address, self.renderer = address, renderer
        self.name = widget.name
        self.settings: Settings | None = None
        self.error: GloveLabError | None = None
        self._prose_count = 0

    def key(self, name: str) -> str:
        """Return the query parameter that holds one of this placement's settings."""
        unprefixed = self.address.standalone or (name in SHARED_SETTINGS and name not in self.pinned)
        return name if unprefixed else f"{self.id}.{name}"

    @cached_property
    def raw(self) -> dict[str, Value]:
        """The unvalidated settings. `<id>.<name>` overrides a pinned value, which overrides `<name>`."""
        query, prefix = self.address.query, f"{self.id}."
        unprefixed = {name: value for name, value in query.items() if name in self.widget.fields}
        prefixed = {key.removeprefix(prefix): value for key, value in query.items() if key.startswith(prefix)}
        return {**unprefixed, **self.pinned, **prefixed}

    @cached_property
    def result(self) -> Result | None:
        """The result, or None with the reason in `error`."""
        try:
            self.settings = self.widget.resolve(self.raw)
            return self.widget.result_for(self.settings)
        except BusyError:
            raise
        except GloveLabError as error:
            self.error = error
            return None

    @cached_property
    def values(self) -> dict[str, str]:
        """Every setting in force, as text. If the settings were invalid, those that were asked for."""
        if self.result is not None:
            values = self.result.settings
        elif self.settings is not None:
            values = self.settings.model_dump()
        else:
            values = {
                name: info.default for name, info in self.widget.settings.model_fields.items()
            } | self.raw
        return {name: to_query_value(value) for name, value in values.items() if value is not None}

    @cached_property
    def query(self) -> str:
        """The query string that gives the same result from /api/<name> or /embed/<name>."""
        return urlencode(self.values)

    @property
    def needs_job(self) -> bool:
        return self.result is None and isinstance(self.error, NeedsJobError)

    @property
    def cacheable(self) -> bool:
        """Whether the result depends on the URL alone, and on no upload that can be added or deleted."""
        menus = [name for name, field in self.widget.fields.items() if field.kind == "menu"]
        return self.result is not None and menus == ["corpus"] and self.values["corpus"] in BUILT_IN

    def choices(self, menu: Any) -> list[tuple[str, str]]:
        """Return the (value, label) pairs of a menu. That of vectors ends with the current fit."""
        own = [(OWN_FIT, "Fitted to the current corpus")] if menu == "vectors" else []
        return library.choices(self.address.request, menu) + own

    def slider_max(self, field: ControlSpec) -> float | None:
        """Return a slider's maximum, which may depend on the result."""
        return getattr(self.result, field.control.max_from, None) if field.control.max_from else field.maximum

    @property
    def state(self) -> dict[str, Any]:
        """The data with which the page's script updates the controls to match the result."""
        maxima = {
            name: self.slider_max(field)
            for name, field in self.widget.fields.items()
            if field.control.max_from
        }
        return {"values": self.values, "ends": maxima, "own": list(self.pinned)}

    def set(self, text: str, /, **changes: Value) -> Markup:
        """Return a link that changes this widget's settings. None puts a setting back to its default."""
        return self.address.link(text, {self.key(name): value for name, value in changes.items()}, self.id)

    def show(self, controls: str | None = None, **options: Any) -> Markup:
        """Render the controls, and under them the result. `options` go to the widget's template."""
        if not self.address.asks_for(self.id):
            return Markup()
        view = self.renderer.region(
            f"{self.id}-view",
            self.renderer.include("frame/view.html", w=self, body=self._render_body(options)),
        )
        if self.address.fragment:
            return view
        names = self.widget.controls if controls is None else controls.split()
        if self.address.controls is not None:
            names = [name for name in self.address.controls if name in self.widget.fields]
        fields = [self.widget.fields[name] for name in names if name != "text" or "text" in self.values]
        return self.renderer.include("frame/widget.html", w=self, fields=fields, view=view)

    def prose(self, caller: Callable[[Result, Settings | None], str]) -> Markup:
        """Render paragraphs that update with the result, anywhere on the page.

        A template uses it as `{% call(r, s) w.prose() %}`, where `r` is the result and `s` the settings.
        """
        self._prose_count += 1
        if not self.address.asks_for(self.id):
            return Markup()
        text = "" if self.result is None else caller(self.result, self.settings)
        return self.renderer.region(f"{self.id}-prose-{self._prose_count}", Markup(text), "live")

    def _render_body(self, options: dict[str, Any]) -> Markup:
        if self.result is None:
            return Markup()
        template = f"widgets/{self.name}.html"
        try:
            return self.renderer.include(template, r=self.result, s=self.settings, w=self, **options)
        except NeedsJobError as error:  # a figure needs a fit that has since left the cache
            self.result, self.error = None, error
            return Markup()
