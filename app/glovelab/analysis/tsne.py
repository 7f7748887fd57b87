"""Exact t-SNE (van der Maaten and Hinton, 2008), for up to a few hundred points."""

import numpy as np

from glovelab.glove.model import Floats

_STEPS, _EARLY_STEPS, _EXAGGERATION = 400, 100, 4
"""In the early steps, the affinities are multiplied by the exaggeration."""
_LEARNING_RATE, _LEAST_GAIN = 20, 0.01
_BISECTIONS, _FIRST_SPREAD, _DECIMALS = 40, 0.01, 6


def affinities(points: Floats, perplexity: float) -> Floats:
    """Return the joint probabilities (n, n) that t-SNE tries to keep, for points (n, width).

    Each point has a Gaussian around it, whose width gives its neighbours' probabilities this perplexity.
    """
    others = ~np.eye(len(points), dtype=bool)
    squares = np.square(points[:, None] - points).sum(axis=2)
    squares = (squares - np.where(others, squares, np.inf).min(axis=1, keepdims=True)) * others
    low, high = np.full((2, len(points), 1), [[[-20.0]], [[20.0]]])  # bounds on ln(1 / 2σ²)
    for _ in range(_BISECTIONS):
        middle = (low + high) / 2
        exponents = np.exp(middle) * squares
        weights = np.exp(-exponents) * others
        totals = weights.sum(axis=1, keepdims=True)
        entropies = np.log(totals) + (weights * exponents).sum(axis=1, keepdims=True) / totals
        too_wide = entropies > np.log(perplexity)
        low, high = np.where(too_wide, middle, low), np.where(too_wide, high, middle)
    conditional = weights / totals
    return (conditional + conditional.T) / (2 * len(points))


def divergence_gradient(joint: Floats, places: Floats) -> Floats:
    """Return the gradient (n, 2) of the Kullback–Leibler divergence between `joint` and a map's own."""
    squares = np.square(places).sum(axis=1)
    closeness = 1 / (1 + squares + squares[:, None] - 2 * places @ places.T)  # Student's t, with one degree
    np.fill_diagonal(closeness, 0)
    springs = (joint - closeness / closeness.sum()) * closeness
    return 4 * (springs.sum(axis=1)[:, None] * places - springs @ places)


def tsne(joint: Floats, seed: int) -> Floats:
    """Return a map (n, 2) for these `affinities`, by gradient descent from small random places."""
    places = np.random.default_rng(seed).normal(0, _FIRST_SPREAD, (len(joint), 2))
    velocity, gains = np.zeros_like(places), np.ones_like(places)
    for step in range(_STEPS):
        is_early = step < _EARLY_STEPS
        gradient = divergence_gradient(_EXAGGERATION * joint if is_early else joint, places)
        gains = np.maximum(np.where(gradient * velocity < 0, gains + 0.2, gains * 0.8), _LEAST_GAIN)
        velocity = (0.5 if is_early else 0.8) * velocity - _LEARNING_RATE * gains * gradient
        places = places + velocity
        places -= places.mean(axis=0)
        # At a high perplexity, the exaggeration would shrink the map to a point.
        places *= max(1, _FIRST_SPREAD / places.std())
        # The descent is chaotic. Without rounding, machines that differ in a last bit draw different maps.
        places = places.round(_DECIMALS)
    return places
