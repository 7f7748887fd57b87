"""95% confidence intervals, which show how uncertain a score from a small test is."""

from dataclasses import dataclass
from math import atanh, sqrt, tanh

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
