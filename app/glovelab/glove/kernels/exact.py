"""`adagrad.run_passes` as loops over single numbers, which numba compiles."""

import math

import numpy as np
from numpy.typing import NDArray

from glovelab.glove.adagrad import CLIP, EPSILON
from glovelab.glove.hyperparameters import FitSettings
from glovelab.glove.kernels.jit import kernel
from glovelab.glove.loss import Examples
from glovelab.glove.model import Floats, Parameters

ACCUMULATING, RELEASED, STANFORD = range(3)
RULE_CODES = {"accumulating": ACCUMULATING, "released": RELEASED, "stanford": STANFORD}

ParameterArrays = tuple[Floats, ...]
"""The four arrays of a `Parameters`, as a tuple that numba accepts."""


def run_passes(
    orders: NDArray[np.int64],
    examples: Examples,
    parameters: Parameters,
    sums: Parameters,
    settings: FitSettings,
) -> NDArray[np.float64]:
    """Do what `adagrad.run_passes` does."""
    rows, columns, log_counts, weights = examples
    arrays = (rows, columns, log_counts, weights), tuple(parameters), tuple(sums)
    rate, decay = float(settings.rate), float(settings.decay)
    return _run_passes(orders, *arrays, rate, RULE_CODES[settings.rule], settings.biases, decay)


@kernel
def _step(gradient: float, total: float, rate: float, rule: int, is_bias: bool) -> tuple[float, float]:
    """Do what `adagrad.adagrad_step` does, for one number and its sum of squared gradients."""
    if rule == ACCUMULATING:
        total += gradient * gradient
        return rate * gradient / (math.sqrt(total) + EPSILON), total
    if rule == RELEASED:
        return rate * gradient / (math.sqrt(total) + EPSILON), total + gradient * gradient
    if not is_bias:
        gradient = rate * min(max(gradient, -CLIP), CLIP)
    return gradient / math.sqrt(total), total + gradient * gradient


@kernel
def _run_passes(
    orders: NDArray[np.int64],
    examples: tuple[NDArray[np.int32], NDArray[np.int32], Floats, Floats],
    parameters: ParameterArrays,
    sums: ParameterArrays,
    rate: float,
    rule: int,
    biases: bool,
    decay: float,
) -> NDArray[np.float64]:
    rows, columns, log_counts, weights = examples
    word, context, word_bias, context_bias = parameters
    word_sums, context_sums, word_bias_sums, context_bias_sums = sums
    losses = np.zeros(len(orders))
    for number in range(len(orders)):
        for cell in orders[number]:
            i, j = rows[cell], columns[cell]

            error = word_bias[i] + context_bias[j] - log_counts[cell]  # e = w·w̃ + b + b̃ − ln X
            for k in range(word.shape[1]):
                error += word[i, k] * context[j, k]
            losses[number] += weights[cell] * error * error

            # The gradient of f·e² for a bias is 2·f·e. The C program leaves out the 2.
            factor = weights[cell] if rule == STANFORD else 2 * weights[cell]
            bias_gradient, penalty = factor * error, factor * decay

            # A vector's gradient is that times the other vector, as it was before either moved.
            for k in range(word.shape[1]):
                w, c = word[i, k], context[j, k]
                word_gradient = bias_gradient * c + penalty * w
                context_gradient = bias_gradient * w + penalty * c
                word_step, word_sum = _step(word_gradient, word_sums[i, k], rate, rule, False)
                context_step, context_sum = _step(context_gradient, context_sums[j, k], rate, rule, False)
                word[i, k], word_sums[i, k] = w - word_step, word_sum
                context[j, k], context_sums[j, k] = c - context_step, context_sum

            if biases:
                step, word_bias_sums[i] = _step(bias_gradient, word_bias_sums[i], rate, rule, True)
                word_bias[i] -= step
                step, context_bias_sums[j] = _step(bias_gradient, context_bias_sums[j], rate, rule, True)
                context_bias[j] -= step
    return losses
