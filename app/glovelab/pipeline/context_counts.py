"""The co-occurrence counts behind a set of vectors, where this server has them."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from glovelab.glove.model import Floats
from glovelab.jobs import work
from glovelab.pipeline import example_words, kept_fits, stages
from glovelab.pipeline.settings import VectorSettings
from glovelab.storage.vector_sets import BUILT_IN_ROWS


@dataclass(frozen=True)
class ContextCounts:
    """A co-occurrence matrix, with the word of each column and the reach at which it was counted."""

    dense_row: Callable[[int], Floats]
    contexts: Sequence[str]
    index: Mapping[str, int]
    shares: Floats
    """(contexts,) each column's share of the whole table."""
    reach: int

    def telling_first(self, columns: Sequence[int]) -> list[int]:
        """Return these columns in the same order, except that those of function words come last."""
        in_first_half = (np.cumsum(self.shares) <= 0.5).tolist()
        return sorted(
            columns, key=lambda k: example_words.is_function_word(self.contexts[k], in_first_half[k])
        )

    def row(self, word: str) -> Floats:
        """Return one word's row of counts, zeros included, with shape (contexts,)."""
        return self.dense_row(self.index[word])


def words_with_rows(settings: VectorSettings) -> Collection[str]:
    """Return the words whose rows of counts are available. An uploaded file of vectors has none."""
    if trained := kept_fits.trained_with(settings):
        return stages.corpus(trained).index
    return BUILT_IN_ROWS[settings.vectors]().words if settings.vectors in BUILT_IN_ROWS else ()


def counts_for(settings: VectorSettings) -> ContextCounts:
    """Return the counts behind the vectors. Call it only if `words_with_rows` is not empty."""
    if (trained := kept_fits.trained_with(settings)) is None:
        rows = BUILT_IN_ROWS[settings.vectors]()
        return ContextCounts(
            rows.dense_row, rows.contexts, rows.index, rows.totals / rows.totals.sum(), rows.window.reach
        )
    corpus, table = stages.corpus(trained), stages.table(trained)
    shares = work.cached(
        stages.table_key("column shares", trained),
        lambda: np.bincount(table.columns, table.counts, table.size) / table.counts.sum(),
    )
    return ContextCounts(table.dense_row, corpus.words, corpus.index, shares, trained.reach)
