"""Guest words: any counted word, given a vector among the tour's 72 words, which stay where they are."""

import numpy as np

from glovelab.glove.hyperparameters import FitSettings
from glovelab.glove.model import Floats, Parameters
from glovelab.glove.weighting import weights
from glovelab.pipeline import group_fit

SHIFT = 0.15
"""What is added to every count when empty cells are fitted, so that each has a logarithm."""
DECAY = 0.2
"""The pull of a guest's vectors towards zero. Without it, the few filled cells are fitted too closely."""


def guest_vector(
    word: str, reach: int, fitted: Parameters, settings: FitSettings, *, empties: bool = True
) -> Floats:
    """Return (width,) w + w̃ for a word of the counts, with the least loss on its cells with the 72.

    Plain GloVe fits ln X in the filled cells. With `empties`, all 72 are fitted as ln(X + SHIFT).
    Without `empties`, a word that has no filled cell gets zeros.
    """
    counts = group_fit.rows((word,), reach)[0] + SHIFT * empties
    trust = weights(counts, settings.cap, settings.alpha)
    targets = np.log(np.where(counts > 0, counts, 1))
    as_word = _solve(fitted.context, targets - fitted.context_bias, trust)
    return as_word + _solve(fitted.word, targets - fitted.word_bias, trust)


def _solve(partners: Floats, targets: Floats, trust: Floats) -> Floats:
    """Return the v for which partners·v plus a free bias is nearest the targets, by ridge regression."""
    if not trust.any():
        return np.zeros(partners.shape[1])
    share = trust / trust.sum()
    centred = partners - share @ partners
    weighted = centred.T * share
    return np.linalg.solve(weighted @ centred + DECAY * np.eye(partners.shape[1]), weighted @ targets)
