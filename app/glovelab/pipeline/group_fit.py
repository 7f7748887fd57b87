"""The tour's pipeline: the co-occurrence matrix of the 72 words at any reach, and GloVe fitted to it."""

from dataclasses import astuple

import numpy as np

from glovelab.datasets.word_groups import WORDS, counts_by_distance
from glovelab.errors import UnknownWordError
from glovelab.glove import fit as fitting
from glovelab.glove.cooccurrence import CooccurrenceMatrix, from_dense
from glovelab.glove.hyperparameters import FitSettings
from glovelab.glove.model import Floats
from glovelab.glove.spelling import fold
from glovelab.jobs import work


def find_word(word: str, setting: str) -> str:
    """Return a typed word as the counts spell it, or raise an error that names `setting`."""
    shipped = counts_by_distance()
    if fold(word) not in shipped.index:
        raise UnknownWordError(fold(word), shipped.vocabulary, setting=setting)
    return fold(word)


def find_row(word: str, setting: str) -> int:
    """Return the row of a typed word that is one of the 72, or raise an error that names `setting`."""
    if fold(word) not in WORDS:
        raise UnknownWordError(fold(word), WORDS, setting=setting)
    return WORDS.index(fold(word))


def rows(words: tuple[str, ...], reach: int) -> Floats:
    """Return (words, 72) counts of some words with the 72. A pair that is d positions apart adds 1/d."""
    shipped = counts_by_distance()
    by_distance = shipped.counts[[shipped.index[word] for word in words], :reach]
    return np.einsum("idj,d->ij", by_distance, 1 / np.arange(1, reach + 1))


def dense_matrix(reach: int) -> Floats:
    """Return the (72, 72) co-occurrence matrix, zeros included."""
    return work.cached(("dense matrix of the groups", reach), lambda: rows(WORDS, reach))


def table(reach: int) -> CooccurrenceMatrix:
    """Return the filled cells of the co-occurrence matrix."""
    return work.cached(("table of the groups", reach), lambda: from_dense(dense_matrix(reach)))


def fit(reach: int, settings: FitSettings) -> fitting.Fit:
    """Return the cached fit of the co-occurrence matrix."""
    key = ("fit of the groups", reach, *astuple(settings))
    return work.cached(key, lambda: fitting.fit(table(reach), settings))
