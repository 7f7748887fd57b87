"""Measuring and turning a set of vectors: how well topics stand apart, flat views, and alignment."""

import numpy as np
from numpy.typing import NDArray

from glovelab.glove.model import Floats, Parameters

PURITY_NEIGHBOURS = 5


def argsort_nearest(cosines: Floats) -> NDArray[np.int64]:
    """Places along the last axis, nearest first. Cosines equal but for rounding stay in vocabulary order."""
    return np.argsort(-cosines.round(12), axis=-1, kind="stable")


def split_by_topic(cosines: Floats, topics: NDArray[np.int64]) -> tuple[Floats, Floats]:
    """From the (n, n) cosines of words with these (n,) topics: the pairs within a topic, and those across."""
    same = topics[:, None] == topics
    once = np.tri(len(topics), k=-1, dtype=bool)
    return cosines[same & once], cosines[~same & once]


def purity(cosines: Floats, topics: NDArray[np.int64]) -> float:
    """The share of each word's five nearest that are of its own topic, averaged over words."""
    others = cosines.copy()
    np.fill_diagonal(others, -np.inf)
    nearest = argsort_nearest(others)[:, : min(PURITY_NEIGHBOURS, len(topics) - 1)]
    return float(np.mean(topics[nearest] == topics[:, None]))


def principal_axes(points: Floats, count: int = 2) -> Floats:
    """(width, count) the directions in which the (n, width) points spread most. Missing ones are zero.

    A direction is as good as its opposite, so each is turned to make its largest coordinate positive.
    """
    axes = np.linalg.svd(points - points.mean(axis=0), full_matrices=False).Vh[:count].T
    axes = axes * np.sign(axes[np.abs(axes).argmax(axis=0), np.arange(axes.shape[1])])
    return np.pad(axes, [(0, 0), (0, count - axes.shape[1])])


def procrustes_rotation(source: Floats, target: Floats) -> Floats:
    """The rigid turn R, perhaps with a mirror, that brings source @ R nearest to target (Procrustes)."""
    left, _, right = np.linalg.svd(source.T @ target, full_matrices=False)
    return left @ right


def rotation_matrix(width: int, degrees: float) -> Floats:
    """(width, width) the rotation by this angle in the plane of the first two coordinates."""
    cos, sin = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    rotation = np.eye(width)
    rotation[:2, :2] = [[cos, sin], [-sin, cos]]
    return rotation


def rotated(parameters: Parameters, rotation: Floats) -> Parameters:
    """Both tables of vectors turned alike. Every dot product, and so the objective, stays as it was."""
    word, context, word_bias, context_bias = parameters
    return Parameters(word @ rotation, context @ rotation, word_bias, context_bias)
