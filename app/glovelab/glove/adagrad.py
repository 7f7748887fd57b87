"""Stochastic gradient descent with AdaGrad (Duchi, Hazan and Singer, 2011).

Each parameter keeps the sum of its squared gradients, and its step is divided by the root of that sum. So
the vectors of frequent words soon take small steps, while those of rare words still take large ones.

`kernels.exact` and `kernels.blocked` are compiled twins of this module. Tests hold all to the same steps.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from glovelab.glove.hyperparameters import FitSettings, Rule
from glovelab.glove.loss import Examples, gradient
from glovelab.glove.model import Floats, Parameters

EPSILON = 1e-10
"""Added to the divisor, which under `accumulating` can be zero."""
CLIP = 100.0
"""The `stanford` rule clips each gradient of a vector to within this."""


def initial_sum(rule: Rule) -> float:
    """Return the value at which each sum of squared gradients starts."""
    return 0.0 if rule == "accumulating" else 1.0


def gradient_scale(rule: Rule) -> float:
    """Return what a rule multiplies the gradient by. The authors' C program minimises J/2."""
    return 0.5 if rule == "stanford" else 1.0


def adagrad_step(
    gradient: Floats | float, sums: Floats | float, rate: float, rule: Rule, *, is_bias: bool
) -> tuple[Any, Any]:
    """Return the step to subtract from a vector or a bias, and its new sums of squared gradients.

    `accumulating` is the textbook's AdaGrad. `released` adds the square after the step and not before, as
    the authors' C program does. `stanford` is that program in full: it clips a vector's gradient and
    multiplies it by the learning rate before squaring it, and gives a bias no learning rate.
    """
    if rule == "accumulating":
        sums = sums + gradient * gradient
        return rate * gradient / (np.sqrt(sums) + EPSILON), sums
    if rule == "released":
        return rate * gradient / (np.sqrt(sums) + EPSILON), sums + gradient * gradient
    scaled = gradient if is_bias else rate * np.clip(gradient, -CLIP, CLIP)
    return scaled / np.sqrt(sums), sums + scaled * scaled


def run_passes(
    orders: NDArray[np.int64],
    examples: Examples,
    parameters: Parameters,
    sums: Parameters,
    settings: FitSettings,
) -> NDArray[np.float64]:
    """Update `parameters` and `sums` in place, with one pass for each row of `orders` (passes, filled).

    Return each pass's loss, added up while the parameters moved.
    """
    word, context, word_bias, context_bias = parameters
    losses = np.zeros(len(orders))
    for number, order in enumerate(orders):
        for i, j, log_count, weight in zip(*(array[order] for array in examples), strict=True):
            error = word[i] @ context[j] + word_bias[i] + context_bias[j] - log_count
            losses[number] += weight * error**2
            # All four gradients are taken before any parameter moves.
            gradients = gradient(word[i], context[j], weight, error, settings.decay)
            for values, squares, row, each in zip(parameters, sums, (i, j, i, j), gradients, strict=True):
                is_bias = values.ndim == 1
                if settings.biases or not is_bias:
                    scaled = gradient_scale(settings.rule) * np.asarray(each)
                    step, squares[row] = adagrad_step(
                        scaled, squares[row], settings.rate, settings.rule, is_bias=is_bias
                    )
                    values[row] -= step
    return losses
