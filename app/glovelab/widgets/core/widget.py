"""A widget is declared once: settings, a function to a typed result, and a template of the same name."""

import inspect
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, TypeVar, get_type_hints

from pydantic import BaseModel, Field

from glovelab.widgets.core import pipeline
from glovelab.widgets.core.controls import ControlSpec, describe
from glovelab.widgets.core.settings import Settings, Value

Compute = TypeVar("Compute", bound=Callable[[Any], "Result"])


class Result(BaseModel):
    """A widget's findings, which are its JSON. What only serves drawing belongs in its methods."""

    settings: dict[str, Value] = Field({}, description="Every setting that gave this result, spelt out.")


@dataclass(frozen=True)
class Widget:
    name: str
    title: str
    about: str
    settings: type[Settings]
    result: type[Result]
    compute: Callable[[Any], Result]
    controls: tuple[str, ...]
    """The settings that are offered beside it, unless a page chooses others."""

    @cached_property
    def fields(self) -> dict[str, ControlSpec]:
        return {name: describe(name, info) for name, info in self.settings.model_fields.items()}

    def resolve(self, raw: Mapping[str, Any]) -> Settings:
        """The settings of a query, with the defaults that suit its corpus filled in."""
        return pipeline.with_defaults(self.settings.parse(raw))

    def spelt_out(self, raw: Mapping[str, Any]) -> dict[str, Value]:
        return self.resolve(raw).model_dump()

    def answer(self, settings: Settings) -> Result:
        """The result. A setting left to the widget is spelt out from the result's field of the same name."""
        result = self.compute(settings)
        values = settings.model_dump()
        for name, value in values.items():
            if value is None and isinstance(picked := getattr(result, name, None), str | int | float):
                values[name] = picked
        return result.model_copy(update={"settings": values})

    def run(self, raw: Mapping[str, Any]) -> Result:
        return self.answer(self.resolve(raw))


DECLARED: dict[str, Widget] = {}


def widget(name: str, title: str, *, controls: str = "") -> Callable[[Compute], Compute]:
    """Declare a function as a widget. Its annotations give the two models, and its docstring the docs."""

    def declare(compute: Compute) -> Compute:
        if name in DECLARED:
            raise ValueError(f"Two widgets are called {name}.")
        settings, result = get_type_hints(compute).values()
        about = inspect.getdoc(compute) or title
        DECLARED[name] = Widget(name, title, about, settings, result, compute, tuple(controls.split()))
        return compute

    return declare
