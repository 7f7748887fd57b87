"""The co-occurrence table: X[i, j] says how much word j keeps company with word i."""

import math
import operator
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from glovelab.glove.corpus import Corpus
from glovelab.glove.kernels.counting import Distance, Side, SparseRows, Window, count_rows
from glovelab.glove.kernels.jit import thread_map

_CELLS_A_BAND = 1 << 22


@dataclass(frozen=True, eq=False)
class CooccurrenceMatrix:
    """The filled cells, row by row. Row i is `starts[i]:starts[i + 1]` of `columns` and `counts`."""

    size: int
    starts: NDArray[np.int64]
    columns: NDArray[np.int32]
    counts: NDArray[np.float64]

    @property
    def filled(self) -> int:
        return len(self.counts)

    @cached_property
    def rows(self) -> NDArray[np.int32]:
        """(filled,) the row of each cell."""
        return np.repeat(np.arange(self.size, dtype=np.int32), np.diff(self.starts))

    def row(self, i: int) -> tuple[NDArray[np.int32], NDArray[np.float64]]:
        """The filled columns of one row, ascending, and their counts."""
        cells = slice(self.starts[i], self.starts[i + 1])
        return self.columns[cells], self.counts[cells]

    def take(self, wanted: range) -> SparseRows:
        """A copy of some rows."""
        rows = np.arange(wanted.start, wanted.stop, wanted.step)
        lengths = self.starts[rows + 1] - self.starts[rows]
        starts = np.concatenate([[0], np.cumsum(lengths)])
        cells = np.repeat(self.starts[rows] - starts[:-1], lengths) + np.arange(starts[-1])
        return SparseRows(starts, self.columns[cells], self.counts[cells])

    def to_scipy(self) -> Any:
        """A copy as a `scipy.sparse.csr_array`."""
        from scipy.sparse import csr_array

        return csr_array((self.counts, self.columns, self.starts), shape=(self.size, self.size), copy=True)


def count(
    corpus: Corpus, *, reach: int, distance: Distance = "harmonic", side: Side = "both", threads: int = 1
) -> CooccurrenceMatrix:
    """Count each word's neighbours up to `reach` positions away.

    In "the chef stirs the soup" at reach 2, X[the, chef] is 1 + 1/2.
    """
    size, window = len(corpus.words), Window(reach, distance, side)
    counters = count_rows([corpus.tokens], size, window, row_bands(corpus.counts, reach), threads=threads)
    with thread_map(threads) as each:
        return joined(each(operator.call, counters))


def row_bands(word_counts: NDArray[np.int64], reach: int) -> list[range]:
    """All the rows, in consecutive runs that each take little memory to count."""
    most_cells = np.cumsum(np.minimum(len(word_counts), 2 * reach * word_counts))
    firsts = (np.flatnonzero(np.diff(most_cells // _CELLS_A_BAND)) + 1).tolist()
    return list(map(range, [0, *firsts], [*firsts, len(word_counts)]))


def joined(consecutive: Iterable[SparseRows]) -> CooccurrenceMatrix:
    """One table from all its bands. It grows in place, so that no cell is held twice."""
    starts, columns, counts = [np.zeros(1, np.int64)], np.empty(0, np.int32), np.empty(0)
    for band in consecutive:
        filled = len(counts)
        starts.append(band.starts[1:] + filled)
        for whole, part in (columns, band.columns), (counts, band.counts):
            whole.resize(filled + len(part), refcheck=False)
            whole[filled:] = part
    every_start = np.concatenate(starts)
    return CooccurrenceMatrix(len(every_start) - 1, every_start, columns, counts)


def estimate_cells(corpus: Corpus, reach: int, side: Side = "both") -> int:
    """About how many cells `count` will fill, without counting.

    It is the number expected if the same words came in a random order. Real text repeats its phrases, so
    it fills somewhat fewer.
    """
    return expected_cells(corpus.counts, corpus.documents, Window(reach, side=side))


def expected_cells(word_counts: NDArray[Any], documents: int, window: Window) -> int:
    """`estimate_cells` for a text of which only the word counts and the number of documents are known."""
    length = float(word_counts.sum())
    if length == 0:
        return 0
    mean_length = max(1, length / documents)
    within = min(window.reach, mean_length)
    readings = length * within * (1 - (within + 1) / (2 * mean_length)) * (2 if window.side == "both" else 1)
    # Words of about the same frequency are taken together.
    band = (4 * np.log2(1 + word_counts)).astype(np.int64)
    members, occurrences = np.bincount(band), np.bincount(band, word_counts)
    share = occurrences / np.maximum(members, 1) / length
    chance_filled = -np.expm1(-readings * np.outer(share, share))
    return math.ceil(members @ chance_filled @ members)
