"""The exact order: one cell at a time, in float64, in a fresh random order each pass.

To step through it in a debugger, put NUMBA_DISABLE_JIT=1 in the environment.
"""

import math
from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from glovelab.glove.cooccurrence import CooccurrenceMatrix
from glovelab.glove.hyperparameters import CLIP, EPSILON, FitSettings, start
from glovelab.glove.kernels.jit import kernel
from glovelab.glove.loss import Floats, weights

ACCUMULATING, RELEASED, STANFORD = range(3)
RULE_CODES = {"accumulating": ACCUMULATING, "released": RELEASED, "stanford": STANFORD}

Four = tuple[Floats, ...]
"""Word vectors, context vectors, word biases and context biases, or AdaGrad's sums for them."""


@kernel
def adagrad_step(slope: float, total: float, rate: float, rule: int, is_bias: bool) -> tuple[float, float]:
    """AdaGrad for one number: how far it moves downhill, and its new sum of squares."""
    if rule == ACCUMULATING:
        total += slope * slope
        return rate * slope / (math.sqrt(total) + EPSILON), total
    if rule == RELEASED:
        return rate * slope / (math.sqrt(total) + EPSILON), total + slope * slope
    if not is_bias:
        slope = rate * min(max(slope, -CLIP), CLIP)
    return slope / math.sqrt(total), total + slope * slope


@kernel
def visit(
    orders: NDArray[np.int64],
    cells: tuple[NDArray[np.int32], NDArray[np.int32], Floats, Floats],
    parameters: Four,
    sums: Four,
    rate: float,
    rule: int,
    biases: bool,
    decay: float = 0.0,
) -> NDArray[np.float64]:
    """Take one pass for each row of `orders` (passes, cells). Returns each pass's Σ f·e²."""
    rows, columns, logarithms, f = cells
    word, context, word_bias, context_bias = parameters
    word_sums, context_sums, word_bias_sums, context_bias_sums = sums
    losses = np.zeros(len(orders))
    for number in range(len(orders)):
        for cell in orders[number]:
            i, j = rows[cell], columns[cell]

            error = word_bias[i] + context_bias[j] - logarithms[cell]  # e = w·w̃ + b + b̃ − ln X
            for k in range(word.shape[1]):
                error += word[i, k] * context[j, k]
            losses[number] += f[cell] * error * error

            # The slope of f·e² along a bias is 2·f·e. The released program leaves out the 2.
            factor = f[cell] if rule == STANFORD else 2 * f[cell]
            slope, pull = factor * error, factor * decay  # GloVe itself has no decay

            # A vector's slope is that times the other vector, as it was before either moved.
            for k in range(word.shape[1]):
                w, c = word[i, k], context[j, k]
                word_move, word_sum = adagrad_step(slope * c + pull * w, word_sums[i, k], rate, rule, False)
                context_move, context_sum = adagrad_step(
                    slope * w + pull * c, context_sums[j, k], rate, rule, False
                )
                word[i, k], word_sums[i, k] = w - word_move, word_sum
                context[j, k], context_sums[j, k] = c - context_move, context_sum

            if biases:
                move, word_bias_sums[i] = adagrad_step(slope, word_bias_sums[i], rate, rule, True)
                word_bias[i] -= move
                move, context_bias_sums[j] = adagrad_step(slope, context_bias_sums[j], rate, rule, True)
                context_bias[j] -= move
    return losses


class ExactOptimizer:
    """A walk in the exact order, part of the way through."""

    def __init__(self, table: CooccurrenceMatrix, walk: FitSettings) -> None:
        self.on_round: Callable[[float], object] = lambda passes: None
        """Told how many passes have just been taken."""
        self.fit_settings = walk
        self.cells = (
            table.rows,
            table.columns,
            np.log(table.counts),
            weights(table.counts, walk.cap, walk.alpha),
        )
        self.random = np.random.default_rng(walk.seed)
        self.parameters, self.sums = start(table.size, walk, self.random)

    def advance(self, passes: int) -> list[float]:
        """Take some passes, and return the loss of each."""
        orders = np.empty((passes, len(self.cells[0])), np.int64)
        orders[:] = np.arange(orders.shape[1])
        self.random.permuted(orders, axis=1, out=orders)  # the same draws as one `permutation` a pass
        how = (
            float(self.fit_settings.rate),
            RULE_CODES[self.fit_settings.rule],
            self.fit_settings.biases,
            float(self.fit_settings.decay),
        )
        losses = visit(orders, self.cells, tuple(self.parameters), tuple(self.sums), *how)
        self.on_round(passes)
        return losses.tolist()

    @property
    def arrays(self) -> list[Floats]:
        """All that changes as the walk goes. With `skip`, it is enough to go on from."""
        return [*self.parameters, *self.sums]

    def skip(self, passes: int) -> None:
        for _ in range(passes):
            self.random.permutation(len(self.cells[0]))

    def at_rest(self) -> tuple[float, float]:
        """Σ f·e² as the parameters now stand, and the table's Σ f·(1 + ln² X)."""
        rows, columns, logarithms, f = self.cells
        errors = self.parameters.predict(rows, columns) - logarithms
        return float((f * errors**2).sum()), float((f * (1 + logarithms**2)).sum())
