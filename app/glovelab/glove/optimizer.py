"""An optimizer holds the state of training between passes: the parameters, AdaGrad's sums and the seed."""

import sys
from collections.abc import Callable
from functools import partial
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from glovelab.errors import GloveLabError
from glovelab.glove import adagrad, kernels
from glovelab.glove.cooccurrence import CooccurrenceMatrix
from glovelab.glove.hyperparameters import FitSettings
from glovelab.glove.loss import total_loss, training_examples
from glovelab.glove.model import Floats, Parameters, initial_parameters
from glovelab.glove.sparse import LazyRows


class Optimizer(Protocol):
    """What the training loop needs of either order of updates."""

    settings: FitSettings
    on_progress: Callable[[float], object]
    """Called with the number of passes just taken, which may be a fraction."""

    @property
    def parameters(self) -> Parameters: ...

    @property
    def sums(self) -> Parameters:
        """AdaGrad's sum of squared gradients for each parameter."""

    @property
    def state_arrays(self) -> list[Floats]:
        """The arrays that training changes. A checkpoint saves them."""

    def vectors_at(self, rows: NDArray[np.intp], *, sums: bool = False) -> tuple[Floats, Floats]:
        """Return copies of these rows of W and W̃, or of their AdaGrad `sums`."""

    def step_vectors(self, rows: NDArray[np.intp], word_steps: Floats, context_steps: Floats) -> None:
        """Subtract steps (rows, width) from these rows of W and W̃."""

    def run_passes(self, passes: int) -> list[float]:
        """Take some passes, and return the loss of each."""

    def skip_passes(self, passes: int) -> None:
        """Advance the random order of the cells as if these passes had been taken."""

    def loss_and_scale(self) -> tuple[float, float]:
        """Return the present loss Σ f·e², and Σ f·(1 + ln² X) to compare it with."""


class ExactOptimizer:
    """An `Optimizer` that updates one cell at a time, in float64, in a fresh random order each pass."""

    def __init__(self, table: CooccurrenceMatrix, settings: FitSettings) -> None:
        self.settings = settings
        self.on_progress: Callable[[float], object] = lambda passes: None
        self.examples = training_examples(
            table.rows, table.columns, table.counts, settings.cap, settings.alpha
        )
        self.random = np.random.default_rng(settings.seed)
        self.parameters = initial_parameters(table.size, settings.width, self.random, biases=settings.biases)
        initial_sum = adagrad.initial_sum(settings.rule)
        self.sums = Parameters(*(np.full_like(array, initial_sum) for array in self.parameters))
        self._run_passes = adagrad.run_passes
        if kernels.available():
            from glovelab.glove.kernels import exact

            self._run_passes = exact.run_passes
        elif sys.platform == "emscripten":
            from glovelab.glove.kernels import exact_in_browser

            self._run_passes = exact_in_browser.run_passes

    @property
    def state_arrays(self) -> list[Floats]:
        return [*self.parameters, *self.sums]

    def vectors_at(self, rows: NDArray[np.intp], *, sums: bool = False) -> tuple[Floats, Floats]:
        arrays = self.sums if sums else self.parameters
        return arrays.word[rows], arrays.context[rows]

    def step_vectors(self, rows: NDArray[np.intp], word_steps: Floats, context_steps: Floats) -> None:
        self.parameters.word[rows] -= word_steps
        self.parameters.context[rows] -= context_steps

    def run_passes(self, passes: int) -> list[float]:
        orders = np.empty((passes, len(self.examples.rows)), np.int64)
        orders[:] = np.arange(orders.shape[1])
        self.random.permuted(orders, axis=1, out=orders)  # the same draws as one `permutation` a pass
        losses = self._run_passes(orders, self.examples, self.parameters, self.sums, self.settings)
        self.on_progress(passes)
        return losses.tolist()

    def run_updates(self, cells: NDArray[np.int64]) -> None:
        """Update these filled cells in turn. They may be part of a pass."""
        self._run_passes(cells[None], self.examples, self.parameters, self.sums, self.settings)

    def skip_passes(self, passes: int) -> None:
        for _ in range(passes):
            self.random.permutation(len(self.examples.rows))

    def loss_and_scale(self) -> tuple[float, float]:
        scale = np.sum(self.examples.weights * (1 + self.examples.log_counts**2))
        return total_loss(self.examples, self.parameters), float(scale)


def make_optimizer(table: CooccurrenceMatrix, settings: FitSettings, threads: int) -> Optimizer:
    """Return an optimizer with random initial parameters, for `settings.order`.

    The `blocked` order takes the same steps as `exact`, but in float32, block by block, on many threads.
    """
    if settings.order == "exact":
        return ExactOptimizer(table, settings)
    if not kernels.available():
        raise GloveLabError(
            "The blocked order needs numba, which this copy of GloveLab lacks. Use the exact order.",
            setting="order",
        )

    from glovelab.glove.kernels.blocked import BlockedOptimizer
    from glovelab.glove.kernels.blocks import BlockedMatrix, cut_into_blocks, stripe_rows

    rows: list[LazyRows] = [partial(table.take, stripe) for stripe in stripe_rows(table.size, settings.width)]
    stripes = list(cut_into_blocks(rows, seed=settings.seed, threads=threads))
    return BlockedOptimizer(BlockedMatrix(table.size, stripes), settings, threads)
