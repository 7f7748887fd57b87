"""Negative sampling of empty cells. It is not in the GloVe paper; `empties` and `shift` set it."""

from functools import partial

import numpy as np
from numpy.typing import NDArray

from glovelab.glove.kernels.jit import kernel
from glovelab.glove.sparse import LazyRows, SparseRows
from glovelab.training.recipe import Recipe
from glovelab.training.subsampling import keep_probabilities

_TICKETS_A_WORD = 16
_FLATTENING = 0.75
"""Empty cells are drawn in proportion to this power of their context's count."""


def add_negatives(counters: list[LazyRows], word_counts: NDArray[np.int64], recipe: Recipe) -> list[LazyRows]:
    """The same rows, with some of their empty cells brought in and `shift` added to every cell.

    GloVe passes over an empty cell, and so never learns that two words keep apart. Here a row draws
    `empties` columns for each of its filled cells, and those that are empty join it with a count of zero.
    The shift gives them a logarithm.
    """
    if not recipe.shift or not len(word_counts):
        return counters
    size = len(word_counts)
    shares = np.maximum(1, word_counts * keep_probabilities(word_counts, recipe.thin)) ** _FLATTENING
    # A word has as many tickets as its share deserves, so that one random ticket is one draw.
    held = np.maximum(1, np.round(_TICKETS_A_WORD * shares / shares.mean())).astype(np.int64)
    tickets = np.repeat(np.arange(size, dtype=np.int32), held)

    def fill_out(number: int, counter: LazyRows) -> SparseRows:
        starts, columns, counts = counter()
        draws = np.round(starts * recipe.empties).astype(np.int64)
        random = np.random.default_rng([recipe.seed, 3, number])
        drawn = tickets[random.integers(len(tickets), size=draws[-1], dtype=np.uint32)]
        return SparseRows(*_merge(starts, columns, counts, draws, drawn, size, float(recipe.shift)))

    return [partial(fill_out, number, counter) for number, counter in enumerate(counters)]


@kernel
def _merge(
    starts: NDArray[np.int64],
    columns: NDArray[np.int32],
    counts: NDArray[np.float64],
    draws: NDArray[np.int64],
    drawn: NDArray[np.int32],
    size: int,
    shift: float,
) -> tuple[NDArray[np.int64], NDArray[np.int32], NDArray[np.float64]]:
    """Each row's filled cells, and after them each drawn column that the row does not yet have."""
    room, made = len(columns) + len(drawn), 0
    new_starts, new_columns, new_counts = np.zeros_like(starts), np.empty(room, np.int32), np.empty(room)
    last_row_of = np.full(size, -1, np.int32)
    for row in range(len(starts) - 1):
        for cell in range(starts[row], starts[row + 1]):
            new_columns[made], new_counts[made] = columns[cell], counts[cell] + shift
            last_row_of[columns[cell]] = row
            made += 1
        for j in drawn[draws[row] : draws[row + 1]]:
            new_columns[made], new_counts[made] = j, shift
            made += int(last_row_of[j] != row)
            last_row_of[j] = row
        new_starts[row + 1] = made
    return new_starts, new_columns[:made], new_counts[:made]
