"""Every setting between a text and its vectors, and the defaults that suit each kind of text."""

import math
from dataclasses import asdict, dataclass, fields, replace
from numbers import Integral, Real
from typing import Any, TypeVar, get_args

from glovelab.errors import GloveLabError
from glovelab.glove.hyperparameters import Distance, FitSettings, Order, Rule, Side, Window, check_setting
from glovelab.glove.tokenize import Split, Tokenizer

SMALL_TEXT_WORDS = 10_000
"""A text of fewer words than this takes the essay's defaults."""

# For each type of numeric field: the type that it accepts, the type that it stores, and its name in errors.
_INTEGER_RULE = Integral, int, "a whole number"
_NUMBER_RULES: dict[Any, tuple[type, type, str]] = {
    int: _INTEGER_RULE,
    int | None: _INTEGER_RULE,
    float: (Real, float, "a number"),
}
_Settings = TypeVar("_Settings", Window, FitSettings)


@dataclass(frozen=True)
class Recipe:
    """The settings of a run, from tokenising to post-processing.

    The defaults here are plain GloVe, with the settings of its authors' demo.
    """

    split: Split = "line"
    tokens: Tokenizer = "words"
    min_count: int = 5
    max_vocab: int | None = None
    reach: int = 15
    distance: Distance = "harmonic"
    side: Side = "both"
    thin: float = 0.0
    empties: float = 0.0
    shift: float = 0.0
    cap: float = 10.0
    alpha: float = 0.75
    width: int = 100
    passes: int = 15
    rate: float = 0.05
    decay: float = 0.0
    seed: int = 0
    rule: Rule = "stanford"
    order: Order = "blocked"
    centre: bool = False
    drop_components: int = 0
    whiten: float = 0.0

    def __post_init__(self) -> None:
        for field in fields(self):
            if field.type in _NUMBER_RULES and (value := getattr(self, field.name)) is not field.default:
                accepted_type, convert, expected = _NUMBER_RULES[field.type]
                check_setting(self, field.name, isinstance(value, accepted_type), expected)
                object.__setattr__(self, field.name, convert(value))  # numpy's numbers are not JSON
        for name, choices in ("split", get_args(Split)), ("tokens", get_args(Tokenizer)):
            check_setting(self, name, getattr(self, name) in choices, " or ".join(choices))
        check_setting(self, "min_count", self.min_count >= 1, "at least 1")
        check_setting(self, "max_vocab", self.max_vocab is None or self.max_vocab >= 2, "at least 2")
        check_setting(self, "thin", 0 <= self.thin < math.inf, "0 (off) or a small share, such as 1e-4")
        check_setting(self, "empties", 0 <= self.empties <= 20, "from 0 to 20")
        check_setting(
            self, "shift", self.shift == 0 or 1e-6 <= self.shift <= 1e6, "0 (off) or from 1e-6 to 1e6"
        )
        check_setting(self, "shift", bool(self.shift or not self.empties), "above 0 unless empties is 0")
        check_setting(self, "whiten", 0 <= self.whiten <= 1, "from 0 to 1")
        self._extract(Window)
        self._extract(FitSettings)
        check_setting(
            self, "drop_components", 0 <= self.drop_components < self.width, "from 0 to less than width"
        )

    @property
    def window(self) -> Window:
        return self._extract(Window)

    @property
    def fit_settings(self) -> FitSettings:
        return self._extract(FitSettings)

    def _extract(self, kind: type[_Settings]) -> _Settings:
        """Return the `Window` or the `FitSettings` that has this recipe's values."""
        return kind(
            **{field.name: getattr(self, field.name) for field in fields(kind) if field.name in SETTING_NAMES}
        )


SETTING_NAMES = tuple(field.name for field in fields(Recipe))
COUNTING_SETTINGS = SETTING_NAMES[: SETTING_NAMES.index("empties")]
"""The settings that cannot change once a table is counted."""
EXTENSIONS = ("thin", "empties", "shift", "decay", "centre", "drop_components", "whiten")
"""The settings for steps that are not in the paper. Each is off at 0."""

PLAIN = Recipe()
ESSAY = Recipe(
    min_count=1,
    reach=2,
    **{name: value for name, value in asdict(FitSettings()).items() if name in SETTING_NAMES},
)
TUNED = Recipe(
    reach=5,
    thin=3e-4,
    empties=4.0,
    shift=0.15,
    cap=100.0,
    alpha=0.35,
    passes=8,
    rate=0.17,
    decay=0.022,
    rule="accumulating",
    centre=True,
    whiten=0.4,
)
"""Chosen by measured quality on real text: see docs/speed.md."""


def make_recipe(
    given: dict[str, Any], *, plain: bool, length: int = SMALL_TEXT_WORDS, defaults: Recipe = TUNED
) -> Recipe:
    """Return a recipe with the `given` settings, over the defaults for a text of `length` words."""
    for name, value in given.items():
        if name not in SETTING_NAMES:
            raise GloveLabError(
                f"{name} is not a setting. They are {', '.join(SETTING_NAMES)}.", setting=name
            )
        if plain and name in EXTENSIONS and value:
            raise GloveLabError(f"plain turns {name} off, so give only one of the two.", setting=name)
    return replace(ESSAY if length < SMALL_TEXT_WORDS else PLAIN if plain else defaults, **given)
