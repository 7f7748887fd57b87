"""Training by a recipe without files: count a corpus, fit the vectors, and post-process them."""

import operator
from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

from glovelab.glove.complexity import expected_cells
from glovelab.glove.cooccurrence import CooccurrenceMatrix, from_bands
from glovelab.glove.corpus import Corpus
from glovelab.glove.fit import Fit, OnPass, fit_with, require_pairs
from glovelab.glove.kernels.blocked import BlockedOptimizer
from glovelab.glove.kernels.blocks import BlockedMatrix, cut_into_blocks, stripe_rows
from glovelab.glove.kernels.counting import CountingMemory, count_rows
from glovelab.glove.optimizer import ExactOptimizer, Optimizer
from glovelab.glove.sparse import LazyRows
from glovelab.glove.tokenize import Tokens
from glovelab.glove.vectors import Vectors
from glovelab.training.memory_plan import estimate_memory
from glovelab.training.negatives import add_negatives, cells_with_negatives
from glovelab.training.postprocessing import postprocess
from glovelab.training.recipe import Recipe
from glovelab.training.subsampling import keep_probabilities, subsample


def train_in_memory(corpus: Corpus, recipe: Recipe, *, threads: int = 1) -> Vectors:
    """Return the vectors that `glovelab train` would write. The corpus must already be trimmed."""
    fit = fit_in_memory(corpus, recipe, threads=threads)
    return Vectors(corpus.words, postprocess(fit.parameters.vectors, recipe))


def fit_in_memory(corpus: Corpus, recipe: Recipe, *, threads: int = 1, on_pass: OnPass | None = None) -> Fit:
    """Count a trimmed corpus and return its fit, before any post-processing."""
    size = len(corpus.words)
    lazy_rows = count_with_recipe(
        recipe, [corpus.tokens], corpus.counts, row_groups(size, recipe), threads=threads
    )
    lazy_rows = add_negatives(lazy_rows, corpus.counts, recipe)
    table: CooccurrenceMatrix | BlockedMatrix
    if recipe.order == "exact":
        table = from_bands(map(operator.call, lazy_rows))
    else:
        table = BlockedMatrix(size, list(cut_into_blocks(lazy_rows, seed=recipe.seed, threads=threads)))
    require_pairs(size, table.filled)
    return fit_with(optimizer_for(table, recipe, threads), table.filled, on_pass)


def estimate_fitted_cells(corpus: Corpus, recipe: Recipe) -> int:
    """Estimate, on the high side, the cells that `fit_in_memory` fits: sampled empty ones included."""
    counts = corpus.counts * keep_probabilities(corpus.counts, recipe.thin)
    return cells_with_negatives(expected_cells(counts, corpus.documents, recipe), len(counts), recipe)


def estimate_peak_bytes(corpus: Corpus, recipe: Recipe) -> float:
    """Estimate the most memory that `fit_in_memory` takes."""
    cells = estimate_fitted_cells(corpus, recipe)
    sizes = {"words": len(corpus.words), "tokens": len(corpus.tokens), "cells": cells}
    return estimate_memory(recipe, **sizes, training=True).peak


def optimizer_for(table: CooccurrenceMatrix | BlockedMatrix, recipe: Recipe, threads: int) -> Optimizer:
    """Return a new optimizer for a matrix that was counted in the form that the recipe's order needs."""
    if isinstance(table, CooccurrenceMatrix):
        return ExactOptimizer(table, recipe)
    return BlockedOptimizer(table, recipe, threads)


def row_groups(size: int, recipe: Recipe) -> list[range]:
    """Return the groups of rows to count together: stripes for the blocked order, or else all the rows."""
    return stripe_rows(size, recipe.width) if recipe.order == "blocked" else [range(size)]


def count_with_recipe(
    recipe: Recipe,
    text: Iterable[Tokens],
    word_counts: NDArray[np.int64],
    groups: Sequence[range],
    *,
    threads: int = 1,
    memory: CountingMemory | None = None,
) -> list[LazyRows]:
    """Return the lazy rows of each group, as `count_rows` does, after any subsampling in the recipe."""
    if recipe.thin:
        text = subsample(text, word_counts, recipe.thin, recipe.seed)
    return count_rows(text, len(word_counts), recipe, groups, threads=threads, memory=memory)
