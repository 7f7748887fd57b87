"""The hyperparameters of counting and of training.

They check themselves, so that Python, the command line and the page refuse the same values.
"""

import math
from dataclasses import dataclass
from typing import Literal, get_args

import numpy as np
from numpy.typing import NDArray

from glovelab.errors import GloveLabError

Distance = Literal["harmonic", "uniform"]
Side = Literal["both", "left"]
Rule = Literal["accumulating", "released", "stanford"]
Order = Literal["exact", "blocked"]

_DISTANCES, _SIDES, _RULES, _ORDERS = map(get_args, (Distance, Side, Rule, Order))

DENOMINATOR = float(math.lcm(*range(1, 21)))
"""Counts are added up in units of 1/DENOMINATOR, which every distance up to 20 divides.

The sums are then whole numbers, so that 1/2 + 1/3 + 1/6 is exactly 1, and X[i, j] is exactly X[j, i].
"""


@dataclass(frozen=True)
class Window:
    """The context window: which words count as a word's context, and by how much."""

    reach: int
    """The window size: how many positions it extends from the centre word."""
    distance: Distance = "harmonic"
    """A context word d positions away adds 1/d if harmonic, and 1 if uniform."""
    side: Side = "both"

    def __post_init__(self) -> None:
        check_setting(self, "reach", 1 <= self.reach <= 1000, "from 1 to 1000")
        check_setting(self, "distance", self.distance in _DISTANCES, " or ".join(_DISTANCES))
        check_setting(self, "side", self.side in _SIDES, " or ".join(_SIDES))

    @property
    def increments(self) -> NDArray[np.float64]:
        """(reach,) what a context word 1, 2, … positions away adds, in units of 1/DENOMINATOR."""
        d = np.arange(1, self.reach + 1)
        return DENOMINATOR / d if self.distance == "harmonic" else np.full(self.reach, DENOMINATOR)


@dataclass(frozen=True)
class FitSettings:
    """The hyperparameters of training. With the co-occurrence matrix, they decide a fit."""

    cap: float = 100.0
    """x_max: the count at which the weighting function reaches 1."""
    alpha: float = 0.75
    """The exponent of the weighting function."""
    width: int = 8
    """The number of dimensions of a vector."""
    passes: int = 25
    """The number of epochs."""
    rate: float = 0.05
    """The learning rate."""
    seed: int = 0
    rule: Rule = "accumulating"
    """The variant of AdaGrad: see `adagrad.adagrad_step`."""
    order: Order = "exact"
    """The order of the updates: see `optimizer.make_optimizer`."""
    biases: bool = True
    """If False, the biases stay at zero."""
    decay: float = 0.0
    """Weight decay, which is not in the paper: each cell adds f·decay·(w² + w̃²) to the loss."""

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


def check_setting(settings: object, name: str, is_valid: bool, wanted: str) -> None:
    """Raise an error that quotes a setting's value and what is `wanted`, unless it `is_valid`."""
    if not is_valid:
        raise GloveLabError(f"{name} is {getattr(settings, name)!r}, but must be {wanted}.", setting=name)
