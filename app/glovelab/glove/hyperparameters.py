"""The hyperparameters of reading, counting and training. Each is declared here and nowhere else.

`training.recipe` adds those of the steps that are not in the paper.
"""

from dataclasses import dataclass
from typing import Literal

from glovelab.setting_spec import Preset, SettingGroup, setting

SMALL_TEXT_WORDS = 10_000
"""A text of fewer words than this takes the essay's defaults."""
LONG_TEXT_WORDS = 5_000_000
"""From this many words on, `train` takes the defaults for a long text."""

Split = Literal["line", "sentence", "paragraph"]
"""What counts as a document."""
Tokenizer = Literal["words", "whitespace"]
"""`whitespace` is the C program's tokenizer: it splits at spaces, tabs and newlines, and changes nothing."""
Distance = Literal["harmonic", "uniform"]
Side = Literal["both", "left"]
Rule = Literal["accumulating", "released", "stanford"]
"""The variant of AdaGrad: see `adagrad.adagrad_step`."""
Order = Literal["exact", "blocked"]
"""The order of the updates: see `optimizer.make_optimizer`."""


def best_preset(length: int) -> Preset:
    """Return the defaults that `train` takes for a text of this many words."""
    return "essay" if length < SMALL_TEXT_WORDS else "tuned" if length < LONG_TEXT_WORDS else "long"


@dataclass(frozen=True)
class TextSettings(SettingGroup):
    """How a text becomes a corpus."""

    split: Split = setting("line", "What a window may not cross.")
    tokens: Tokenizer = setting(
        "words", "whitespace is the C program's splitting, for text already tokenised."
    )
    min_count: int = setting(
        1, "Rarer words are dropped before distances are measured.", ge=1, large=5, plain=5, tuned=5
    )
    max_vocab: int | None = setting(None, "Keep only so many of the commonest words.", ge=2)


@dataclass(frozen=True)
class Window(SettingGroup):
    """The context window: which words count as a word's context, and by how much."""

    reach: int = setting(
        2, "The window size: how many words count on each side.",
        aliases=("window",), ge=1, le=1000, large=10, plain=15, tuned=5, long=12,
    )  # fmt: skip
    distance: Distance = setting("harmonic", "What a context word d positions away adds: 1/d, or 1.")
    side: Side = setting("both", "With left, a word's row holds only the words before it.", long="left")


@dataclass(frozen=True, kw_only=True)
class FitSettings(SettingGroup):
    """The hyperparameters of training. With the co-occurrence matrix, they decide a fit."""

    cap: float = setting(
        100.0,
        "x_max: the count at which a pair's weight stops growing.",
        aliases=("x_max",),
        gt=0,
        plain=10.0,
    )
    alpha: float = setting(0.75, "The exponent of the weighting function.", ge=0, le=1, tuned=0.35)
    width: int = setting(
        8, "How many dimensions each vector has.",
        aliases=("dim", "vector_size"), ge=1, large=50, plain=100, tuned=100,
    )  # fmt: skip
    passes: int = setting(
        25, "How many epochs to train. Each visits every filled cell.",
        aliases=("epochs",), ge=0, large=15, plain=15, tuned=8, long=9,
    )  # fmt: skip
    rate: float = setting(
        0.05, "The learning rate, which scales every step.",
        aliases=("learning_rate",), gt=0, tuned=0.17, long=0.2,
    )  # fmt: skip
    decay: float = setting(0.0, "The pull of vectors towards zero.", ge=0, le=1, extension=True, tuned=0.022)
    """Weight decay: each cell adds f·decay·(w² + w̃²) to the loss."""
    seed: int = setting(0, "The random seed, for the initialisation and the order of the cells.", ge=0)
    rule: Rule = setting("accumulating", "Which variant of AdaGrad takes the steps.", plain="stanford")
    order: Order = setting(
        "exact", "Exact is float64, cell by cell. Blocked is float32, and quicker on large matrices.",
        large="blocked", plain="blocked", tuned="blocked",
    )  # fmt: skip
    biases: bool = True
    """If False, the biases stay at zero. It has no flag: only the essay's experiment on biases sets it."""
