"""The blocked order: the AdaGrad steps of `exact`, in float32, with SIMD, one block at a time.

A word's row is [w, b, 1] and a context's is [w̃, 1, b̃], so that one dot product gives w·w̃ + b + b̃ and
one loop updates both vector and bias. The constant 1 has a learning rate of zero. Each row is padded to a
multiple of LANES and followed by its AdaGrad sums, and the rows of a stripe are adjacent in memory.
"""

import math
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from glovelab.glove.adagrad import CLIP, EPSILON, initial_sum
from glovelab.glove.hyperparameters import FitSettings
from glovelab.glove.kernels.blocks import BlockedMatrix, PackedCells
from glovelab.glove.kernels.exact import ACCUMULATING, RELEASED, RULE_CODES, STANFORD
from glovelab.glove.kernels.jit import inlined, kernel
from glovelab.glove.kernels.simd import (
    CACHE_LINE,
    LANES,
    SimdVector,
    absolute,
    broadcast,
    clip,
    divide_by_sqrt,
    load,
    prefetch,
    reduce_sum,
    store,
)
from glovelab.glove.kernels.threads import thread_map
from glovelab.glove.model import Floats as AnyFloats
from glovelab.glove.model import Parameters, initial_values

Floats = NDArray[np.float32]

LOSS_ONLY = -1
"""A rule code that adds up the loss and updates nothing."""

_PREFETCH_DISTANCE = 12
"""How many cells ahead rows are prefetched."""
_CELLS_PER_BATCH = 256


@inlined
def _step(
    gradient: SimdVector, sums: SimdVector, rate: SimdVector, limits: SimdVector, rule: int
) -> tuple[SimdVector, SimdVector]:
    """Return the step and the new sums of squared gradients, as `adagrad.adagrad_step` does."""
    if rule == ACCUMULATING:
        sums = sums + gradient * gradient
        # (√sums + ε)² is sums + 2ε·√sums + ε². ε matters only while the sum is tiny, in a coordinate's
        # first step, and then √sums is |gradient|. Using that throughout saves a square root, and a fifth
        # of the time.
        epsilon_terms = broadcast(2 * EPSILON) * absolute(gradient) + broadcast(EPSILON**2)
        return divide_by_sqrt(rate * gradient, sums + epsilon_terms), sums
    if rule == RELEASED:
        return divide_by_sqrt(rate * gradient, sums), sums + gradient * gradient
    gradient = rate * clip(gradient, limits)
    return divide_by_sqrt(gradient, sums), sums + gradient * gradient


