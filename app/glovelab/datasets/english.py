"""The built-in `english` vectors, and 300 rows of the same text's co-occurrence matrix.

Programs and links name them, so their numbers never change. See corpus/README.md.
"""

from collections.abc import Sequence
from functools import cache
from pathlib import Path

import numpy as np

from glovelab.arguments import checked_path, checks_call
from glovelab.datasets import packing
from glovelab.datasets.shipped_rows import ShippedRows
from glovelab.formats.archives import reading_errors
from glovelab.glove.cooccurrence import CooccurrenceMatrix
from glovelab.glove.corpus import Corpus
from glovelab.glove.hyperparameters import Window
from glovelab.glove.vectors import Vectors
from glovelab.resources import CORPUS

FOLDER = CORPUS / "english"


@checks_call
@cache
def english_vectors(folder: Path = FOLDER) -> Vectors:
    """Return the built-in `english` vectors. They are loaded once, and their matrix is read-only."""
    with reading_errors(path := checked_path("folder", folder)):
        return packing.load_with_counts(Path(path))


@cache
def english_rows(folder: Path = FOLDER) -> ShippedRows:
    """Return the built-in rows of the `english` co-occurrence matrix. They are loaded once."""
    stored = packing.load_arrays(folder / "rows.npz")
    contexts, lengths = packing.decode_words(stored["contexts"]), stored["lengths"]
    starts = np.concatenate([[0], np.cumsum(lengths)])
    columns = np.cumsum(packing.from_byte_planes(stored["gaps"]), dtype=np.int64) % len(contexts)
    counts = stored["values"][packing.from_byte_planes(stored["which"])]
    return ShippedRows(
        words=frozenset(contexts[i] for i in np.flatnonzero(lengths)),
        contexts=contexts,
        dense_row=CooccurrenceMatrix(len(contexts), starts, columns.astype(np.int32), counts).dense_row,
        totals=stored["totals"].astype(np.float64),
        length=int(stored["length"]),
        window=Window(int(stored["reach"])),
    )


def save_rows(
    path: Path, corpus: Corpus, words: Sequence[str], table: CooccurrenceMatrix, *, reach: int
) -> None:
    """Write the rows of `table` for `words`, exactly. Its vocabulary is the corpus's commonest words.

    Columns are stored as the gaps between them, and counts as indices of their distinct values, because
    both compress well.
    """
    is_saved_row = np.isin(np.arange(table.size), [corpus.index[word] for word in words])
    is_saved_cell = is_saved_row[table.rows]
    values, value_ids, frequencies = np.unique(
        table.counts[is_saved_cell], return_inverse=True, return_counts=True
    )
    by_frequency = np.argsort(-frequencies, kind="stable")
    packing.save_arrays(
        path,
        contexts=packing.encode_words(corpus.words[: table.size]),
        lengths=np.diff(table.starts) * is_saved_row,
        gaps=packing.to_byte_planes(np.diff(table.columns[is_saved_cell], prepend=0) % table.size),
        values=values[by_frequency],
        which=packing.to_byte_planes(np.argsort(by_frequency)[value_ids]),
        totals=np.bincount(table.rows, table.counts, table.size).astype(np.float32),
        length=corpus.length,
        reach=reach,
    )
