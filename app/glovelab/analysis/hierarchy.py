"""Ward's hierarchical clustering of a few dozen points. Tests hold it to scipy's, which browsers lack."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from glovelab.glove.model import Floats


class Merge(NamedTuple):
    """The points of two clusters that become one, and the distance between those clusters."""

    left: list[int]
    right: list[int]
    height: float


def ward_merges(distances: Floats) -> list[Merge]:
    """Return the n − 1 merges, lowest first, for the Euclidean distances (n, n) among some points."""
    squares, sizes = distances**2, np.ones(len(distances))
    np.fill_diagonal(squares, np.inf)
    members, merges = [[point] for point in range(len(distances))], []
    for _ in members[1:]:
        i, j = divmod(int(squares.argmin()), len(squares))
        merges.append(Merge(members[i], members[j], float(np.sqrt(max(squares[i, j], 0)))))
        # Lance and Williams's update gives each cluster's distance to the new one, which takes row i.
        joined = (sizes + sizes[i]) * squares[i] + (sizes + sizes[j]) * squares[j] - sizes * squares[i, j]
        squares[i] = squares[:, i] = joined / (sizes + sizes[i] + sizes[j])
        squares[j] = squares[:, j] = np.inf
        members[i], sizes[i] = members[i] + members[j], sizes[i] + sizes[j]
    return merges


def flat_clusters(merges: list[Merge], most: int) -> NDArray[np.int64]:
    """Return each point's cluster, numbered in order of first appearance. A tie gives fewer than `most`."""
    first_member, highest = np.arange(len(merges) + 1), merges[-most].height
    for left, right, height in merges:
        if height <= highest:
            first_member[left + right] = min(left + right)
    return np.unique(first_member, return_inverse=True)[1].astype(np.int64)


def optimal_leaf_order(merges: list[Merge], distances: Floats) -> list[int]:
    """Return the order that keeps each cluster together, with the least distance between adjacent points.

    This is the dynamic programme of Bar-Joseph, Gifford and Jaakkola (2001).
    """
    # lengths[u, v] is the shortest path from u to v through the whole of the cluster that holds both.
    lengths = np.where(np.eye(len(distances)), 0, np.inf)
    links: dict[tuple[int, int], tuple[int, int]] = {}
    """For the path from u to v: the last point in u's half, and the first in v's."""
    for left, right, _ in merges:
        within_left, within_right = lengths[np.ix_(left, left)], lengths[np.ix_(right, right)]
        to_right = within_left[:, :, None] + distances[np.ix_(left, right)]
        through = to_right.min(axis=1)[:, :, None] + within_right
        last = to_right.argmin(axis=1)
        for (u, v), first in np.ndenumerate(through.argmin(axis=1)):
            links[left[u], right[v]] = link = left[last[u, first]], right[first]
            links[right[v], left[u]] = link[::-1]
        lengths[np.ix_(left, left)] = lengths[np.ix_(right, right)] = np.inf
        lengths[np.ix_(left, right)] = through.min(axis=1)
        lengths[np.ix_(right, left)] = through.min(axis=1).T

    def path(start: int, end: int) -> list[int]:
        if start == end:
            return [start]
        last, first = links[start, end]
        return path(start, last) + path(first, end)

    return path(*divmod(int(lengths.argmin()), len(lengths)))
