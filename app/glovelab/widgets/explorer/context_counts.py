"""The counts behind a set of vectors, where this server has them."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from glovelab.datasets.english import english_rows
from glovelab.glove.cooccurrence import CooccurrenceMatrix
from glovelab.glove.model import Floats
from glovelab.jobs import work
from glovelab.widgets.core import pipeline
from glovelab.widgets.core.settings import VectorSettings


@dataclass(frozen=True)
class Counted:
    table: CooccurrenceMatrix
    contexts: Sequence[str]
    index: Mapping[str, int]
    shares: Floats
    """Each column's share of the whole table."""
    reach: int

    def row(self, word: str) -> Floats:
        """One word's row, zeros included."""
        columns, counts = self.table.row(self.index[word])
        return np.bincount(columns, counts, self.table.size).astype(float)


def words_with_rows(settings: VectorSettings) -> Collection[str]:
    if settings.vectors == pipeline.OWN_FIT:
        return pipeline.corpus(settings).index
    return english_rows().words if settings.vectors == "english" else ()


def counted(settings: VectorSettings) -> Counted:
    """Only for vectors that have `words_with_rows`."""
    if settings.vectors != pipeline.OWN_FIT:
        rows = english_rows()
        return Counted(
            rows.table, rows.contexts, rows.index, rows.totals / rows.totals.sum(), rows.window.reach
        )
    corpus, table = pipeline.corpus(settings), pipeline.table(settings)
    shares = work.cached(
        pipeline.table_key("column shares", settings),
        lambda: np.bincount(table.columns, table.counts, table.size) / table.counts.sum(),
    )
    return Counted(table, corpus.words, corpus.index, shares, settings.reach)
