"""A dense matrix as a few SVG paths, one for each shade. `templates/frame/heat_map.html` draws them."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

LEVELS = 12
"""The number of shades on each side of zero."""


class Shade(NamedTuple):
    """The cells of one shade, as strokes one unit thick. Cell (i, j) is the unit square at x = j, y = i."""

    strength: float
    """From −1 to 1: the cells' value as a share of the full one."""
    path: str


class HeatMap(NamedTuple):
    """The size of a matrix, and its cells by shade. Cells that round to zero, and NaNs, are left out."""

    rows: int
    columns: int
    shades: list[Shade]


def heat_map(values: ArrayLike, full: float) -> HeatMap:
    """Shade a matrix, or a vector as one row. A value of ±`full`, or beyond, takes the strongest shade."""
    shares = np.nan_to_num(np.atleast_2d(np.asarray(values, float))) / (full or 1)
    levels = np.rint(np.clip(shares, -1, 1) * LEVELS).astype(int)
    shades = []
    for level in np.unique(levels[levels != 0]).tolist():
        # Each run of cells in a row is one stroke, which starts from where the last one ended.
        rows, edges = np.nonzero(np.diff(levels == level, prepend=False, append=False))
        starts, ends = edges[::2], edges[1::2]
        moves = np.column_stack([starts - np.r_[0, ends[:-1]], np.diff(rows[::2], prepend=0), ends - starts])
        path = "M0 .5" + "m%d %dh%d" * len(moves) % tuple(moves.ravel().tolist())
        shades.append(Shade(round(level / LEVELS, 2), path))
    return HeatMap(len(levels), levels.shape[1], shades)
