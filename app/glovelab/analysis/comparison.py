"""Two sets of vectors compared. They may differ in vocabulary and width, and their axes mean nothing."""

from dataclasses import dataclass
from itertools import islice

import numpy as np
from numpy.typing import NDArray

from glovelab.analysis.geometry import procrustes_rotation
from glovelab.glove.model import Floats
from glovelab.glove.vectors import UNKNOWN_TOKEN, Vectors, fold, unit_rows

MAX_ANCHORS = 2000
NEAREST = 10


@dataclass(frozen=True, eq=False)
class Comparison:
    anchors: tuple[str, ...]
    """The commonest words that both sets have."""
    first_mean: Floats
    second_mean: Floats
    rotation: Floats
    """Turns the second set as near to the first as it will go."""
    agreement: float
    """The mean cosine between a word's two vectors, over anchors that the rotation was not fitted to."""
    unaligned: float
    """The same with no rotation."""
    nearest: int
    overlaps: Floats
    """For each anchor, the share of its `nearest` anchors that are the same in both sets."""

    def placed(self, first: Floats, second: Floats) -> tuple[Floats, Floats]:
        """Rows of the two sets, centred and of one width. The second has yet to be turned."""
        width = len(self.rotation)
        return _widened(first, width) - self.first_mean, _widened(second, width) - self.second_mean


def common_words(first: Vectors, second: Vectors) -> tuple[str, ...]:
    """The commonest words of the smaller set that the other has too, in any letter case."""
    smaller, larger = sorted((first, second), key=len)
    seen = {UNKNOWN_TOKEN}

    def is_new(word: str) -> bool:
        before = len(seen)
        seen.add(fold(word))
        return len(seen) > before

    return tuple(islice((word for word in smaller.words if word in larger and is_new(word)), MAX_ANCHORS))


def rows_of(vectors: Vectors, words: tuple[str, ...] | list[str]) -> Floats:
    """(words, width) of length one."""
    return unit_rows(vectors.matrix[[vectors.find(word) for word in words]].astype(float))


def compare(first: Vectors, second: Vectors, anchors: tuple[str, ...]) -> Comparison:
    """Needs at least four anchors."""
    width = max(first.width, second.width)
    a, b = (_widened(rows_of(each, anchors), width) for each in (first, second))
    nearest = min(NEAREST, max(1, len(anchors) // 7))
    overlaps = (_nearest(a, nearest)[:, :, None] == _nearest(b, nearest)[:, None]).sum(axis=(1, 2)) / nearest
    first_mean, second_mean = a.mean(axis=0), b.mean(axis=0)
    a, b = a - first_mean, b - second_mean
    # A wide rotation can match a few words however unlike the sets are, so it is judged on other words.
    held_out = np.arange(len(anchors)) % 4 == 3
    turned = b[held_out] @ procrustes_rotation(b[~held_out], a[~held_out])
    agreement, unaligned = (_mean_cosine(a[held_out], each) for each in (turned, b[held_out]))
    return Comparison(
        anchors, first_mean, second_mean, procrustes_rotation(b, a), agreement, unaligned, nearest, overlaps
    )


def _widened(rows: Floats, width: int) -> Floats:
    """Zeros on the end change no length and no angle."""
    return np.pad(rows, ((0, 0), (0, width - rows.shape[1])))


def _mean_cosine(first: Floats, second: Floats) -> float:
    return float(np.mean(np.sum(unit_rows(first) * unit_rows(second), axis=1)))


def _nearest(unit: Floats, count: int) -> NDArray[np.intp]:
    single = unit.astype(np.float32)
    remoteness = -single @ single.T
    np.fill_diagonal(remoteness, np.inf)
    return remoteness.argpartition(count, axis=1)[:, :count].copy()
