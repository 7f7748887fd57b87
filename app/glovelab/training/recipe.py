"""Every setting between a text and its vectors: the paper's, and those of the steps that it does not have."""

import math
from dataclasses import dataclass, replace
from typing import Any

from glovelab.errors import GloveLabError
from glovelab.glove.hyperparameters import SMALL_TEXT_WORDS, FitSettings, TextSettings, Window, best_preset
from glovelab.setting_spec import SettingGroup, aliases_of, require_setting, setting


@dataclass(frozen=True)
class PhraseSettings(SettingGroup):
    """The settings of `phrases.join_phrases`. They decide what a word is, so `plain` allows them."""

    phrases: bool = setting(False, "Join pairs of words that keep close company, such as new_york.")
    phrase_threshold: float = setting(0.5, "The lowest normalised PMI at which a pair is joined.", ge=0, le=1)


@dataclass(frozen=True)
class CountSettings(Window, PhraseSettings, TextSettings):
    """The settings that cannot change once a table is counted."""

    thin: float = setting(
        0.0, "Thin out words with more than this share of the text.", extension=True, tuned=3e-4, long=5e-4
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        require_setting(
            "thin", self.thin, 0 <= self.thin < math.inf, "0 (off) or a small share, such as 1e-4"
        )


@dataclass(frozen=True)
class NegativeSettings(SettingGroup):
    """The settings of `negatives.add_negatives`."""

    empties: float = setting(
        0.0, "Empty cells drawn for each filled one.", ge=0, le=20, extension=True, tuned=4.0, long=3.0
    )
    shift: float = setting(
        0.0, "Added to each count before its logarithm.", extension=True, tuned=0.15, long=0.12
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        shift = self.shift
        require_setting("shift", shift, shift == 0 or 1e-6 <= shift <= 1e6, "0 (off) or from 1e-6 to 1e6")
        require_setting("shift", shift, bool(shift or not self.empties), "above 0 unless empties is 0")


@dataclass(frozen=True)
class Recipe(FitSettings, NegativeSettings, CountSettings):
    """The settings of a run, from tokenising to post-processing."""

    centre: bool = setting(False, "Subtract the mean vector.", extension=True, tuned=True)
    drop_components: int = setting(0, "Remove so many leading principal components.", extension=True)
    whiten: float = setting(
        0.0, "Even out the components; 1 makes all alike.", ge=0, le=1, extension=True, tuned=0.4
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        dropped = self.drop_components
        require_setting("drop_components", dropped, 0 <= dropped < self.width, "from 0 to less than width")


@dataclass(frozen=True)
class StaySettings(SettingGroup):
    """How firmly words are held near earlier vectors. Only a run that has such vectors takes these."""

    stay: bool = setting(False, "Hold the shared words near their start, as Mittens does.")
    stay_weight: float = setting(1.0, "How firmly: the weight μ of Mittens' penalty.", ge=0, le=1_000_000)


SETTING_NAMES = tuple(Recipe.specs())
COUNTING_SETTINGS = tuple(CountSettings.specs())
EXTENSIONS = tuple(name for name, spec in Recipe.specs().items() if spec.extension)
ALIASES = aliases_of(Recipe.specs().values())

ESSAY, PLAIN = Recipe.preset("essay"), Recipe.preset("plain")
TUNED, LONG = Recipe.preset("tuned"), Recipe.preset("long")
LONG_DEFAULTS = {name: value for name, value in LONG.as_dict().items() if value != getattr(TUNED, name)}
"""The defaults that a long text changes."""
SHORTER_TEXT_DEFAULTS = {name: getattr(TUNED, name) for name in LONG_DEFAULTS}
"""What it changes them from. Given as settings, they train a long text as a shorter one is trained."""
START_DEFAULTS: dict[str, Any] = {"rate": 0.03, "centre": False, "whiten": 0.0}
"""The defaults that a start changes. Larger steps would erase it, and post-processing leave its space."""


def make_recipe(
    given: dict[str, Any], *, plain: bool, length: int = SMALL_TEXT_WORDS, defaults: Recipe | None = None
) -> Recipe:
    """Return a recipe with the `given` settings, over the defaults for a text of `length` words.

    Any `defaults` that are named take the place of those, unless the text is small.
    """
    for name, value in given.items():
        if name not in SETTING_NAMES:
            raise GloveLabError(
                f"{name} is not a setting. They are {', '.join(SETTING_NAMES)}.", setting=name
            )
        if value is not None:
            Recipe.specs()[name].checked(value)
        if plain and name in EXTENSIONS and value:
            raise GloveLabError(f"plain turns {name} off, so give only one of the two.", setting=name)
    if "phrase_threshold" in given and not given.get("phrases"):
        raise GloveLabError(
            "phrase_threshold needs --phrases (in Python, phrases=True).", setting="phrase_threshold"
        )
    named = None if length < SMALL_TEXT_WORDS else PLAIN if plain else defaults
    return replace(named or Recipe.preset(best_preset(length)), **given)
