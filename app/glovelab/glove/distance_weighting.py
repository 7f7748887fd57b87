"""What a context word adds to a count: 1/d at distance d, or 1."""

import math

import numpy as np
from numpy.typing import NDArray

from glovelab.glove.hyperparameters import Window

DENOMINATOR = float(math.lcm(*range(1, 21)))
"""Counts are added up in units of 1/DENOMINATOR, which every distance up to 20 divides.

The sums are then whole numbers, so that 1/2 + 1/3 + 1/6 is exactly 1, and X[i, j] is exactly X[j, i].
"""


def distance_increments(window: Window) -> NDArray[np.float64]:
    """Return (reach,) what a context word 1, 2, … positions away adds, in units of 1/DENOMINATOR."""
    d = np.arange(1, window.reach + 1)
    return DENOMINATOR / d if window.distance == "harmonic" else np.full(window.reach, DENOMINATOR)
