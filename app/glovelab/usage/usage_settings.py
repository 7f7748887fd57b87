"""The settings of a comparison: its own, and those of `train` that it takes."""

from dataclasses import dataclass
from typing import Any

from glovelab.setting_spec import SettingGroup, setting
from glovelab.training.recipe import TUNED, Recipe, make_recipe

RECIPE_SETTINGS = ("split", "min_count", "phrases", "phrase_threshold", "reach", "width", "passes", "seed")

MIN_DOCUMENTS = 5
"""With fewer a side, there are too few ways to split the documents for any difference to stand out."""
NEIGHBOURS = 10
"""How many neighbours are listed for a word."""


def usage_recipe(given: dict[str, Any], length: int) -> Recipe:
    """Return the recipe of a comparison's fits. However long the text, a word's context is on both sides."""
    return make_recipe(given, plain=False, length=length, defaults=TUNED)


@dataclass(frozen=True)
class UsageSettings(SettingGroup):
    """The settings that `train` does not have."""

    runs: int = setting(10, "How many times to train each side on resampled documents.", ge=2, le=100)
    min_uses: int = setting(
        2, "How often a side must use a word for it to be tested, or listed as a neighbour.", ge=2, tuned=20
    )
