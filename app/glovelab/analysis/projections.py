"""Layouts and projections for plotting a few words, and measures of what they preserve."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from glovelab.analysis import hierarchy
from glovelab.analysis.geometry import principal_axes
from glovelab.glove.model import Floats
from glovelab.glove.vectors import unit_rows

_MIN_POINTS_PER_GROUP = 8
_MAX_GROUPS = 3


class RadialLayout(NamedTuple):
    """The angle and the cluster of each neighbour on a circle around a word."""

    angles: Floats
    """(n,) radians."""
    groups: NDArray[np.int64]
    """(n,) numbered from 0, in order of first appearance."""


def radial_layout(centre: Floats, neighbours: Floats) -> RadialLayout:
    """Arrange a word's neighbours on a circle, so that adjacent ones are similar, and cluster them.

    `centre` has shape (width,) and `neighbours` (n, width), and all have length one. The component along
    the centre is removed first, because what remains separates the word's senses.
    """
    count = len(neighbours)
    if count < 3:
        return RadialLayout(np.pi * np.arange(count, dtype=float), np.zeros(count, np.int64))
    residuals = unit_rows((neighbours - np.outer(neighbours @ centre, centre)).astype(float))
    distances = np.linalg.norm(residuals[:, None] - residuals, axis=2)
    merges = hierarchy.ward_merges(distances)
    order = hierarchy.optimal_leaf_order(merges, distances)
    groups = hierarchy.flat_clusters(merges, min(_MAX_GROUPS, max(1, count // _MIN_POINTS_PER_GROUP)))
    # Leave a gap of one position between groups.
    steps = 1 + (groups[order] != groups[np.roll(order, 1)])
    angles = np.empty(count)
    angles[order] = 2 * np.pi * np.cumsum(steps) / steps.sum()
    return RadialLayout(angles - angles[0], groups)


class Projection(NamedTuple):
    """Points projected onto a plane."""

    points: Floats
    """(n, 2)"""
    explained_variance: float | None
    """The share of the variance that the plane explains, or None if all the points coincide."""


def pca_projection(points: Floats) -> Projection:
    """Project (n, width) points onto their first two principal components."""
    centred = points - points.mean(axis=0, dtype=float)
    projected = centred @ principal_axes(centred, 2)
    sum_of_squares = float(np.sum(centred**2))
    return Projection(
        projected, min(1.0, float(np.sum(projected**2)) / sum_of_squares) if sum_of_squares > 1e-12 else None
    )


def ranks_by_distance(points: Floats) -> NDArray[np.int64]:
    """Return (n, n) ranks: [i, j] is 1 if j is the nearest point to i, 2 if the next, and 0 if j is i."""
    squares = np.sum(points**2, axis=1, dtype=float)
    distances = squares[:, None] + squares - 2 * points.astype(float) @ points.T
    np.fill_diagonal(distances, -np.inf)
    return distances.argsort(axis=1, kind="stable").argsort(axis=1)


def direction(start: Floats, end: Floats) -> Floats | None:
    """Return the unit vector from the mean row of `start` to that of `end`, or None if they coincide."""
    offset = end.mean(axis=0, dtype=float) - start.mean(axis=0, dtype=float)
    length = np.linalg.norm(offset)
    return offset / length if length > 1e-9 else None
