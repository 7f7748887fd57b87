"""Rows of a sparse matrix, in which a large co-occurrence matrix is counted and passed on piece by piece."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray


class SparseRows(NamedTuple):
    """Rows in compressed sparse row form: row k is `starts[k]:starts[k + 1]` of `columns` and `counts`."""

    starts: NDArray[np.int64]
    columns: NDArray[np.int32]
    counts: NDArray[np.float64]


LazyRows = Callable[[], SparseRows]
"""A function that counts or loads some rows. Call it once, from any thread."""


def stack_rows(bands: Iterable[SparseRows]) -> SparseRows:
    """Join consecutive bands of rows. The result grows in place, so that no cell is held twice."""
    starts, columns, counts = [np.zeros(1, np.int64)], np.empty(0, np.int32), np.empty(0)
    for band in bands:
        filled = len(counts)
        starts.append(band.starts[1:] + filled)
        for whole, part in (columns, band.columns), (counts, band.counts):
            whole.resize(filled + len(part), refcheck=False)
            whole[filled:] = part
    return SparseRows(np.concatenate(starts), columns, counts)
