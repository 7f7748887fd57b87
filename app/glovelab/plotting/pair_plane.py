"""A plane on which pairs of words show as arrows that run from left to right, one below another."""

import numpy as np

from glovelab.glove.model import Floats
from glovelab.glove.vectors import unit_rows

_RIDGE = 0.06
"""Without it, there are enough dimensions to make any arrows at all look exactly parallel."""


def pair_plane(starts: Floats, ends: Floats) -> Floats:
    """Return (width, 2): two perpendicular unit vectors, across and down, for pairs of shape (n, width).

    Across is the pairs' mean offset. Down is fitted by ridge regression to give each pair a row of its own.
    A vector times the result is a true projection, so equal offsets are drawn as equal arrows.
    """
    [across] = unit_rows((ends - starts).mean(axis=0, keepdims=True, dtype=float))
    points = np.vstack([starts, ends], dtype=float)
    points -= points.mean(axis=0)
    points -= np.outer(points @ across, across)
    rows = np.tile(np.linspace(-1, 1, len(starts)), 2)
    weights = np.linalg.solve(points @ points.T + _RIDGE * np.eye(len(points)), rows)
    [down] = unit_rows((weights @ points)[None])
    return np.column_stack([across, down])
