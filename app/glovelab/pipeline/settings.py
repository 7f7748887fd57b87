"""The settings that widgets share. One name serves the URL, the JSON and the control."""

from collections.abc import Mapping
from functools import cache
from typing import Annotated, Any, Literal, Self, get_args

from pydantic import BaseModel, ConfigDict, Field, ValidationError
from pydantic_core import ErrorDetails

from glovelab.errors import GloveLabError
from glovelab.glove.hyperparameters import (
    SMALL_TEXT_WORDS,
    Distance,
    FitSettings,
    Order,
    Rule,
    Side,
    Split,
    TextSettings,
    Window,
    best_preset,
)
from glovelab.pipeline.controls import Control, control_spec
from glovelab.setting_spec import Preset, aliases_of, resolve_aliases

Value = str | bool | int | float | None

RecipeName = Literal["paper", "best"]
RECIPE_TITLES = {"paper": "the paper’s", "best": "best for this much text"}

_SPECS = TextSettings.specs() | Window.specs() | FitSettings.specs()

URL_ALIASES = aliases_of(_SPECS.values())
PRESET_DEFAULTS: dict[Preset, dict[str, Value]] = {
    preset: {
        name: spec.defaults[preset]
        for name, spec in _SPECS.items()
        if spec.defaults[preset] != spec.defaults["essay"] and not spec.extension
    }
    for preset in get_args(Preset)
}
"""Where each preset differs from the essay's defaults, in the settings that pages have."""

DEFAULT_VECTORS = "encyclopedia"
"""The vectors that pages show. The JSON API's default is `english`, on which existing programs rely."""

MAX_TEXT_LENGTH = 2000
"""The most characters that a reader may type into a widget. They travel in the page's address."""

Word = Annotated[str | None, Field(max_length=200)]
"""A word that the reader may name. Left out, the widget picks one, and its result says which."""

_CAPS = (0.5, 1, 1.5, 2, 3, 4, 5, 6, 7.5, 9, 10, 15, 20, 30, 50, 75, 100, 150, 200, 300, 500, 1000)
_WIDTHS = (1, 2, 3, 4, 5, 6, 8, 10, 12, 16, 20, 25, 32, 40, 50, 75, 100, 150, 200, 300)
_PASSES = (1, 2, 3, 5, 8, 10, 15, 20, 25, 30, 40, 50, 75, 100, 150, 200, 300, 500)
_RATES = (0.001, 0.002, 0.005, 0.01, 0.02, 0.03, 0.05, 0.07, 0.1, 0.15, 0.2, 0.3, 0.5, 1)
_MIN_COUNTS = (1, 2, 3, 4, 5, 7, 10, 20, 50, 100)

REACH = Control("Reach", usual_name="window size")
CAP = Control("Cap", usual_name="x_max", stops=_CAPS)
WIDTH = Control("Width", usual_name="dimensions", stops=_WIDTHS)


def recipe_preset(recipe: RecipeName, length: int) -> Preset:
    """Return a recipe's defaults for a text of this many words. For a small one, both take the essay's."""
    return "large" if recipe == "paper" and length >= SMALL_TEXT_WORDS else best_preset(length)


def _declared(name: str, **narrower: float) -> Any:
    """Return the pydantic field of a declared hyperparameter. A page may allow a `narrower` range."""
    spec = _SPECS[name]
    bounds: dict[str, Any] = {"gt": spec.gt, "ge": spec.ge, "le": spec.le} | narrower
    return Field(spec.defaults["essay"], description=spec.help, **bounds)


class WidgetSettings(BaseModel):
    """The base of all settings. A widget that needs no corpus subclasses this to declare its own."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)

    @classmethod
    def parse(cls, raw: Mapping[str, Any]) -> Self:
        """Return validated settings from a query, which may use aliases, or raise GloveLabError.

        An empty value means "not given", except that an empty `text` counts as a text.
        """
        raw = resolve_aliases(raw, URL_ALIASES)
        given = {name: value for name, value in raw.items() if name not in cls.model_fields or value != ""}
        if "text" in raw:
            given["text"] = raw["text"]
        try:
            return cls.model_validate(given)
        except ValidationError as error:
            raise settings_error(error.errors()[0], tuple(cls.model_fields)) from None

    @classmethod
    def with_page_defaults(cls, raw: Mapping[str, Any]) -> dict[str, Any]:
        """Return a page's query, with the `on_pages` default of each setting that it leaves out or empty."""
        return {**raw, **{name: raw.get(name) or value for name, value in _page_defaults(cls).items()}}

    def completed(self) -> Self:
        """Return the settings with any defaults that depend on others."""
        return self

    def replace(self, **changes: Value) -> Self:
        """Return a copy with these settings changed. The new values are not validated."""
        return self.model_copy(update=changes)


