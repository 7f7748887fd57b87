"""A dense matrix as a few SVG paths, one for each shade. `templates/frame/heat_map.html` draws them."""

from collections import defaultdict
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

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
    strokes, pens = defaultdict[int, list[str]](list), dict[int, tuple[int, int]]()
    # Each run of cells in a row is one stroke, which starts from where the last of its shade ended.
    for row, start, end, level in _runs(levels):
        x, y = pens.get(level, (0, 0))
        strokes[level].append(f"m{start - x} {row - y}h{end - start}")
        pens[level] = end, row
    shades = [Shade(round(level / LEVELS, 2), "M0 .5" + "".join(strokes[level])) for level in sorted(strokes)]
    return HeatMap(len(levels), levels.shape[1], shades)


def _runs(levels: NDArray[np.int64]) -> list[list[int]]:
    """Return [row, first column, column past the last, level] for each run of one level other than 0."""
    padded = np.zeros((len(levels), levels.shape[1] + 2), int)
    padded[:, 1:-1] = levels
    rows, edges = np.nonzero(padded[:, 1:] != padded[:, :-1])
    runs = np.column_stack([rows[:-1], edges[:-1], edges[1:], padded[rows, edges + 1][:-1]])
    return runs[runs[:, 3] != 0].tolist()
