"""The word embedding association test (WEAT), and what is left when its direction is removed.

The test is that of Caliskan, Bryson and Narayanan (2017). Removing a direction follows Bolukbasi and others
(2016), and looking at the neighbours afterwards follows Gonen and Goldberg (2019).
"""

from functools import lru_cache
from itertools import combinations
from math import comb
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from glovelab.glove.model import Floats
from glovelab.glove.vectors import unit_rows

MAX_SPLITS = 20_000
"""If some words can be split into two groups in more ways than this, this many are tried."""
_TIE = 1e-9


class AssociationTest(NamedTuple):
    """The effect size of two groups of scores, beside that of each way of splitting the same scores."""

    effect_size: float
    shuffled: Floats
    """(splits,) the effect size of each split. The real one is among them."""
    is_exact: bool
    """Whether every split was tried."""

    @property
    def as_large(self) -> int:
        """How many splits have an effect size at least as large as the real one."""
        return int(np.sum(self.shuffled >= self.effect_size - _TIE))

    @property
    def p_value(self) -> float:
        """The one-sided p-value."""
        return self.as_large / len(self.shuffled)


def association_test(first: Floats, second: Floats) -> AssociationTest:
    """Test whether the second group's scores are higher than the first's.

    The effect size is the difference of their means, over the sample standard deviation of all the scores.
    """
    scores = np.concatenate([first, second], dtype=float)
    sums = scores[_splits(len(scores), len(first))].sum(axis=1)
    gaps = (scores.sum() - sums) / len(second) - sums / len(first)
    sizes = gaps / max(scores.std(ddof=1), _TIE)
    return AssociationTest(float(sizes[0]), sizes, comb(len(scores), len(first)) <= MAX_SPLITS)


@lru_cache(maxsize=8)
def _splits(count: int, chosen: int) -> NDArray[np.intp]:
    """Return (splits, chosen): the members of the first group in each split. The real split comes first."""
    if comb(count, chosen) <= MAX_SPLITS:
        return np.array(list(combinations(range(count), chosen)))
    orders = np.tile(np.arange(count), (MAX_SPLITS, 1))
    orders[1:] = np.random.default_rng(0).permuted(orders[1:], axis=1)
    return orders[:, :chosen].copy()


def neighbours_around_removal(
    unit: Floats, rows: list[int], direction: Floats, count: int
) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """Return the nearest neighbours of some rows, before and after a direction is removed from every row.

    The rows of `unit` (words, width) and `direction` have length one. Both results have shape (rows, count),
    with the nearest first.
    """
    along = unit @ direction.astype(unit.dtype)
    before = unit[rows] @ unit.T
    before[np.arange(len(rows)), rows] = -np.inf
    # Dividing by the new length of each of `rows` too would not change the order of its neighbours.
    after = (before - np.outer(along[rows], along)) / np.sqrt(np.maximum(1 - along**2, _TIE))
    return _largest(before, count), _largest(after, count)


def same_end_after_removal(unit: Floats, direction: Floats, count: int) -> float:
    """Take the `count` rows furthest towards each end of a direction, and remove it from them.

    Return the share of those rows whose nearest among the others is from their own end. The rows of `unit`
    (words, width) and `direction` have length one.
    """
    direction = direction.astype(unit.dtype)
    order = np.argsort(unit @ direction)
    rows = unit[np.r_[order[:count], order[-count:]]]
    rows = unit_rows(rows - np.outer(rows @ direction, direction))
    cosines = rows @ rows.T
    np.fill_diagonal(cosines, -np.inf)
    return float(np.mean(cosines.argmax(axis=1) // count == np.arange(2 * count) // count))


def _largest(values: Floats, count: int) -> NDArray[np.intp]:
    """Return the columns of each row's `count` largest values, largest first."""
    columns = np.argpartition(values, -count)[:, -count:]
    return np.take_along_axis(columns, np.argsort(-np.take_along_axis(values, columns, 1)), 1)
