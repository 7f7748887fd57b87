"""95% confidence intervals, which show how uncertain a score from a small test is."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from math import atanh, cos, pi, sin, sqrt, tan, tanh

import numpy as np
from numpy.typing import ArrayLike

_Z = 1.96


@dataclass(frozen=True)
class Interval:
    low: float
    high: float


def wilson_interval(share: float, trials: float) -> Interval:
    """Return Wilson's interval for a share of correct answers, which stays between 0 and 1."""
    correction = _Z**2 / trials
    centre = (share + correction / 2) / (1 + correction)
    half_width = _Z * sqrt((share * (1 - share) + correction / 4) / trials) / (1 + correction)
    return Interval(max(0.0, min(share, centre - half_width)), min(1.0, max(share, centre + half_width)))


def spearman_interval(correlation: float, pairs: int) -> Interval | None:
    """Return Fisher's interval for a rank correlation, with Bonett and Wright's variance.

    Return None where it is not defined: for three pairs or fewer, or a correlation of ±1.
    """
    if pairs <= 3 or abs(correlation) > 1 - 1e-12:
        return None
    half_width = _Z * sqrt((1 + correlation**2 / 2) / (pairs - 3))
    return Interval(tanh(atanh(correlation) - half_width), tanh(atanh(correlation) + half_width))


@cache
def student_t(degrees_of_freedom: int) -> float:
    """Return how many standard errors a 95% interval spans each way, when the error is itself estimated.

    It is found by bisection on the angle whose tangent is t / √degrees_of_freedom.
    """
    low, high = 0.0, pi / 2
    while low < (angle := (low + high) / 2) < high:
        low, high = (
            (angle, high) if _central_t_probability(angle, degrees_of_freedom) < 0.95 else (low, angle)
        )
    return sqrt(degrees_of_freedom) * tan(angle)


def _central_t_probability(angle: float, degrees_of_freedom: int) -> float:
    """Return P(|T| < t), by the finite series of Abramowitz and Stegun, 26.7.3 and 26.7.4."""
    is_odd = degrees_of_freedom % 2
    powers = np.arange(is_odd, degrees_of_freedom - 1, 2)
    coefficients = np.cumprod(np.where(powers > 1, 1 - 1 / np.maximum(powers, 1), 1))
    series = sin(angle) * float(coefficients @ cos(angle) ** powers)
    return 2 / pi * (angle + series) if is_odd else series


def jackknife_interval(value: float, leaving_one_out: ArrayLike) -> Interval:
    """Return the interval of a statistic, from what it comes to with each item left out in turn."""
    items = np.size(leaving_one_out)
    half_width = student_t(items - 1) * sqrt(items - 1) * float(np.asarray(leaving_one_out).std())
    return Interval(value - half_width, value + half_width)


def slope_interval(x: Sequence[float], y: Sequence[float]) -> Interval:
    """Return the interval of the least-squares slope through three or more points."""
    slope, intercept = np.polyfit(x, y, 1)
    residuals = np.subtract(y, slope * np.asarray(x) + intercept)
    half_width = student_t(len(x) - 2) * np.std(residuals) / np.std(x) / sqrt(len(x) - 2)
    return Interval(float(slope - half_width), float(slope + half_width))
