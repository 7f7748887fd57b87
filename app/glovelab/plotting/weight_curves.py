"""The weighting function as an SVG path. `static/js/weighting-curve.js` draws the same as its knee moves."""

import numpy as np

from glovelab.glove.weighting import weights
from glovelab.plotting.scales import Scale
from glovelab.plotting.shapes import line_path


def weight_heights(counts: list[float], up: Scale, cap: float, alpha: float) -> list[float]:
    """Return the y of the curve at each count."""
    return [up(weight) for weight in weights(np.array(counts, float), cap, alpha).tolist()]


def weight_path(across: Scale, up: Scale, cap: float, alpha: float, segments: int) -> str:
    """Return a path that rises to the knee in equal steps of the logarithmic scale `across`, then is flat."""
    knee = min(max(cap, across.low), across.high)
    counts = [across.low * (knee / across.low) ** (n / segments) for n in range(segments + 1)]
    points = zip(map(across, counts), weight_heights(counts, up, cap, alpha), strict=True)
    return line_path(points) + f"H{across.end}"
