"""Skip-gram's objective, added up in three ways that agree, and the steps that lead from it to GloVe's.

This is skip-gram as it is written down, with the full softmax. As it is trained, it samples instead.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.special import log_softmax

from glovelab.glove.cooccurrence import CooccurrenceMatrix
from glovelab.glove.corpus import Corpus
from glovelab.glove.model import Parameters
from glovelab.glove.tokenize import BREAK
from glovelab.glove.weighting import weights

Array = NDArray[np.float64]


def negative_log_probabilities(parameters: Parameters) -> Array:
    """−ln Q(j | i) for every pair, shape (V, V), so only for a small vocabulary. It has no biases."""
    word, context = parameters.word.astype(np.float64), parameters.context.astype(np.float64)
    return -log_softmax(word @ context.T, axis=1)


def loss_by_pair(corpus: Corpus, surprise: Array, *, reach: int, distance: str, side: str) -> Array:
    """One term for each time that the window shows a word a neighbour, in the text's order. No table."""
    tokens = corpus.tokens.tolist()
    terms = []
    for position, word in enumerate(tokens):
        if word == BREAK:
            continue
        for direction in (-1, 1) if side == "both" else (-1,):
            for apart in range(1, reach + 1):
                there = position + direction * apart
                if there < 0 or tokens[there] == BREAK:
                    break
                terms.append(surprise[word, tokens[there]] / (apart if distance == "harmonic" else 1))
    return np.array(terms)


def loss_by_cell(table: CooccurrenceMatrix, surprise: Array) -> Array:
    """One term for each filled cell: −X_ij · ln Q_ij. No text."""
    return table.counts * surprise[table.rows, table.columns]


def loss_by_word(table: CooccurrenceMatrix, surprise: Array) -> Array:
    """One term for each word: its row's total X_i, times the cross-entropy H(P_i, Q_i)."""
    terms = np.zeros(table.size)
    for word in np.unique(table.rows):
        columns, counts = table.row(word)
        total = counts.sum(dtype=np.float64)
        terms[word] = total * (counts / total) @ surprise[word, columns]
    return terms


@dataclass(frozen=True)
class LossVariants:
    """Each filled cell's term under five objectives, before any learning, when every dot product is 0."""

    cross_entropy: Array  # −X_ij ln Q_ij, where Q_ij = 1/V
    squares: Array  # X_i (exp(w·w̃) − X_ij)²
    logarithms: Array  # X_i (w·w̃ − ln X_ij)²
    weighted: Array  # f(X_ij) (w·w̃ − ln X_ij)²
    biased: Array  # f(X_ij) (w·w̃ + b + b̃ − ln X_ij)², once the biases alone have been fitted


def steps_to_glove(table: CooccurrenceMatrix, *, cap: float, alpha: float) -> LossVariants:
    counts = table.counts.astype(np.float64)
    totals = np.bincount(table.rows, counts, table.size)[table.rows]
    logarithms, weight = np.log(counts), weights(counts, cap, alpha)
    return LossVariants(
        cross_entropy=counts * np.log(table.size),
        squares=totals * (1 - counts) ** 2,
        logarithms=totals * logarithms**2,
        weighted=weight * logarithms**2,
        biased=weight * _left_by_biases(table, logarithms, weight) ** 2,
    )


def _left_by_biases(table: CooccurrenceMatrix, targets: Array, weight: Array, rounds: int = 10) -> Array:
    """Take each row's weighted mean out of the targets, then each column's, by turns."""
    left = targets.copy()
    sides = [(words, np.bincount(words, weight, table.size)) for words in (table.rows, table.columns)]
    for words, totals in sides * rounds:
        left -= (np.bincount(words, weight * left, table.size) / np.where(totals > 0, totals, 1))[words]
    return left
