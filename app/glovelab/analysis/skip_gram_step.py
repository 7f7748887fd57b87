"""One step of skip-gram with negative sampling: gradient descent on one true pair and a few sampled ones."""

from typing import NamedTuple

import numpy as np

from glovelab.glove.model import Floats


class SkipGramMoves(NamedTuple):
    """What one step adds to each vector, and the loss before it."""

    centre: Floats
    """(width,)"""
    contexts: Floats
    """(contexts, width)"""
    loss: float


def skip_gram_moves(centre: Floats, contexts: Floats, rate: float) -> SkipGramMoves:
    """Return −rate times the gradient of −ln σ(w·c) − Σ ln σ(−w·n).

    `centre` is w. The first row of `contexts` is the true context c, and the others are the negatives n.
    """
    signs = np.where(np.arange(len(contexts)) == 0, 1, -1)
    margins = signs * (contexts @ centre)
    pulls = rate * signs / (1 + np.exp(margins))
    return SkipGramMoves(pulls @ contexts, np.outer(pulls, centre), float(np.logaddexp(0, -margins).sum()))
