"""The built-in `encyclopedia` vectors, and the co-occurrence matrix of the same text's commonest words.

See corpus/README.md.
"""

from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from glovelab.arguments import checks_call
from glovelab.datasets import packing
from glovelab.datasets.shipped_rows import ShippedRows
from glovelab.glove.cooccurrence import CooccurrenceMatrix
from glovelab.glove.corpus import Corpus
from glovelab.glove.hyperparameters import Window
from glovelab.glove.vectors import Vectors
from glovelab.resources import CORPUS

FOLDER = CORPUS / "encyclopedia"


@checks_call
@cache
def encyclopedia_vectors() -> Vectors:
    """Return the built-in `encyclopedia` vectors. They are loaded once, and their matrix is read-only."""
    return packing.load_with_counts(FOLDER)


@cache
def encyclopedia_rows(folder: Path = FOLDER) -> ShippedRows:
    """Return the built-in co-occurrence matrix of the `encyclopedia` text. It is loaded once."""
    stored = packing.load_arrays(folder / "matrix.npz")
    words = packing.decode_words(stored["words"])
    cells = np.cumsum(packing.from_byte_planes(stored["gaps"]), dtype=np.uint32)
    counts = packing.from_byte_planes(stored["counts"])

    def dense_row(row: int) -> NDArray[np.float64]:
        wanted = _cell_numbers(np.full(len(words), row), np.arange(len(words)))
        found = np.searchsorted(cells, wanted).clip(max=len(cells) - 1)
        return np.where(cells[found] == wanted, counts[found], 0.0)

    window = Window(int(stored["reach"]), "uniform")
    return ShippedRows(frozenset(words), words, dense_row, stored["totals"], int(stored["length"]), window)


def save_matrix(path: Path, corpus: Corpus, table: CooccurrenceMatrix, *, size: int, reach: int) -> None:
    """Write the first `size` rows and columns of a symmetric matrix of whole numbers, exactly.

    Only its lower triangle is stored, as the gaps between filled cells and their counts.
    """
    rows, columns, counts = table.rows, table.columns, table.counts
    is_kept = (rows < size) & (columns < size)
    is_saved = is_kept & (columns <= rows)
    packing.save_arrays(
        path,
        words=packing.encode_words(corpus.words[:size]),
        gaps=packing.to_byte_planes(np.diff(_cell_numbers(rows[is_saved], columns[is_saved]), prepend=0)),
        counts=packing.to_byte_planes(counts[is_saved]),
        totals=np.bincount(columns[is_kept], counts[is_kept], min(size, table.size)),
        length=corpus.length,
        reach=reach,
    )


def _cell_numbers(rows: NDArray[np.integer], columns: NDArray[np.integer]) -> NDArray[np.uint32]:
    """Number the cells of a symmetric matrix, row by row through its lower triangle."""
    high, low = np.maximum(rows, columns), np.minimum(rows, columns)
    return (high * (high + 1) // 2 + low).astype(np.uint32)
