from itertools import pairwise, product

import numpy as np
import pytest
from scipy.cluster import hierarchy as reference
from scipy.spatial.distance import pdist, squareform

from glovelab.analysis import hierarchy


def clustered(count):
    points = np.random.default_rng(count).normal(size=(count, 5))
    distances = squareform(pdist(points))
    return points, distances, hierarchy.ward_merges(distances)


@pytest.mark.parametrize("count", [4, 9, 24, 60])
@pytest.mark.parametrize("most", [1, 2, 3])
def test_the_merges_and_clusters_are_scipys(count, most):
    points, _, merges = clustered(count)
    tree = reference.linkage(points, "ward")
    assert [merge.height for merge in merges] == pytest.approx(tree[:, 2])
    labels = reference.fcluster(tree, most, "maxclust").tolist()
    assert hierarchy.flat_clusters(merges, most).tolist() == list(
        map(list(dict.fromkeys(labels)).index, labels)
    )


@pytest.mark.parametrize("count", [3, 6, 10])
def test_the_leaf_order_is_the_shortest_that_keeps_each_cluster_together(count):
    _, distances, merges = clustered(count)
    orders = {frozenset([point]): [[point]] for point in range(count)}
    for left, right, _ in merges:
        halves = product(orders[frozenset(left)], orders[frozenset(right)])
        orders[frozenset(left + right)] = [each for a, b in halves for each in (a + b, b + a)]
    best = min(orders[frozenset(range(count))], key=lambda order: sum(distances[p] for p in pairwise(order)))
    assert hierarchy.optimal_leaf_order(merges, distances) in (best, best[::-1])


def test_points_that_coincide_are_one_cluster():
    merges = hierarchy.ward_merges(distances := np.zeros((5, 5)))
    assert hierarchy.flat_clusters(merges, 3).tolist() == [0] * 5
    assert sorted(hierarchy.optimal_leaf_order(merges, distances)) == [0, 1, 2, 3, 4]
