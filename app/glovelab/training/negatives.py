"""Negative sampling of empty cells. It is not in the GloVe paper; `empties` and `shift` set it."""

from functools import partial

import numpy as np
from numpy.typing import NDArray

from glovelab.glove.kernels.jit import kernel
from glovelab.glove.sparse import LazyRows, SparseRows
from glovelab.training.recipe import Recipe
from glovelab.training.subsampling import keep_probabilities

_SLOTS_PER_WORD = 16
_SAMPLING_POWER = 0.75
"""Empty cells are drawn in proportion to this power of their context's count."""


def add_negatives(
    lazy_rows: list[LazyRows], word_counts: NDArray[np.int64], recipe: Recipe
) -> list[LazyRows]:
    """Return the same rows, with a sample of their empty cells added and `shift` added to every count.

    GloVe ignores empty cells, and so never learns that two words do not co-occur. Here a row draws
    `empties` columns for each of its filled cells, and those that are empty join it with a count of zero.
    The shift gives them a finite logarithm.
    """
    if not recipe.shift or not len(word_counts):
        return lazy_rows
    size = len(word_counts)
    weights = np.maximum(1, word_counts * keep_probabilities(word_counts, recipe.thin)) ** _SAMPLING_POWER
    # As in word2vec, each word fills slots in proportion to its weight, so a draw is one random slot.
    slots = np.maximum(1, np.round(_SLOTS_PER_WORD * weights / weights.mean())).astype(np.int64)
    unigram_table = np.repeat(np.arange(size, dtype=np.int32), slots)

    def with_negatives(number: int, load_rows: LazyRows) -> SparseRows:
        starts, columns, counts = load_rows()
        draw_starts = np.round(starts * recipe.empties).astype(np.int64)
        random = np.random.default_rng([recipe.seed, 3, number])
        drawn = unigram_table[random.integers(len(unigram_table), size=draw_starts[-1], dtype=np.uint32)]
        return SparseRows(
            *_merge_negatives(starts, columns, counts, draw_starts, drawn, size, float(recipe.shift))
        )

    return [partial(with_negatives, number, load_rows) for number, load_rows in enumerate(lazy_rows)]


def cells_with_negatives(filled: int, words: int, recipe: Recipe) -> int:
    """Return the most cells that `add_negatives` makes of a matrix with this many filled."""
    return min(words**2, round(filled * (1 + recipe.empties)))


@kernel
def _merge_negatives(
    starts: NDArray[np.int64],
    columns: NDArray[np.int32],
    counts: NDArray[np.float64],
    draw_starts: NDArray[np.int64],
    drawn: NDArray[np.int32],
    size: int,
    shift: float,
) -> tuple[NDArray[np.int64], NDArray[np.int32], NDArray[np.float64]]:
    """Return sparse rows with each row's filled cells, then each drawn column that it does not yet have.

    Row k's drawn columns are `drawn[draw_starts[k]:draw_starts[k + 1]]`. `shift` is added to every count.
    """
    capacity, filled = len(columns) + len(drawn), 0
    new_starts, new_columns, new_counts = (
        np.zeros_like(starts),
        np.empty(capacity, np.int32),
        np.empty(capacity),
    )
    last_row_of = np.full(size, -1, np.int32)
    for row in range(len(starts) - 1):
        for cell in range(starts[row], starts[row + 1]):
            new_columns[filled], new_counts[filled] = columns[cell], counts[cell] + shift
            last_row_of[columns[cell]] = row
            filled += 1
        for j in drawn[draw_starts[row] : draw_starts[row + 1]]:
            new_columns[filled], new_counts[filled] = j, shift
            filled += int(last_row_of[j] != row)
            last_row_of[j] = row
        new_starts[row + 1] = filled
    return new_starts, new_columns[:filled], new_counts[:filled]
