"""95% intervals, so that a score from a small test is not over-read."""

from dataclasses import dataclass
from math import atanh, sqrt, tanh

_Z = 1.96


@dataclass(frozen=True)
class Interval:
    low: float
    high: float


def wilson_interval(share: float, trials: float) -> Interval:
    """Wilson's interval for a share of right answers, which stays within 0 and 1."""
    pull = _Z**2 / trials
    centre = (share + pull / 2) / (1 + pull)
    spread = _Z * sqrt((share * (1 - share) + pull / 4) / trials) / (1 + pull)
    return Interval(max(0.0, min(share, centre - spread)), min(1.0, max(share, centre + spread)))


def spearman_interval(correlation: float, pairs: int) -> Interval | None:
    """Fisher's interval with Bonett and Wright's variance for ranks. None where that is not defined."""
    if pairs <= 3 or abs(correlation) > 1 - 1e-12:
        return None
    spread = _Z * sqrt((1 + correlation**2 / 2) / (pairs - 3))
    return Interval(tanh(atanh(correlation) - spread), tanh(atanh(correlation) + spread))
