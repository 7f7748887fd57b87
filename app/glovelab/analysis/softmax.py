"""Skip-gram's loss, summed in three equivalent ways, and the steps that lead from it to GloVe's loss.

This is skip-gram as it is defined, with the full softmax. In practice it is trained by sampling instead.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from glovelab.glove.cooccurrence import CooccurrenceMatrix
from glovelab.glove.corpus import Corpus
from glovelab.glove.model import Parameters
from glovelab.glove.tokenize import BREAK
from glovelab.glove.weighting import weights

Array = NDArray[np.float64]


def negative_log_probabilities(parameters: Parameters) -> Array:
    """Return −ln Q(j | i), where Q is the softmax of w·w̃ without biases.

    The shape is (V, V), so the vocabulary must be small.
    """
    word, context = parameters.word.astype(np.float64), parameters.context.astype(np.float64)
    scores = word @ context.T
    scores -= scores.max(axis=1, keepdims=True)  # so that exp cannot overflow
    return np.log(np.exp(scores).sum(axis=1, keepdims=True)) - scores


def loss_by_pair(corpus: Corpus, pair_losses: Array, *, reach: int, distance: str, side: str) -> Array:
    """Return one term of the loss for each (centre, context) pair, in the text's order, using no table.

    `pair_losses` is the (V, V) result of `negative_log_probabilities`.
    """
    tokens = corpus.tokens.tolist()
    terms = []
    for position, word in enumerate(tokens):
        if word == BREAK:
            continue
        for direction in (-1, 1) if side == "both" else (-1,):
            for offset in range(1, reach + 1):
                context_position = position + direction * offset
                if context_position < 0 or tokens[context_position] == BREAK:
                    break
                terms.append(
                    pair_losses[word, tokens[context_position]] / (offset if distance == "harmonic" else 1)
                )
    return np.array(terms)


def loss_by_cell(table: CooccurrenceMatrix, pair_losses: Array) -> Array:
    """Return the term −X_ij · ln Q_ij for each filled cell, shape (filled,), using no text."""
    return table.counts * pair_losses[table.rows, table.columns]


def loss_by_word(table: CooccurrenceMatrix, pair_losses: Array) -> Array:
    """Return a term for each word, shape (V,): its row's total X_i, times the cross-entropy H(P_i, Q_i)."""
    terms = np.zeros(table.size)
    for word in np.unique(table.rows):
        columns, counts = table.row(word)
        total = counts.sum(dtype=np.float64)
        terms[word] = total * (counts / total) @ pair_losses[word, columns]
    return terms


@dataclass(frozen=True)
class LossVariants:
    """Each filled cell's term under five losses, before training, when every dot product is 0.

    Each array has shape (filled,).
    """

    cross_entropy: Array  # −X_ij ln Q_ij, where Q_ij = 1/V
    squares: Array  # X_i (exp(w·w̃) − X_ij)²
    logarithms: Array  # X_i (w·w̃ − ln X_ij)²
    weighted: Array  # f(X_ij) (w·w̃ − ln X_ij)²
    biased: Array  # f(X_ij) (w·w̃ + b + b̃ − ln X_ij)², once the biases alone have been fitted


def steps_to_glove(table: CooccurrenceMatrix, *, cap: float, alpha: float) -> LossVariants:
    """Return each cell's term under the five losses that lead from skip-gram's to GloVe's."""
    counts = table.counts.astype(np.float64)
    totals = np.bincount(table.rows, counts, table.size)[table.rows]
    log_counts, weight = np.log(counts), weights(counts, cap, alpha)
    return LossVariants(
        cross_entropy=counts * np.log(table.size),
        squares=totals * (1 - counts) ** 2,
        logarithms=totals * log_counts**2,
        weighted=weight * log_counts**2,
        biased=weight * _errors_after_biases(table, log_counts, weight) ** 2,
    )


def _errors_after_biases(table: CooccurrenceMatrix, targets: Array, weight: Array, rounds: int = 10) -> Array:
    """Return the (filled,) errors that remain after fitting only the biases to the targets.

    Each round subtracts every row's weighted mean, and then every column's.
    """
    errors = targets.copy()
    sides = [(words, np.bincount(words, weight, table.size)) for words in (table.rows, table.columns)]
    for words, totals in sides * rounds:
        errors -= (np.bincount(words, weight * errors, table.size) / np.where(totals > 0, totals, 1))[words]
    return errors
