"""The widgets. NAME_widget.py declares the one at /api/NAME, and templates/widgets/NAME.html shows it.

A widget is its settings, and a function from them to a typed result.
"""

import inspect
import pkgutil
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import cache
from importlib import import_module
from typing import Any, TypeVar, get_type_hints

from pydantic import BaseModel, Field

from glovelab.caching import cached_property
from glovelab.jobs import work
from glovelab.pipeline import stages
from glovelab.pipeline.controls import ControlSpec, control_spec
from glovelab.pipeline.settings import Settings, Value, WidgetSettings

Compute = TypeVar("Compute", bound=Callable[[Any], "Result"])

DECLARED: dict[str, "Widget"] = {}
"""The widgets declared so far, by name."""


class Result(BaseModel):
    """The base of every widget's result. Its fields are the widget's JSON.

    Whatever is needed only for drawing belongs in methods.
    """

    settings: dict[str, Value] = Field({}, description="Every setting that gave this result, spelt out.")


@dataclass(frozen=True)
class Widget:
    """A declared widget: its name, its description, its two models and the function that computes it."""

    name: str
    title: str
    about: str
    settings: type[WidgetSettings]
    result: type[Result]
    compute: Callable[[Any], Result]
    controls: tuple[str, ...]
    """The settings that are offered beside it, unless a page chooses others."""
    folded: tuple[str, ...] = ()
    """Further settings, which are offered when the reader asks."""
    picture_first: bool = False
    """Whether its controls go under its result."""

    @property
    def shares_settings(self) -> bool:
        """Whether it follows the corpus, the reach and the other settings of the whole page."""
        return issubclass(self.settings, Settings)

    @property
    def offered(self) -> tuple[str, ...]:
        """The settings that have a control beside it, in sight or folded."""
        return self.controls + self.folded

    @cached_property
    def fields(self) -> dict[str, ControlSpec]:
        """The control for each setting, by name."""
        return {name: control_spec(name, info) for name, info in self.settings.model_fields.items()}

    def resolve(self, raw: Mapping[str, Any]) -> WidgetSettings:
        """Return the settings of a query, with the defaults that suit its corpus filled in."""
        settings = self.settings.parse(raw)
        return stages.with_defaults(settings) if isinstance(settings, Settings) else settings.completed()

    def resolved_values(self, raw: Mapping[str, Any]) -> dict[str, Value]:
        """Return the value of every setting for a query, defaults included."""
        return self.resolve(raw).model_dump()

    def result_for(self, settings: WidgetSettings) -> Result:
        """Compute the result within the request's budget, and record the settings in it.

        A setting that was None takes the value that the widget picked: the result's field of the same name.
        """
        values = settings.model_dump()
        key = ("widget", self.name, *values.values())
        result = work.within_budget(key, self.result, lambda: self.compute(settings))
        for name, value in values.items():
            if value is None and isinstance(picked := getattr(result, name, None), str | int | float):
                values[name] = picked
        return result.model_copy(update={"settings": values})

    def run(self, raw: Mapping[str, Any]) -> Result:
        """Compute the result for a query."""
        return self.result_for(self.resolve(raw))


def widget(
    name: str, title: str, *, controls: str = "", folded: str = "", picture_first: bool = False
) -> Callable[[Compute], Compute]:
    """Return a decorator that declares a function as a widget.

    The function's annotations give the settings and result models, and its docstring is the description
    that readers see. `controls` names the settings to offer, separated by spaces, and `folded` those
    to offer on request.
    """

    def declare(compute: Compute) -> Compute:
        if name in DECLARED:
            raise ValueError(f"Two widgets are called {name}.")
        settings, result = get_type_hints(compute).values()
        about = inspect.getdoc(compute) or title
        offered = tuple(controls.split()), tuple(folded.split())
        DECLARED[name] = Widget(name, title, about, settings, result, compute, *offered, picture_first)
        return compute

    return declare


class WidgetRegistry(Mapping[str, Widget]):
    """The widgets by name. Each module is imported when its widget is first wanted.

    So a browser starts sooner, and never meets the libraries of the widgets that it cannot run.
    """

    def __init__(self) -> None:
        found = [
            module.name for module in pkgutil.walk_packages(__path__, f"{__name__}.") if not module.ispkg
        ]
        self._modules = dict(
            sorted((name.rpartition(".")[2].removesuffix("_widget"), name) for name in found)
        )

    def __getitem__(self, name: str) -> Widget:
        if name not in DECLARED:
            import_module(self._modules[name])
        return DECLARED[name]

    def __contains__(self, name: object) -> bool:
        return name in self._modules

    def __iter__(self) -> Iterator[str]:
        return iter(self._modules)

    def __len__(self) -> int:
        return len(self._modules)


@cache
def widgets() -> Mapping[str, Widget]:
    """Return every widget by name, in alphabetical order."""
    return WidgetRegistry()


def run_widget(name: str, query: dict[str, str]) -> Result:
    """Compute the result of the widget with this name. A job's process calls this."""
    return widgets()[name].run(query)
