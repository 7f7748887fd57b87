"""The geometry of what SVG drawings share: arrows, and lines through points."""

import math
from collections.abc import Iterable

_HEAD_LENGTH, _HEAD_ANGLE = 9, 0.42


def arrow_path(x1: float, y1: float, x2: float, y2: float) -> str:
    """Return the path of an arrow whose tip is at (x2, y2). `static/js/handles.js` draws the same."""
    angle, length = math.atan2(y2 - y1, x2 - x1), min(_HEAD_LENGTH, math.hypot(x2 - x1, y2 - y1))
    left, right = (
        f"{x2 - length * math.cos(angle + turn):.1f} {y2 - length * math.sin(angle + turn):.1f}"
        for turn in (_HEAD_ANGLE, -_HEAD_ANGLE)
    )
    return f"M{x1:.1f} {y1:.1f}L{x2:.1f} {y2:.1f}M{left}L{x2:.1f} {y2:.1f}L{right}"


def line_path(points: Iterable[tuple[float, float]]) -> str:
    """Return the path of straight lines through some points."""
    return "M" + "L".join(f"{x:.1f} {y:.1f}" for x, y in points)