class Settings(WidgetSettings):
    """The settings of the corpus, the window and the fit. A widget subclasses this to add its own."""

    corpus: Annotated[str, Control("Corpus", menu="corpus")] = Field(
        "two-topics", max_length=80, description="A built-in name, or the id of a corpus that was added."
    )
    text: Annotated[str | None, Control("Text", kind="text")] = Field(
        None,
        max_length=MAX_TEXT_LENGTH,
        description="A short text in place of the corpus. It is never stored.",
    )
    split: Annotated[Split, Control("Split by")] = _declared("split")
    reach: Annotated[int, REACH] = _declared("reach", le=20)
    distance: Annotated[
        Distance, Control("Distance", names={"harmonic": "harmonic, 1/d", "uniform": "uniform, 1"})
    ] = _declared("distance")
    side: Annotated[Side, Control("Side")] = _declared("side")
    min_count: Annotated[int, Control("Min count", stops=_MIN_COUNTS)] = _declared("min_count", le=10**9)
    cap: Annotated[float, CAP] = _declared("cap", le=1e12)
    alpha: Annotated[float, Control("Alpha", step=0.05)] = _declared("alpha")
    width: Annotated[int, WIDTH] = _declared("width", le=300)
    passes: Annotated[int, Control("Epochs", stops=_PASSES)] = _declared("passes", ge=1, le=1000)
    rate: Annotated[float, Control("Learning rate", stops=_RATES, step=0.01)] = _declared("rate", le=1e12)
    seed: Annotated[int, Control("Random seed", kind="number")] = _declared("seed", le=2**32)
    rule: Annotated[Rule, Control("AdaGrad variant", names={"accumulating": "textbook"})] = _declared("rule")
    order: Annotated[Order, Control("Order of updates")] = _declared("order")

    @property
    def fit_settings(self) -> FitSettings:
        return FitSettings(
            **{name: value for name, value in vars(self).items() if name in FitSettings.specs()}
        )

    @property
    def recipe_name(self) -> RecipeName:
        return "paper"


class RecipeSettings(Settings):
    """The settings of a fit that need not follow the paper."""

    recipe: Annotated[RecipeName, Control("Recipe", names=RECIPE_TITLES)] = Field(
        "paper",
        description="With best, the fit takes the defaults of `glovelab train`, and its steps that are not "
        "in the paper. Under 10,000 words the two are the same.",
    )

    @property
    def recipe_name(self) -> RecipeName:
        return self.recipe


@cache
def _page_defaults(model: type[WidgetSettings]) -> dict[str, str]:
    controls = {name: control_spec(name, info).control for name, info in model.model_fields.items()}
    return {name: control.on_pages for name, control in controls.items() if control.on_pages}


class VectorSettings(Settings):
    """The settings of a widget that works on any vectors. Get the vectors from `stages.vectors`."""

    vectors: Annotated[str, Control("Vectors", menu="vectors", on_pages=DEFAULT_VECTORS)] = Field(
        "english",
        max_length=80,
        description="A built-in set (encyclopedia, the better one, or english), the id of vectors that were "
        "added, or fit for the corpus's own.",
    )


SHARED_SETTINGS = tuple(VectorSettings.model_fields)
"""The names of the settings that apply to a whole page, and carry over from page to page."""


def settings_error(problem: ErrorDetails, known: tuple[str, ...] = ()) -> GloveLabError:
    """Return a pydantic error as a GloveLabError that names the setting, its value and what is allowed."""
    name = str(problem["loc"][-1])[:60] if problem["loc"] else "The request"
    if problem["type"] == "extra_forbidden":
        options = f" The settings are {', '.join(known)}." if known else ""
        return GloveLabError(f"There is no setting called “{name}”.{options}", setting=name)
    if problem["type"] == "missing":
        return GloveLabError(f"{name} is missing.", setting=name)
    value = str(problem["input"])
    value = value if len(value) <= 40 else f"{value[:40]}…"
    requirement = problem["msg"].removeprefix("Value error, ").split(", unable to")[0].rstrip(".")
    for subject in ("Input ", "String "):
        requirement = requirement.replace(subject, "It ")
    if name == "text" and problem["type"] == "string_too_long":
        requirement += ". Add a longer text as a corpus, in the lab"
    return GloveLabError(f"{name} cannot be “{value}”. {requirement}.", setting=name)
