"""The weighting function f, which says how much each cell's error counts in the loss.

`kernels.blocked` computes the same function from ln X, so a change here must be made there too.
"""

import numpy as np
from numpy.typing import ArrayLike, NDArray


def weights(counts: ArrayLike, cap: float, alpha: float) -> NDArray[np.float64]:
    """Return f(X) = min(1, (X / cap)^alpha), where `cap` is the paper's x_max. An empty cell has weight 0.

    >>> weights([0, 25, 100, 400], cap=100, alpha=0.5).tolist()
    [0.0, 0.5, 1.0, 1.0]
    """
    counts = np.asarray(counts, np.float64)
    return (np.minimum(counts, cap) / cap) ** alpha * (counts > 0)
