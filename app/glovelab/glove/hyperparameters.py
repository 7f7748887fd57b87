"""The settings of a walk downhill, and where it begins."""

import math
from dataclasses import dataclass
from typing import Literal, get_args

import numpy as np

from glovelab.glove.loss import Floats, Parameters
from glovelab.glove.validation import check_setting

Rule = Literal["accumulating", "released", "stanford"]
Order = Literal["exact", "blocked"]

EPSILON = 1e-10
"""Added to AdaGrad's divisor, which under `accumulating` can be zero."""
CLIP = 100.0
"""The `stanford` rule holds each slope of a vector within this."""


@dataclass(frozen=True)
class FitSettings:
    """Everything but the table that decides a fit. With `biases=False` they stay at zero."""

    cap: float = 100.0
    alpha: float = 0.75
    width: int = 8
    passes: int = 25
    rate: float = 0.05
    seed: int = 0
    rule: Rule = "accumulating"
    order: Order = "exact"
    biases: bool = True
    decay: float = 0.0
    """Not in the paper: each cell also pulls its vectors towards zero, by adding f·decay·(w² + w̃²)."""

    def __post_init__(self) -> None:
        check_setting(self, "cap", 0 < self.cap < math.inf, "a number above 0")
        check_setting(self, "alpha", 0 <= self.alpha <= 1, "from 0 to 1")
        check_setting(self, "width", self.width >= 1, "at least 1")
        check_setting(self, "passes", self.passes >= 0, "at least 0")
        check_setting(self, "rate", 0 < self.rate < math.inf, "a number above 0")
        check_setting(self, "decay", 0 <= self.decay <= 1, "from 0 to 1")
        check_setting(self, "seed", self.seed >= 0, "at least 0")
        check_setting(self, "rule", self.rule in _RULES, " or ".join(_RULES))
        check_setting(self, "order", self.order in _ORDERS, " or ".join(_ORDERS))


_RULES, _ORDERS = get_args(Rule), get_args(Order)


def draw(shape: tuple[int, ...], walk: FitSettings, random: np.random.Generator) -> Floats:
    return (random.random(shape) - 0.5) / walk.width


def start(size: int, walk: FitSettings, random: np.random.Generator) -> tuple[Parameters, Parameters]:
    """Small random parameters, and AdaGrad's sums of squares as the rule begins them."""
    shapes = [(size, walk.width), (size, walk.width), (size,), (size,)]
    parameters = Parameters(*(draw(shape, walk, random) for shape in shapes))
    if not walk.biases:
        parameters.word_bias[:] = parameters.context_bias[:] = 0
    begin = np.zeros if walk.rule == "accumulating" else np.ones
    return parameters, Parameters(*(begin(shape) for shape in shapes))
