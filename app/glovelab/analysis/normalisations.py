"""Six ways to keep common words from swamping a table of counts before it is factorised.

Each takes a sparse table whose columns are words, and gives a new value for every filled cell.
All six leave an empty cell at zero, so the table stays sparse.
"""

from collections.abc import Callable
from typing import Literal

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import coo_array, csr_array

Normalisation = Literal["raw", "sqrt", "log", "entropy", "coals", "ppmi"]
Values = NDArray[np.float64]


def entropy(cells: coo_array) -> Values:
    """ln(1 + X), times 1 for a word found in one row, falling to 0 for one spread evenly over all."""
    rows, columns = cells.shape
    shares = cells.data / cells.sum(axis=0)[cells.col]
    spread = np.bincount(cells.col, -shares * np.log(shares), columns) / np.log(max(rows, 2))
    return np.log1p(cells.data) * (1 - spread[cells.col])


def coals(cells: coo_array) -> Values:
    """The square root of the correlation between being in this row and in this column, if it is positive."""
    both, row, column = _shares(cells)
    deviation = np.sqrt(np.maximum(row * (1 - row) * column * (1 - column), 0))
    correlation = np.divide(both - row * column, deviation, out=np.zeros_like(both), where=deviation > 0)
    return np.sqrt(np.maximum(correlation, 0))


def ppmi(cells: coo_array) -> Values:
    """The logarithm of how much more often the pair meets than chance would have it, if it is positive."""
    both, row, column = _shares(cells)
    return np.maximum(np.log(both / (row * column)), 0)


def _shares(cells: coo_array) -> tuple[Values, Values, Values]:
    """For each filled cell, the shares of the whole table that are in it, in its row and in its column."""
    total = cells.data.sum()
    rows, columns = cells.sum(axis=1), cells.sum(axis=0)
    return cells.data / total, rows[cells.row] / total, columns[cells.col] / total


NORMALISATIONS: dict[Normalisation, Callable[[coo_array], Values]] = {
    "raw": lambda cells: cells.data,
    "sqrt": lambda cells: np.sqrt(cells.data),
    "log": lambda cells: np.log1p(cells.data),
    "entropy": entropy,
    "coals": coals,
    "ppmi": ppmi,
}

# Below this a value is what rounding left of a zero.
ROUNDING = 1e-7


def normalise(counts: csr_array, normalisation: Normalisation) -> csr_array:
    """A new table of the same shape, without the cells that the normalisation takes to zero."""
    cells = coo_array(counts, dtype=np.float64)
    values = NORMALISATIONS[normalisation](cells)
    kept = values > ROUNDING
    return csr_array((values[kept], (cells.row[kept], cells.col[kept])), shape=cells.shape)
