"""Compare two sets of vectors, which may differ in vocabulary, in width and by any rotation."""

from dataclasses import dataclass
from itertools import islice

import numpy as np
from numpy.typing import NDArray

from glovelab.analysis.geometry import procrustes_rotation
from glovelab.glove.model import Floats
from glovelab.glove.spelling import fold
from glovelab.glove.vectors import UNKNOWN_TOKEN, Vectors, unit_rows

MAX_ANCHORS = 2000
MAX_NEIGHBOURS = 10


@dataclass(frozen=True, eq=False)
class Comparison:
    """How alike two sets of vectors are, and the rotation that aligns them."""

    anchors: tuple[str, ...]
    """The commonest words that both sets have."""
    first_mean: Floats
    """(width,) the mean of the anchors' unit vectors in the first set, padded to the greater width."""
    second_mean: Floats
    rotation: Floats
    """(width, width) the rotation that best aligns the second set with the first."""
    agreement: float
    """The mean cosine between a word's two vectors, over anchors that the rotation was not fitted to."""
    unaligned: float
    """The same with no rotation."""
    nearest: int
    """How many neighbours of each anchor `overlaps` compares."""
    overlaps: Floats
    """(anchors,) for each anchor, the share of its `nearest` anchors that are the same in both sets."""

    def centred(self, first: Floats, second: Floats) -> tuple[Floats, Floats]:
        """Return rows of the two sets, padded to one width and centred. `rotation` is not applied."""
        width = len(self.rotation)
        return _pad_to_width(first, width) - self.first_mean, _pad_to_width(second, width) - self.second_mean


def common_words(first: Vectors, second: Vectors) -> tuple[str, ...]:
    """Return up to MAX_ANCHORS of the smaller set's commonest words that the other has too, ignoring case."""
    smaller, larger = sorted((first, second), key=len)
    seen = {UNKNOWN_TOKEN}

    def is_new(word: str) -> bool:
        before = len(seen)
        seen.add(fold(word))
        return len(seen) > before

    return tuple(islice((word for word in smaller.words if word in larger and is_new(word)), MAX_ANCHORS))


def unit_vectors(vectors: Vectors, words: tuple[str, ...] | list[str]) -> Floats:
    """Return the vectors of these words, scaled to length one, shape (words, width)."""
    return unit_rows(vectors.matrix[[vectors.find(word) for word in words]].astype(float))


def estimate_seconds(first: Vectors, second: Vectors) -> float:
    """Estimate how long `compare` takes. Each rotation is an SVD of a (width, width) matrix."""
    return 1e-9 * max(first.width, second.width) ** 3


def compare(first: Vectors, second: Vectors, anchors: tuple[str, ...]) -> Comparison:
    """Align two sets on their shared words `anchors`, and measure how well they agree.

    There must be at least four anchors.
    """
    width = max(first.width, second.width)
    a, b = (_pad_to_width(unit_vectors(each, anchors), width) for each in (first, second))
    nearest = min(MAX_NEIGHBOURS, max(1, len(anchors) // 7))
    overlaps = (_nearest(a, nearest)[:, :, None] == _nearest(b, nearest)[:, None]).sum(axis=(1, 2)) / nearest
    first_mean, second_mean = a.mean(axis=0), b.mean(axis=0)
    a, b = a - first_mean, b - second_mean
    # In many dimensions a rotation can match a few words of any two sets, so it is scored on held-out words.
    held_out = np.arange(len(anchors)) % 4 == 3
    aligned = b[held_out] @ procrustes_rotation(b[~held_out], a[~held_out])
    agreement, unaligned = (_mean_cosine(a[held_out], each) for each in (aligned, b[held_out]))
    return Comparison(
        anchors, first_mean, second_mean, procrustes_rotation(b, a), agreement, unaligned, nearest, overlaps
    )


def _pad_to_width(rows: Floats, width: int) -> Floats:
    """Return the rows padded with zeros to `width`, which changes no length and no angle."""
    return np.pad(rows, ((0, 0), (0, width - rows.shape[1])))


def _mean_cosine(first: Floats, second: Floats) -> float:
    return float(np.mean(np.sum(unit_rows(first) * unit_rows(second), axis=1)))


def _nearest(unit: Floats, count: int) -> NDArray[np.intp]:
    """Return the indices of each unit row's nearest other rows, in no order, shape (rows, count)."""
    unit32 = unit.astype(np.float32)
    negative_cosines = -unit32 @ unit32.T
    np.fill_diagonal(negative_cosines, np.inf)
    return negative_cosines.argpartition(count, axis=1)[:, :count].copy()
