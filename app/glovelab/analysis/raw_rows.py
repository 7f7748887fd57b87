"""The rows of a co-occurrence matrix as word vectors, and the cosines between them."""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from glovelab.glove.cooccurrence import CooccurrenceMatrix
from glovelab.glove.model import Floats

_COLUMNS_PER_BLOCK = 4096


def with_unit_rows(table: CooccurrenceMatrix) -> CooccurrenceMatrix:
    """Return the matrix with each row scaled to length one."""
    lengths = np.sqrt(np.bincount(table.rows, table.counts**2, table.size))
    return replace(table, counts=table.counts / lengths[table.rows])


def dot_with_row(table: CooccurrenceMatrix, row: int) -> Floats:
    """Return the dot product (V,) of each row with one of them."""
    products = table.dense_row(row).take(table.columns)
    products *= table.counts
    dots, is_filled = np.zeros(table.size), np.diff(table.starts) > 0
    dots[is_filled] = np.add.reduceat(products, table.starts[:-1][is_filled].astype(np.intp))
    return dots


def dots_among(table: CooccurrenceMatrix, rows: NDArray[np.int64]) -> Floats:
    """Return the dot products (n, n) among n rows. They are made dense a block of columns at a time."""
    filled, dots = [table.row(row) for row in rows], np.zeros((len(rows), len(rows)))
    for start in range(0, table.size, _COLUMNS_PER_BLOCK):
        block = np.zeros((len(rows), min(_COLUMNS_PER_BLOCK, table.size - start)))
        for dense, (columns, counts) in zip(block, filled, strict=True):
            cells = slice(*columns.searchsorted(np.array([start, start + _COLUMNS_PER_BLOCK], columns.dtype)))
            dense[columns[cells] - start] = counts[cells]
        dots += block @ block.T
    return dots
