"""One widget on one page: its settings from the URL, its result, and the regions that show it."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any
from urllib.parse import urlencode

from markupsafe import Markup

from glovelab.caching import cached_property
from glovelab.errors import GloveLabError, LimitError
from glovelab.jobs.admission import BusyError, DeferredError, NeedsJobError
from glovelab.jobs.budget import OverBudgetError, current_budget, overrun_as_error
from glovelab.pipeline.controls import ControlSpec
from glovelab.pipeline.drafts import drafting
from glovelab.pipeline.settings import SHARED_SETTINGS, URL_ALIASES, Value, WidgetSettings
from glovelab.pipeline.stages import OWN_FIT
from glovelab.storage.corpora import BUILT_IN
from glovelab.web import library, query_changes
from glovelab.web.address import Address, Example, to_query_value
from glovelab.web.static_site import SERVER_WIDGETS
from glovelab.web.templating import Renderer
from glovelab.widgets import Result, Widget, widgets


@dataclass
class Outcome:
    """What came of running a widget. Beside an error, the result is that without the refused settings."""

    settings: WidgetSettings | None = None
    result: Result | None = None
    error: GloveLabError | None = None
    misfits: tuple[str, ...] = ()
    """The settings that gave way."""
    is_draft: bool = False


class Placement:
    """A widget placed on a page. Templates see it as `w`.

    In the URL, a shared setting goes by its name, and any other by `<id>.<name>`. A `pinned` setting takes
    its default from the page's template, and belongs to this placement alone even if it is shared. So does
    every setting of a widget that shares none.
    """

    def __init__(
        self, name: str, id: str, pinned: Mapping[str, Value], address: Address, renderer: Renderer
    ) -> None:
        self.name, self.id, self.pinned = name, id, pinned
        self.address, self.renderer = address, renderer
        self._prose_count = 0

    @cached_property
    def widget(self) -> Widget:
        """The widget, which is not imported for a fragment that only passes its place."""
        return widgets()[self.name]

    def key(self, name: str) -> str:
        """Return the query parameter that holds one of this placement's settings."""
        unprefixed = self.address.standalone or (self._is_shared(name) and name not in self.pinned)
        return name if unprefixed else f"{self.id}.{name}"

    def _is_shared(self, name: str) -> bool:
        return self.widget.shares_settings and name in SHARED_SETTINGS

    @cached_property
    def _given(self) -> dict[str, str]:
        """The query parameter that gives each setting.

        `<id>.<name>` overrides a pinned value, which overrides `<name>`. `<id>.corpus` also overrides `text`.
        """
        query, prefix = self.address.query, f"{self.id}."
        own = {key.removeprefix(prefix): key for key in query if key.startswith(prefix)}
        if not (self.widget.shares_settings or self.address.standalone):
            return own
        overridden = {*self.pinned, *["text"] * ("corpus" in own)}
        return {name: name for name in query if name in self.widget.fields and name not in overridden} | own

    @cached_property
    def _outcome(self) -> Outcome:
        """Run the widget. While it refuses a setting that the address gives, run it again without that one.

        A setting that may not give way is the reader's to correct, and the run without it only fills in the
        other controls.
        """
        given, outcome = dict(self._given), Outcome()
        while True:
            try:
                raw = {name: self.address.query[key] for name, key in given.items()}
                outcome.settings = self.widget.resolve(
                    self.widget.settings.with_page_defaults({**self.pinned, **raw})
                )
                if (
                    current_budget().is_low
                    and (outcome.error or not self._is_alone)
                    and not self.address.site
                ):
                    raise DeferredError("This figure is computed by itself, after the rest of the page.")
                with drafting(is_allowed=self.address.allows_draft) as draft:
                    outcome.result = self.widget.result_for(outcome.settings)
                outcome.is_draft = draft.is_made
                return outcome
            except BusyError:
                raise
            except GloveLabError as error:
                if error.setting not in given or isinstance(error, NeedsJobError | LimitError):
                    outcome.error = outcome.error or error
                    return outcome
                del given[error.setting]
                if outcome.error is None and self._may_give_way(error.setting):
                    outcome.misfits += (error.setting,)
                else:
                    outcome.error = outcome.error or error

    @property
    def is_fixed(self) -> bool:
        """Whether the page has nowhere to ask for another result. The settings are then printed."""
        return self.address.site is not None and self.name in SERVER_WIDGETS

    @property
    def written_at(self) -> dict[str, str | None]:
        """The value in force under each parameter that the widget reads, its aliases included.

        A published page compares its address with these, to tell whether its own result will do.
        """
        values = {self.key(name): self.values.get(name) for name in self.widget.fields}
        return values | {alias: None for alias, name in URL_ALIASES.items() if name in values}

    @property
    def _is_alone(self) -> bool:
        return self.address.only is not None or self.address.standalone

    def _may_give_way(self, name: str) -> bool:
        """Return whether a setting is the widget's own and older than the latest move.

        A text that the reader typed, or a file that they chose, never gives way.
        """
        key, field = self._given[name], self.widget.fields.get(name)
        if field is None or self._is_shared(name) or key not in self.address.earlier:
            return False
        return field.kind not in ("text", "menu") or key in query_changes.undo_of(self.address.query)

    @property
    def result(self) -> Result | None:
        """The result, or None with the reason in `error`."""
        return None if self.error else self._outcome.result

    @property
    def settings(self) -> WidgetSettings | None:
        return self._outcome.settings

    @property
    def error(self) -> GloveLabError | None:
        return self._outcome.error

    @cached_property
    def values(self) -> dict[str, str]:
        """Every setting in force, as text. One that was refused has the value that was asked for."""
        outcome = self._outcome
        values: dict[str, Any]
        if outcome.result is not None:
            values = dict(outcome.result.settings)
        elif outcome.settings is not None:
            values = outcome.settings.model_dump()
        else:
            defaults = {name: info.default for name, info in self.widget.settings.model_fields.items()}
            values = defaults | self.widget.settings.with_page_defaults(self.pinned)
        if self.problem:
            values |= {name: value for name, value in self._asked.items() if value or name == "text"}
        elif outcome.result is not None:
            values |= {name: min(values[name], end) for name, end in self._ends.items()}
        return {name: to_query_value(value) for name, value in values.items() if value is not None}

    @property
    def _asked(self) -> dict[str, str]:
        """The settings that the address gives, apart from those that gave way."""
        return {
            name: self.address.query[key]
            for name, key in self._given.items()
            if name not in self._outcome.misfits
        }

    @property
    def _ends(self) -> dict[str, Any]:
        """The maximum of each slider that takes it from the result."""
        return {
            name: getattr(self._outcome.result, field.control.max_from)
            for name, field in self.widget.fields.items()
            if field.control.max_from and self._outcome.result is not None
        }

    @property
    def dropped(self) -> list[str]:
        """The query parameters to take out of the address.

        They are the settings that gave way, and any slider that is back at its default place, the end.
        That one then stays at the end when the end moves.
        """
        at_end = [
            name
            for name, end in self._ends.items()
            if name in self._asked
            and self.result is not None
            and self.widget.settings.model_fields[name].default is None
            and self.values[name] == to_query_value(end)
        ]
        return [self._given[name] for name in (*self._outcome.misfits, *at_end)]

    @cached_property
    def prompts(self) -> dict[str, str]:
        """For each box of words that the reader emptied and the widget cannot do without, what stands in."""
        emptied = [name for name, value in self._asked.items() if not value and name != "text"]
        kinds = {name: self.widget.fields[name].kind for name in emptied if self.values.get(name)}
        return {
            name: f"Type a word. Until then it is “{self.values[name][:40]}”."
            if kind == "word"
            else "Type some words. Until then an example is shown."
            for name, kind in kinds.items()
            if kind in ("word", "line", "text")
        }

    def is_optional(self, field: ControlSpec) -> bool:
        """Return whether a control shows only while it has a value. A link that asks for it makes it stay."""
        return field.name == "text" and self.address.controls is None

    def is_hidden(self, field: ControlSpec) -> bool:
        return self.is_optional(field) and field.name not in self.values

    def checksums(self, fields: list[ControlSpec]) -> str:
        """Return the checksums by which a form of these controls tells which ones the reader changed."""
        return query_changes.checksums({self.key(field.name): self.shown(field.name) for field in fields})

    def shown(self, name: str) -> str:
        """Return what a setting's control holds."""
        return "" if name in self._blank else self.values.get(name, "")

    @property
    def _blank(self) -> list[str]:
        """The settings whose controls show no value: emptied boxes, and a corpus that a text has replaced."""
        return [*self.prompts, *["corpus"] * ("text" in self.values)]

    @cached_property
    def query(self) -> str:
        """The query string that gives the same result from /api/<name> or /embed/<name>."""
        return urlencode(self.values)

    @property
    def needs_job(self) -> bool:
        return isinstance(self.error, NeedsJobError)

    @property
    def is_draft(self) -> bool:
        """Whether the result goes without most of its seeds. A draft has no prose, and is not cached."""
        return self._outcome.is_draft

    @property
    def is_deferred(self) -> bool:
        return isinstance(self.error, DeferredError)

    @property
    def problem(self) -> GloveLabError | None:
        """The error, unless it only means that the result comes later."""
        return None if self.needs_job or self.is_deferred else self.error

    @property
    def cacheable(self) -> bool:
        """Whether the result depends on the URL alone, and on no upload that can be added or deleted."""
        menus = [name for name, field in self.widget.fields.items() if field.kind == "menu"]
        is_whole = self.result is not None and not self.is_draft
        return is_whole and all(name == "corpus" and self.values[name] in BUILT_IN for name in menus)

    def _menu_choices(self, menu: Any) -> list[tuple[str, str]]:
        """Return the (value, label) pairs of a menu. That of vectors ends with the current fit."""
        if menu in ("first side", "second side"):
            return library.side_choices(self.address.request, self.values, is_second=menu == "second side")
        own = [(OWN_FIT, "Trained on the current corpus")] if menu == "vectors" else []
        return library.choices(self.address.request, menu) + own

    def options(self, field: ControlSpec) -> Sequence[tuple[str, str]]:
        """Return the (value, label) pairs that a control offers. A slider or a box has none."""
        if field.kind == "switch":
            names = {"true": "on", "false": "off", **field.control.names}
            return [(value, names[value]) for value in ("true", "false")]
        return self._menu_choices(field.control.menu) if field.kind == "menu" else field.options

    def slider_max(self, field: ControlSpec) -> float | None:
        """Return a slider's maximum, which may depend on the result."""
        return self._ends.get(field.name, field.maximum)

    @property
    def state(self) -> dict[str, Any]:
        """The data with which the page's script updates the controls to match the result."""
        return {
            "values": self.values,
            "ends": {
                name: self.slider_max(field)
                for name, field in self.widget.fields.items()
                if field.control.max_from
            },
            "own": list(self.pinned),
            "blank": self._blank,
            "prompts": self.prompts,
            "dropped": self.dropped,
        }

    def set(self, text: str, /, **changes: Value) -> Markup:
        """Return a link that changes this widget's settings. None puts a setting back to its default."""
        return self._link(text, changes)

    def example(self, text: str, /, **changes: Value) -> Markup:
        """Return a link like `set`'s that first undoes the examples followed before it."""
        return self._link(text, changes, "replaces")

    def further(self, text: str, /, **changes: Value) -> Markup:
        """Return a link that takes the case on screen a step further. The next example undoes it."""
        return self._link(text, changes, "adds")

    def _link(self, text: str, changes: Mapping[str, Value], example: Example | None = None) -> Markup:
        if self.is_fixed:  # The link leads nowhere, and reads as plain text.
            return Markup('<a class="set">{}</a>').format(text)
        keyed = {self.key(name): value for name, value in changes.items()}
        return self.address.link(text, keyed, self.id, example=example)

    def show(
        self,
        controls: str | None = None,
        *,
        folded: str | None = None,
        exact: bool = False,
        title: str = "",
        **options: Any,
    ) -> Markup:
        """Render the controls and the result. `options` go to the widget's template.

        The address's own `controls` take the place of these and the `folded` ones, unless they are `exact`.
        A `title` takes the place of the widget's own.
        """
        if not self.address.asks_for(self.id):
            return Markup()
        view = self.renderer.region(
            f"{self.id}-view",
            self.renderer.include("frame/view.html", w=self, body=self._render_body(options)),
        )
        if self.address.fragment and not self.address.wants_form:
            return view
        names = self.widget.controls if controls is None else controls.split()
        more = self.widget.folded if folded is None else folded.split()
        if self.address.controls is not None and not exact:
            names, more = [name for name in self.address.controls if name in self.widget.fields], []
        whole = self.renderer.include(
            "frame/widget.html",
            w=self,
            title=title or self.widget.title,
            in_sight=[self.widget.fields[name] for name in names],
            folded=[self.widget.fields[name] for name in more if name not in names],
            view=view,
        )
        return self.renderer.region(f"{self.id}-whole", whole) if self.address.fragment else whole

    def prose(
        self, caller: Callable[[Result | None, WidgetSettings | None], str], *, early: bool = False
    ) -> Markup:
        """Render paragraphs that update with the result, anywhere on the page.

        A template uses it as `{% call(r, s) w.prose() %}`, where `r` is the result and `s` the settings.
        `early` paragraphs show while the result waits for a job, when `r` is None.
        """
        self._prose_count += 1
        if not self.address.asks_for(self.id) or self.is_draft:
            return Markup()
        is_shown = self.result is not None or (early and self.needs_job)
        text = caller(self.result, self.settings) if is_shown else ""
        return self.renderer.region(f"{self.id}-prose-{self._prose_count}", Markup(text), "live")

    def _render_body(self, options: dict[str, Any]) -> Markup:
        if self.result is None:
            return Markup()
        template = f"widgets/{self.name}.html"
        try:
            with overrun_as_error():
                return self.renderer.include(template, r=self.result, s=self.settings, w=self, **options)
        except (NeedsJobError, OverBudgetError) as error:  # a figure's fit has left the cache, or it is slow
            self._outcome.error = error
            return Markup()
