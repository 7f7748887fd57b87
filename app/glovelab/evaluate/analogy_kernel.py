"""`analogies.keep_best` as loops over single numbers, which numba compiles."""

import numpy as np
from numpy.typing import NDArray

from glovelab.glove.kernels.jit import kernel
from glovelab.glove.model import Floats


@kernel
def keep_best(
    cosines: Floats,
    input_indices: NDArray[np.intp],
    candidates: NDArray[np.intp],
    excluded: NDArray[np.intp],
    answers: NDArray[np.intp],
    scores: Floats,
) -> None:
    """Do what `analogies.keep_best` does."""
    for question in range(len(input_indices)):
        a, b, c = (
            cosines[input_indices[question, 0]],
            cosines[input_indices[question, 1]],
            cosines[input_indices[question, 2]],
        )
        # Usually none does. This loop has no branch, so it compiles to SIMD and finds that out quickly.
        best, beaten = scores[question], False
        for k in range(len(candidates)):
            beaten |= b[k] - a[k] + c[k] > best
        if not beaten:
            continue
        for k in range(len(candidates)):
            score = b[k] - a[k] + c[k]
            if score > best and candidates[k] not in excluded[question]:
                answers[question], scores[question], best = candidates[k], score, score
