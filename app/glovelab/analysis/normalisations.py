"""Six normalisations that keep common words from dominating a table of counts before it is factorised.

Each takes a sparse table whose columns are words, and returns a new value for every filled cell.
All six leave an empty cell at zero, so the table stays sparse.
"""

from collections.abc import Callable
from typing import Literal

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import coo_array, csr_array

Normalisation = Literal["raw", "sqrt", "log", "entropy", "coals", "ppmi"]
Values = NDArray[np.float64]
"""(filled,) a value for each filled cell."""

# A value up to this is taken for a zero with rounding error.
ZERO_TOLERANCE = 1e-7


def entropy(cells: coo_array) -> Values:
    """Return log-entropy weights: ln(1 + X) × (1 − the normalised entropy of the column).

    The factor is 1 for a word found in one row, and falls to 0 for one spread evenly over all rows.
    """
    rows, columns = cells.shape
    shares = cells.data / cells.sum(axis=0)[cells.col]
    column_entropy = np.bincount(cells.col, -shares * np.log(shares), columns) / np.log(max(rows, 2))
    return np.log1p(cells.data) * (1 - column_entropy[cells.col])


def coals(cells: coo_array) -> Values:
    """Return the square root of the correlation between each cell's row and column, or 0 if negative."""
    joint, row, column = _probabilities(cells)
    deviation = np.sqrt(np.maximum(row * (1 - row) * column * (1 - column), 0))
    correlation = np.divide(joint - row * column, deviation, out=np.zeros_like(joint), where=deviation > 0)
    return np.sqrt(np.maximum(correlation, 0))


def ppmi(cells: coo_array) -> Values:
    """Return the positive pointwise mutual information: max(0, ln(P(i, j) / (P(i)·P(j))))."""
    joint, row, column = _probabilities(cells)
    return np.maximum(np.log(joint / (row * column)), 0)


def _probabilities(cells: coo_array) -> tuple[Values, Values, Values]:
    """Return P(i, j), P(i) and P(j) for each filled cell: the table's share in it, its row and its column."""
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


def normalise(counts: csr_array, normalisation: Normalisation) -> csr_array:
    """Return a normalised table of the same shape, without the cells that become zero."""
    cells = coo_array(counts, dtype=np.float64)
    values = NORMALISATIONS[normalisation](cells)
    kept = values > ZERO_TOLERANCE
    return csr_array((values[kept], (cells.row[kept], cells.col[kept])), shape=cells.shape)
