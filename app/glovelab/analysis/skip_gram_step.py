"""One step of skip-gram with negative sampling: gradient descent on one true pair and a few sampled ones."""

import numpy as np

from glovelab.glove.model import Floats


def context_moves(centre: Floats, contexts: Floats, rate: float) -> tuple[Floats, float]:
    """Return what a step adds to each context vector, and the loss before it: −ln σ(w·c) − Σ ln σ(−w·n).

    `centre` is w. The first row of `contexts` is the true context c, and the others are the negatives n.
    """
    signs = np.where(np.arange(len(contexts)) == 0, 1, -1)
    margins = signs * (contexts @ centre)
    pulls = rate * signs / (1 + np.exp(margins))
    return np.outer(pulls, centre), float(np.logaddexp(0, -margins).sum())
