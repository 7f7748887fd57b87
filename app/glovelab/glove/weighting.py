"""The weighting function f, which says how much each cell's error counts in the loss.

`_fill_weights` in `kernels.blocked` and `weight` in `teaching.take_home.plain` compute the same function, and
tests hold all three equal. docs/architecture.md lists what else depends on it.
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
