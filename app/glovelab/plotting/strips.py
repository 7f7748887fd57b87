"""A strip of dots, which shows many values along one axis as a single SVG path."""

import math
from collections.abc import Iterable, Sequence

import numpy as np

from glovelab.plotting.point_clouds import coordinates
from glovelab.plotting.scales import Scale

_GOLDEN_SHARE = (5**0.5 - 1) / 2


def strip_path(places: Iterable[float], top: float, bottom: float) -> str:
    """Return a path with a dot at each x of `places`. It shows only when stroked with round caps.

    The heights mean nothing: they spread neighbours evenly between `top` and `bottom`.
    """
    return "".join(
        f"M{x:.0f} {top + (bottom - top) * (n * _GOLDEN_SHARE % 1):.0f}h0"
        for n, x in enumerate(sorted(places))
    )


def seeds_path(scores: Sequence[float], scale: Scale, half: float) -> str:
    """Return a path like `strip_path`'s, within `half` of y = 0. A seed has the same y in every strip."""
    heights = half * ((1 + 2 * np.arange(len(scores)) * _GOLDEN_SHARE) % 2 - 1)
    points = np.column_stack([coordinates(scale, scores), heights])
    return "M%.1f %.1fh0" * len(scores) % tuple(points.ravel().tolist())


def score_scale(scores: Sequence[float], start: float, end: float) -> Scale:
    """Return a scale from −0.1 to 0.5, which stays still as settings change unless a score lies outside."""
    low, high = min([-0.1, *scores]), max([0.5, *scores])
    return Scale(math.floor(10 * low) / 10, math.ceil(10 * high) / 10, start, end)
