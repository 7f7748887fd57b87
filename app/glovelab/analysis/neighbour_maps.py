"""Two-dimensional maps that keep each word near its nearest neighbours.

Neighbours pull together and all words push apart, as in t-SNE (van der Maaten and Hinton, 2008). Unlike
t-SNE's, this map is held to a rectangle, and starts from an earlier map so that it changes little.
"""

import numpy as np

from glovelab.glove.model import Floats

_RANKS = 3.0
"""A neighbour's weight falls by a factor of e over this many ranks."""
_CORNER = np.array([1.95, 1.3], np.float32)
"""The rectangle's corner, in units of the distance over which a word's push fades."""
_PUSH, _WALL = 0.055, 0.1
"""The strength of that push, and of the pull back into the rectangle. Neighbours pull with 1 in all."""
_MOMENTUM = 0.6


def neighbour_map(cosines: Floats, earlier: Floats, steps: int = 30) -> Floats:
    """Return points (n, 2), for words with these cosines (n, n). The rectangle runs from −1 to 1.

    A word starts among its neighbours' places on the `earlier` map, and not at its own. So the earlier map's
    clusters last only if the cosines have them too.
    """
    weights = _neighbour_weights(cosines)
    points = weights @ earlier.astype(np.float32) * _CORNER
    pull = np.sqrt(weights * weights.T)  # strong only if each word is near the other
    pull /= pull.sum(axis=1, keepdims=True)
    velocity = np.zeros_like(points)
    for _ in range(steps):
        squares = np.square(points).sum(axis=1)
        closeness = 1 / (points @ (-2 * points.T) + squares + (1 + squares)[:, None])
        springs = (pull - _PUSH * closeness) * closeness
        outside = points - np.minimum(np.maximum(points, -_CORNER), _CORNER)
        forces = springs @ points - springs.sum(axis=1)[:, None] * points - _WALL * outside
        velocity = _MOMENTUM * velocity + forces
        points = points + velocity
    return points / _CORNER


def _neighbour_weights(cosines: Floats) -> Floats:
    """Return (n, n) weights that are largest for a word's nearest neighbours. Each row adds up to 1."""
    by_rank = np.exp(-np.arange(len(cosines)) / _RANKS)
    itself_last = np.argsort(3 * np.eye(len(cosines)) - cosines)
    weights = np.empty(cosines.shape, np.float32)
    np.put_along_axis(weights, itself_last, by_rank / by_rank.sum(), axis=1)
    return weights
