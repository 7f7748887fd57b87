"""The co-occurrence matrix: X[i, j] is how often word j occurs in the context window of word i."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from glovelab.caching import cached_property
from glovelab.glove import kernels
from glovelab.glove.corpus import Corpus
from glovelab.glove.distance_weighting import DENOMINATOR, distance_increments
from glovelab.glove.hyperparameters import Distance, Side, Window
from glovelab.glove.sparse import SparseRows, stack_rows
from glovelab.glove.tokenize import BREAK


@dataclass(frozen=True, eq=False)
class CooccurrenceMatrix:
    """X, of shape (size, size). Only its filled (non-zero) cells are stored, row by row.

    Row i is `starts[i]:starts[i + 1]` of `columns` and `counts`.
    """

    size: int
    starts: NDArray[np.int64]
    columns: NDArray[np.int32]
    counts: NDArray[np.float64]

    @property
    def filled(self) -> int:
        """The number of non-zero cells."""
        return len(self.counts)

    @cached_property
    def rows(self) -> NDArray[np.int32]:
        """(filled,) the row of each cell."""
        return np.repeat(np.arange(self.size, dtype=np.int32), np.diff(self.starts))

    def row(self, i: int) -> tuple[NDArray[np.int32], NDArray[np.float64]]:
        """Return the filled columns of one row, ascending, and their counts."""
        cells = slice(self.starts[i], self.starts[i + 1])
        return self.columns[cells], self.counts[cells]

    def dense_row(self, i: int) -> NDArray[np.float64]:
        """Return (size,) one row's counts, zeros included."""
        columns, counts = self.row(i)
        dense = np.zeros(self.size)
        dense[columns] = counts
        return dense

    def take(self, wanted: range) -> SparseRows:
        """Return a copy of some rows."""
        rows = np.arange(wanted.start, wanted.stop, wanted.step)
        lengths = self.starts[rows + 1] - self.starts[rows]
        starts = np.concatenate([[0], np.cumsum(lengths)])
        cells = np.repeat(self.starts[rows] - starts[:-1], lengths) + np.arange(starts[-1])
        return SparseRows(starts, self.columns[cells], self.counts[cells])

    def to_scipy(self) -> Any:
        """Return a copy as a `scipy.sparse.csr_array`."""
        from scipy.sparse import csr_array

        return csr_array((self.counts, self.columns, self.starts), shape=(self.size, self.size), copy=True)


def count(
    corpus: Corpus, *, reach: int, distance: Distance = "harmonic", side: Side = "both", threads: int = 1
) -> CooccurrenceMatrix:
    """Count each word's context words, up to `reach` positions away.

    In "the chef stirs the soup" at reach 2, X[the, chef] is 1 + 1/2.
    """
    size, window = len(corpus.words), Window(reach, distance, side)
    if kernels.available():
        from glovelab.glove.kernels.counting import count_in_bands

        return from_bands(count_in_bands(corpus.tokens, corpus.counts, window, threads))

    is_break = corpus.tokens == BREAK
    words, document = corpus.tokens[~is_break].astype(np.int64), np.cumsum(is_break)[~is_break]
    # List every pair of words that are d apart in one document. Cell (i, j) is numbered i·size + j.
    pairs, increments = [], []
    for d, increment in enumerate(distance_increments(window), 1):
        same_document = document[:-d] == document[d:]
        earlier, later = words[:-d][same_document], words[d:][same_document]
        for centre, context in [(later, earlier), (earlier, later)] if side == "both" else [(later, earlier)]:
            pairs.append(centre * size + context)
            increments.append(np.full(len(centre), increment))
    # Add up the pairs that fall in one cell.
    cells, cell_of_pair = np.unique(np.concatenate(pairs), return_inverse=True)
    counts = np.bincount(cell_of_pair, np.concatenate(increments)) / DENOMINATOR
    rows, columns = np.divmod(cells, size)
    starts = np.searchsorted(rows, np.arange(size + 1))
    return CooccurrenceMatrix(size, starts, columns.astype(np.int32), counts)


def from_dense(dense: NDArray[np.floating]) -> CooccurrenceMatrix:
    """Return the matrix whose filled cells are those of a (size, size) array that are not zero."""
    rows, columns = np.nonzero(dense)
    starts = np.searchsorted(rows, np.arange(len(dense) + 1))
    return CooccurrenceMatrix(
        len(dense), starts, columns.astype(np.int32), dense[rows, columns].astype(float)
    )


def from_bands(bands: Iterable[SparseRows]) -> CooccurrenceMatrix:
    """Return the matrix whose rows are these consecutive bands."""
    starts, columns, counts = stack_rows(bands)
    return CooccurrenceMatrix(len(starts) - 1, starts, columns, counts)
