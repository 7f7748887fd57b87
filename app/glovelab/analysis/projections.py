"""Ways to put a few words on a page, each with an account of what it keeps true."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from glovelab.analysis.geometry import principal_axes
from glovelab.glove.model import Floats
from glovelab.glove.vectors import unit_rows

_FEWEST_A_GROUP = 8
_MOST_GROUPS = 3


class RadialLayout(NamedTuple):
    bearings: Floats
    """(n,) radians."""
    groups: NDArray[np.int64]
    """(n,) numbered from 0, in order of first appearance."""


def radial_layout(centre: Floats, neighbours: Floats) -> RadialLayout:
    """Seat a word's neighbours round it, so that those next to each other are alike. Rows have length one.

    What they all share with the centre is taken away first. What is left tells its senses apart.
    """
    from scipy.cluster import hierarchy

    count = len(neighbours)
    if count < 3:
        return RadialLayout(np.pi * np.arange(count, dtype=float), np.zeros(count, np.int64))
    rest = unit_rows((neighbours - np.outer(neighbours @ centre, centre)).astype(float))
    gaps = np.linalg.norm(rest[:, None] - rest, axis=2)[np.triu_indices(count, 1)]
    tree = hierarchy.linkage(gaps, "ward", optimal_ordering=True)
    seats = hierarchy.leaves_list(tree)
    found = hierarchy.fcluster(tree, min(_MOST_GROUPS, max(1, count // _FEWEST_A_GROUP)), "maxclust").tolist()
    groups = np.array([list(dict.fromkeys(found)).index(group) for group in found])
    # One seat is left empty between groups.
    steps = 1 + (groups[seats] != groups[np.roll(seats, 1)])
    bearings = np.empty(count)
    bearings[seats] = 2 * np.pi * np.cumsum(steps) / steps.sum()
    return RadialLayout(bearings - bearings[0], groups)


class Projection(NamedTuple):
    points: Floats
    """(n, 2)"""
    kept: float | None
    """The share of the variance that the plane holds, or None if the points are all one."""


def pca_projection(points: Floats) -> Projection:
    """The points on the plane in which they spread most."""
    centred = points - points.mean(axis=0, dtype=float)
    flat = centred @ principal_axes(centred, 2)
    spread = float(np.sum(centred**2))
    return Projection(flat, min(1.0, float(np.sum(flat**2)) / spread) if spread > 1e-12 else None)


def ranks_by_distance(points: Floats) -> NDArray[np.int64]:
    """(n, n) [i, j] is 1 if j is the nearest point to i, 2 if the next, and so on. [i, i] is 0."""
    squares = np.sum(points**2, axis=1, dtype=float)
    distances = squares[:, None] + squares - 2 * points.astype(float) @ points.T
    np.fill_diagonal(distances, -np.inf)
    return distances.argsort(axis=1, kind="stable").argsort(axis=1)


def direction(start: Floats, end: Floats) -> Floats | None:
    """The unit vector from the mean of some rows to the mean of others, or None if the means coincide."""
    offset = end.mean(axis=0, dtype=float) - start.mean(axis=0, dtype=float)
    length = np.linalg.norm(offset)
    return offset / length if length > 1e-9 else None