@kernel
def _fill_weights(packed: Floats, log_cap: float, alpha: float, weights: Floats) -> None:
    """Fill `weights` with f = exp(alpha·min(0, ln X − ln cap)) for each cell.

    `packed` is the cells viewed as float32, so ln X is at the odd indices. The exponential is a Taylor
    series for exp(x/256), squared eight times, because that compiles to SIMD instructions.
    """
    for k in range(len(packed) // 2):
        x = max(-80.0, alpha * min(0.0, packed[2 * k + 1] - log_cap)) / 256
        y = 1 + x * (1 + x * (1 / 2 + x * (1 / 6 + x * (1 / 24 + x * (1 / 120 + x * (1 / 720))))))
        for _ in range(8):
            y *= y
        weights[k] = y


@inlined
def _row_offsets(indices: NDArray[np.uint16], cell: int, padded: int) -> tuple[np.int64, np.int64]:
    """Return the offsets at which a cell's word row and context row begin.

    `indices` is the cells viewed as uint16. A cell past the end is read as the last one. The offset is
    unsigned so that numba does not test for a negative index.
    """
    offset = np.uint64(min(4 * cell, len(indices) - 4))
    return np.int64(indices[offset]) * 2 * padded, np.int64(indices[offset + np.uint64(1)]) * 2 * padded


@inlined
def _dot(word: Floats, i: np.int64, context: Floats, j: np.int64, padded: int) -> np.floating[Any]:
    """Return w·w̃ + b + b̃ for the rows that begin at these offsets."""
    products = broadcast(0.0)
    for k in range(0, padded, LANES):
        products = products + load(word, i + k) * load(context, j + k)
    return reduce_sum(products)


@kernel
def _run_block(
    cells: PackedCells,
    word: Floats,
    context: Floats,
    per_lane: Floats,
    rule: int,
    log_cap: float,
    alpha: float,
) -> tuple[float, float]:
    """Take one step for each cell of a block, in place. Return the block's Σ f·e² and Σ f·(1 + ln² X).

    The second sum is 0 unless `rule` is LOSS_ONLY. `word` and `context` are the flattened rows of the
    block's two stripes. `per_lane` is (4, padded), flattened: the word rows' learning rates, the context
    rows' learning rates, the clipping limits and the weight decay.
    """
    block, has_decay = (cells, word, context, per_lane), per_lane[len(per_lane) // 4 * 3] != 0
    # `train`'s two recipes each get a copy of the loop, compiled without the tests of rule and decay.
    if rule == ACCUMULATING and has_decay:
        return _run_cells(block, ACCUMULATING, True, log_cap, alpha)
    if rule == STANFORD and not has_decay:
        return _run_cells(block, STANFORD, False, log_cap, alpha)
    return _run_cells(block, rule, has_decay, log_cap, alpha)


@inlined
def _run_cells(
    block: tuple[PackedCells, Floats, Floats, Floats],
    rule: int,
    has_decay: bool,
    log_cap: float,
    alpha: float,
) -> tuple[float, float]:
    """Do the work of `_run_block`.

    Each cell's prediction is computed one cell early, so that the processor need not wait for it. If the
    step in between changes one of its rows, it is computed again.
    """
    cells, word, context, per_lane = block
    if not len(cells):
        return 0.0, 0.0
    padded = len(per_lane) // 4
    indices, log_counts = cells.view(np.uint16), cells.view(np.float32)
    weights, loss, scale = np.empty(_CELLS_PER_BATCH, np.float32), 0.0, 0.0
    factor = np.float32(1 if rule == STANFORD else 2)
    next_i, next_j = _row_offsets(indices, 0, padded)
    prediction = _dot(word, next_i, context, next_j, padded)
    for start in range(0, len(cells), _CELLS_PER_BATCH):
        stop = min(start + _CELLS_PER_BATCH, len(cells))
        _fill_weights(log_counts[2 * start : 2 * stop], log_cap, alpha, weights)
        for cell in range(start, stop):
            i, j = next_i, next_j
            next_i, next_j = _row_offsets(indices, cell + 1, padded)
            ahead_i, ahead_j = _row_offsets(indices, cell + _PREFETCH_DISTANCE, padded)
            log_count, weight = log_counts[np.uint64(2 * cell + 1)], weights[np.uint64(cell - start)]

            error = prediction - log_count
            prediction = _dot(word, next_i, context, next_j, padded)
            loss += float(weight * error * error)
            if rule == LOSS_ONLY:
                scale += float(weight * (1 + log_count * log_count))
                for k in range(0, padded, LANES):
                    prefetch(word, ahead_i + k)
                    prefetch(context, ahead_j + k)
                continue

            bias_gradient = broadcast(factor * weight * error)
            for k in range(0, padded, LANES):
                prefetch(word, ahead_i + k)
                prefetch(context, ahead_j + k)
                prefetch(word, ahead_i + padded + k)
                prefetch(context, ahead_j + padded + k)
                w, c = load(word, i + k), load(context, j + k)
                word_sums, context_sums = load(word, i + padded + k), load(context, j + padded + k)
                word_rates, context_rates = load(per_lane, k), load(per_lane, padded + k)
                limits = load(per_lane, 2 * padded + k)
                word_gradient, context_gradient = bias_gradient * c, bias_gradient * w
                if has_decay:
                    penalty = broadcast(factor * weight) * load(per_lane, 3 * padded + k)
                    word_gradient = word_gradient + penalty * w
                    context_gradient = context_gradient + penalty * c
                word_step, word_sums = _step(word_gradient, word_sums, word_rates, limits, rule)
                context_step, context_sums = _step(
                    context_gradient, context_sums, context_rates, limits, rule
                )
                store(word, i + k, w - word_step)
                store(word, i + padded + k, word_sums)
                store(context, j + k, c - context_step)
                store(context, j + padded + k, context_sums)
            if next_i == i or next_j == j:
                prediction = _dot(word, next_i, context, next_j, padded)
    return loss, scale


def row_length(width: int) -> int:
    """Return how many float32 numbers one row takes: its vector, bias, padding and AdaGrad sums."""
    return 2 * LANES * math.ceil((width + 2) / LANES)


class BlockedOptimizer:
    """An `Optimizer` that updates blocks of cells in float32, on several threads."""

    def __init__(self, blocks: BlockedMatrix, settings: FitSettings, threads: int) -> None:
        self.on_progress: Callable[[float], object] = lambda passes: None
        """Called after each round with the fraction of a pass just taken."""
        self.blocks, self.settings, self.passes = blocks, settings, 0
        self.threads = min(threads, len(blocks.stripes))
        stripe_count, width, padded = len(blocks.stripes), settings.width, row_length(settings.width) // 2
        self.state = _aligned_zeros((2, stripe_count, math.ceil(blocks.size / stripe_count), 2, padded))
        """Indexed by [word or context, stripe, position in the stripe, values or sums, lane]."""
        self.state[..., 1, :] = initial_sum(settings.rule)
        self.state[0, ..., 0, width + 1] = self.state[1, ..., 0, width] = 1
        position, stripe = np.divmod(np.arange(blocks.size), stripe_count)
        self._positions = stripe, position
        self._initialise()

        word_rates, context_rates, limits, decays = self._per_lane = _aligned_zeros((4, padded))
        rate = min(settings.rate, float(np.finfo(np.float32).max))
        word_rates[:width] = context_rates[:width] = rate
        word_rates[width] = context_rates[width + 1] = settings.biases * (
            1 if settings.rule == "stanford" else rate
        )
        limits[:width], limits[width:] = CLIP, np.inf
        decays[:width] = settings.decay

    @property
    def parameters(self) -> Parameters:
        return Parameters(*(self.state[index] for index in self._state_indices(0)))

    @property
    def sums(self) -> Parameters:
        return Parameters(*(self.state[index] for index in self._state_indices(1)))

    @property
    def state_arrays(self) -> list[AnyFloats]:
        """The arrays that training changes. With `skip_passes`, they are enough to resume from."""
        return [self.state]

    def vectors_at(self, rows: NDArray[np.intp], *, sums: bool = False) -> tuple[Floats, Floats]:
        word, context, *_ = self._state_indices(int(sums), rows)
        return self.state[word], self.state[context]

    def step_vectors(self, rows: NDArray[np.intp], word_steps: AnyFloats, context_steps: AnyFloats) -> None:
        word, context, *_ = self._state_indices(0, rows)
        self.state[word] -= word_steps
        self.state[context] -= context_steps

    def skip_passes(self, passes: int) -> None:
        self.passes += passes

    def rounds(self, pass_number: int) -> Iterator[NDArray[np.int64]]:
        """Yield each round of a pass: (stripes,) the stripe of columns paired with each stripe of rows.

        The blocks of one round share no parameters, and the rounds of one pass cover every block once.
        """
        random = np.random.default_rng([self.settings.seed, 1, pass_number])
        stripe_count = len(self.blocks.stripes)
        columns = random.permutation(stripe_count)
        return ((columns + shift) % stripe_count for shift in random.permutation(stripe_count))

    def run_passes(self, passes: int) -> list[float]:
        """Take some passes, and return the loss of each."""
        losses = [self._run_pass(RULE_CODES[self.settings.rule], self.passes + k)[0] for k in range(passes)]
        self.passes += passes
        return losses

    def loss_and_scale(self) -> tuple[float, float]:
        """Return the present loss Σ f·e², and Σ f·(1 + ln² X) to compare it with."""
        return self._run_pass(LOSS_ONLY, 0)

    def _run_pass(self, rule: int, pass_number: int) -> tuple[float, float]:
        """Run every block once, and return the totals of what `_run_block` returns."""
        stripe_count = len(self.blocks.stripes)
        rows, per_lane = self.state.reshape(2, stripe_count, -1), self._per_lane.ravel()
        weighting = math.log(self.settings.cap), float(self.settings.alpha)
        totals = np.zeros((stripe_count, 2))

        def run_blocks(queue: Iterator[tuple[int, int]]) -> None:
            for s, t in queue:
                totals[s] += _run_block(
                    self.blocks.block(s, t), rows[0, s], rows[1, t], per_lane, rule, *weighting
                )

        with thread_map(self.threads) as parallel_map:
            for columns in self.rounds(pass_number):
                queue = iter(list(enumerate(columns.tolist())))  # a free thread takes the next block
                list(parallel_map(run_blocks, [queue] * self.threads))
                self.on_progress(0 if rule == LOSS_ONLY else 1 / stripe_count)
        loss, scale = totals.sum(axis=0).tolist()
        return loss, scale

    def _initialise(self) -> None:
        """Draw the same initial parameters as the exact order, a batch of words at a time to save memory."""
        random, size = np.random.default_rng(self.settings.seed), self.blocks.size
        for side, stripe, position, part, lane in self._state_indices(0)[: 4 if self.settings.biases else 2]:
            for words in np.array_split(np.arange(size), size // 4096 + 1):
                index = side, stripe[words], position[words], part, lane
                self.state[index] = initial_values(self.state[index].shape, self.settings.width, random)

    def _state_indices(self, part: int, rows: NDArray[np.intp] | slice = np.s_[:]) -> list[tuple[Any, ...]]:
        """Return the indices in `state` of W, W̃, b and b̃: their values if `part` is 0, their sums if 1."""
        width, (stripe, position) = self.settings.width, self._positions
        lanes = [(0, slice(width)), (1, slice(width)), (0, width), (1, width + 1)]
        return [(side, stripe[rows], position[rows], part, lane) for side, lane in lanes]


def _aligned_zeros(shape: tuple[int, ...]) -> Floats:
    """Return an array of zeros that begins on a cache line."""
    buffer = np.zeros(math.prod(shape) + CACHE_LINE, np.float32)
    return buffer[-buffer.ctypes.data % CACHE_LINE // 4 :][: math.prod(shape)].reshape(shape)
