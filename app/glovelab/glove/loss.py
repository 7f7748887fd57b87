"""The loss and its gradient.

J = Σ f(X)·e² over the filled cells, where the error e = w·w̃ + b + b̃ − ln X.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from glovelab.glove.model import Floats, Parameters
from glovelab.glove.weighting import weights


class Examples(NamedTuple):
    """The training examples: one for each filled cell. Each array has shape (filled,)."""

    rows: NDArray[np.int32]
    columns: NDArray[np.int32]
    log_counts: NDArray[np.float64]
    weights: NDArray[np.float64]


def training_examples(
    rows: NDArray[np.int32], columns: NDArray[np.int32], counts: NDArray[np.float64], cap: float, alpha: float
) -> Examples:
    """Return these filled cells with their targets ln X and their weights f(X)."""
    return Examples(rows, columns, np.log(counts), weights(counts, cap, alpha))


def total_loss(examples: Examples, parameters: Parameters) -> float:
    """Return J = Σ f·e²."""
    errors = parameters.predict(examples.rows, examples.columns) - examples.log_counts
    return float(np.sum(examples.weights * errors**2))


def gradient(
    word: Floats, context: Floats, weight: float, error: float, decay: float = 0.0
) -> tuple[Floats, Floats, float, float]:
    """Return the gradient of one cell's f·e² with respect to w, w̃, b and b̃.

    The `decay` terms are not in the paper. They are the gradient of f·decay·(w² + w̃²).
    """
    bias_gradient = 2 * weight * error
    word_gradient = bias_gradient * context + 2 * weight * decay * word
    context_gradient = bias_gradient * word + 2 * weight * decay * context
    return word_gradient, context_gradient, bias_gradient, bias_gradient
