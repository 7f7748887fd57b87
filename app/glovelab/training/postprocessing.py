"""Centring and whitening of the finished vectors. Neither is in the GloVe paper."""

import numpy as np

from glovelab.glove.model import Floats
from glovelab.training.recipe import Recipe

_SAMPLE_WORDS = 20_000


def postprocess(vectors: Floats, recipe: Recipe) -> Floats:
    """Return `vectors` (words, width) centred, without leading principal components, and whitened.

    Each step is taken only if the recipe asks for it. The mean and the components are measured on the
    commonest words, whose vectors are the best estimated.
    """
    if recipe.centre:
        vectors = vectors - vectors[:_SAMPLE_WORDS].mean(axis=0, dtype=np.float64).astype(vectors.dtype)
    if recipe.drop_components or recipe.whiten:
        variances, directions = np.linalg.eigh(np.atleast_2d(np.cov(vectors[:_SAMPLE_WORDS], rowvar=False)))
        # The floor keeps whitening from magnifying components that are only noise.
        relative_variances = np.maximum(variances / max(variances[-1], 1e-300), 1e-6)
        scales = relative_variances ** (-recipe.whiten / 2)
        scales[len(scales) - recipe.drop_components :] = 0
        vectors = vectors @ (directions * scales @ directions.T).astype(vectors.dtype)
    return vectors
