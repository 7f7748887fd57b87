"""Centring and whitening of the finished vectors. Neither is in the GloVe paper."""

import numpy as np

from glovelab.glove.model import Floats
from glovelab.training.recipe import Recipe

_COMMONEST = 20_000


def postprocess(vectors: Floats, recipe: Recipe) -> Floats:
    """Without the mean and the leading principal components, and with the other components evened out.

    All are measured on the commonest words, whose vectors are the best known.
    """
    if recipe.centre:
        vectors = vectors - vectors[:_COMMONEST].mean(axis=0, dtype=np.float64).astype(vectors.dtype)
    if recipe.drop_components or recipe.whiten:
        variances, directions = np.linalg.eigh(np.atleast_2d(np.cov(vectors[:_COMMONEST], rowvar=False)))
        shares = np.maximum(variances / max(variances[-1], 1e-300), 1e-6)  # No stretching what is only noise.
        stretch = shares ** (-recipe.whiten / 2)
        stretch[len(stretch) - recipe.drop_components :] = 0
        vectors = vectors @ (directions * stretch @ directions.T).astype(vectors.dtype)
    return vectors
