"""The blocked order: the steps of `exact.py`, in float32, many lanes at once, block by block.

A word's row is [w, b, 1] and a context's is [w̃, 1, b̃], so that one dot product gives w·w̃ + b + b̃ and
one loop moves vector and bias alike. The constant 1 has a rate of zero. Each row is padded to whole lanes
and followed by its AdaGrad sums, and the rows of a stripe lie together.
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
from glovelab.glove.model import Parameters, initial_values

Floats = NDArray[np.float32]

LOSS_ONLY = -1
"""In place of a rule: add up the loss, and move nothing."""

_AHEAD = 5
_BATCH = 256


@inlined
def _step(
    slope: SimdVector, sums: SimdVector, rate: SimdVector, limits: SimdVector, rule: int
) -> tuple[SimdVector, SimdVector]:
    if rule == ACCUMULATING:
        sums = sums + slope * slope
        # (√sums + ε)² is sums + 2ε·√sums + ε². ε only shows while the sum is tiny, in a coordinate's first
        # step, and then √sums is |slope|. Using that throughout spares a root, and a fifth of the time.
        nudge = broadcast(2 * EPSILON) * absolute(slope) + broadcast(EPSILON**2)
        return divide_by_sqrt(rate * slope, sums + nudge), sums
    if rule == RELEASED:
        return divide_by_sqrt(rate * slope, sums), sums + slope * slope
    slope = rate * clip(slope, limits)
    return divide_by_sqrt(slope, sums), sums + slope * slope


@kernel
def _weigh(logarithms: Floats, log_cap: float, alpha: float, f: Floats) -> None:
    """f = exp(alpha·min(0, ln X − ln cap)), as a series squared eight times, which compiles to lanes."""
    for k in range(len(logarithms) // 2):
        x = max(-80.0, alpha * min(0.0, logarithms[2 * k + 1] - log_cap)) / 256
        y = 1 + x * (1 + x * (1 / 2 + x * (1 / 6 + x * (1 / 24 + x * (1 / 120 + x * (1 / 720))))))
        for _ in range(8):
            y *= y
        f[k] = y


@inlined
def _rows(places: NDArray[np.uint16], cell: int, padded: int) -> tuple[np.int64, np.int64]:
    """Where a cell's word row and context row begin. (An unsigned index spares numba a test.)"""
    at = np.uint64(min(4 * cell, len(places) - 4))
    return np.int64(places[at]) * 2 * padded, np.int64(places[at + np.uint64(1)]) * 2 * padded


@kernel
def _visit(
    cells: PackedCells,
    word: Floats,
    context: Floats,
    per_lane: Floats,
    rule: int,
    log_cap: float,
    alpha: float,
) -> tuple[float, float]:
    """Walk one block. Returns its Σ f·e², and its Σ f·(1 + ln² X) if at rest."""
    padded = len(per_lane) // 4
    places, logarithms = cells.view(np.uint16), cells.view(np.float32)
    f, loss, scale = np.empty(_BATCH, np.float32), 0.0, 0.0
    factor, has_decay = np.float32(1 if rule == STANFORD else 2), per_lane[3 * padded] != 0
    for first in range(0, len(cells), _BATCH):
        last = min(first + _BATCH, len(cells))
        _weigh(logarithms[2 * first : 2 * last], log_cap, alpha, f)
        for cell in range(first, last):
            i, j = _rows(places, cell, padded)
            soon_i, soon_j = _rows(places, cell + _AHEAD, padded)
            logarithm, weight = logarithms[np.uint64(2 * cell + 1)], f[np.uint64(cell - first)]

            products = broadcast(0.0)
            for k in range(0, padded, LANES):
                prefetch(word, soon_i + k)
                prefetch(context, soon_j + k)
                products = products + load(word, i + k) * load(context, j + k)
            error = reduce_sum(products) - logarithm
            loss += float(weight * error * error)
            if rule == LOSS_ONLY:
                scale += float(weight * (1 + logarithm * logarithm))
                continue

            slope = broadcast(factor * weight * error)
            for k in range(0, padded, LANES):
                prefetch(word, soon_i + padded + k)
                prefetch(context, soon_j + padded + k)
                w, c = load(word, i + k), load(context, j + k)
                word_sums, context_sums = load(word, i + padded + k), load(context, j + padded + k)
                word_rates, context_rates = load(per_lane, k), load(per_lane, padded + k)
                limits = load(per_lane, 2 * padded + k)
                word_slope, context_slope = slope * c, slope * w
                if has_decay:
                    pull = broadcast(factor * weight) * load(per_lane, 3 * padded + k)
                    word_slope, context_slope = word_slope + pull * w, context_slope + pull * c
                word_move, word_sums = _step(word_slope, word_sums, word_rates, limits, rule)
                context_move, context_sums = _step(context_slope, context_sums, context_rates, limits, rule)
                store(word, i + k, w - word_move)
                store(word, i + padded + k, word_sums)
                store(context, j + k, c - context_move)
                store(context, j + padded + k, context_sums)
    return loss, scale


def row_length(width: int) -> int:
    """How many float32 numbers are held for one word's vector, bias and sums."""
    return 2 * LANES * math.ceil((width + 2) / LANES)


class BlockedOptimizer:
    """A walk in the blocked order, part of the way through."""

    def __init__(self, blocks: BlockedMatrix, settings: FitSettings, threads: int) -> None:
        self.on_progress: Callable[[float], object] = lambda share: None
        """Told after each round what share of a pass that was."""
        self.blocks, self.settings, self.passes = blocks, settings, 0
        self.threads = min(threads, len(blocks.stripes))
        many, width, padded = len(blocks.stripes), settings.width, row_length(settings.width) // 2
        self.state = _aligned((2, many, math.ceil(blocks.size / many), 2, padded))
        """[word or context, stripe, place in the stripe, values or sums, lane]"""
        self.state[..., 1, :] = initial_sum(settings.rule)
        self.state[0, ..., 0, width + 1] = self.state[1, ..., 0, width] = 1
        place, stripe = np.divmod(np.arange(blocks.size), many)
        self._places = stripe, place
        self._start()

        word_rates, context_rates, limits, decays = self._per_lane = _aligned((4, padded))
        rate = min(settings.rate, float(np.finfo(np.float32).max))
        word_rates[:width] = context_rates[:width] = rate
        word_rates[width] = context_rates[width + 1] = settings.biases * (
            1 if settings.rule == "stanford" else rate
        )
        limits[:width], limits[width:] = CLIP, np.inf
        decays[:width] = settings.decay

    @property
    def parameters(self) -> Parameters:
        return Parameters(*(self.state[where] for where in self._where(0)))

    @property
    def sums(self) -> Parameters:
        return Parameters(*(self.state[where] for where in self._where(1)))

    @property
    def state_arrays(self) -> list[NDArray[np.floating[Any]]]:
        """All that changes as the walk goes. With `skip`, it is enough to go on from."""
        return [self.state]

    def skip_passes(self, passes: int) -> None:
        self.passes += passes

    def rounds(self, number: int) -> Iterator[NDArray[np.int64]]:
        """For each round of a pass, the stripe of columns that each stripe of rows is walked with."""
        random, many = np.random.default_rng([self.settings.seed, 1, number]), len(self.blocks.stripes)
        columns = random.permutation(many)
        return ((columns + shift) % many for shift in random.permutation(many))

    def run_passes(self, passes: int) -> list[float]:
        """Take some passes, and return the loss of each."""
        losses = [self._sweep(RULE_CODES[self.settings.rule], self.passes + k)[0] for k in range(passes)]
        self.passes += passes
        return losses

    def loss_and_scale(self) -> tuple[float, float]:
        """Σ f·e² as the parameters now stand, and the table's Σ f·(1 + ln² X)."""
        return self._sweep(LOSS_ONLY, 0)

    def _sweep(self, rule: int, number: int) -> tuple[float, float]:
        many = len(self.blocks.stripes)
        rows, per_lane = self.state.reshape(2, many, -1), self._per_lane.ravel()
        weighting = math.log(self.settings.cap), float(self.settings.alpha)
        totals = np.zeros((many, 2))

        def take(waiting: Iterator[tuple[int, int]]) -> None:
            for s, t in waiting:
                totals[s] += _visit(
                    self.blocks.block(s, t), rows[0, s], rows[1, t], per_lane, rule, *weighting
                )

        with thread_map(self.threads) as each:
            for columns in self.rounds(number):
                waiting = iter(list(enumerate(columns.tolist())))  # whichever thread is free takes the next
                list(each(take, [waiting] * self.threads))
                self.on_progress(0 if rule == LOSS_ONLY else 1 / many)
        loss, scale = totals.sum(axis=0).tolist()
        return loss, scale

    def _start(self) -> None:
        """The same start as the exact order's, drawn a few words at a time to spare memory."""
        random, size = np.random.default_rng(self.settings.seed), self.blocks.size
        for side, stripe, place, half, lane in self._where(0)[: 4 if self.settings.biases else 2]:
            for words in np.array_split(np.arange(size), size // 4096 + 1):
                where = side, stripe[words], place[words], half, lane
                self.state[where] = initial_values(self.state[where].shape, self.settings.width, random)

    def _where(self, half: int) -> list[tuple[Any, ...]]:
        width = self.settings.width
        lanes = [(0, slice(width)), (1, slice(width)), (0, width), (1, width + 1)]
        return [(side, *self._places, half, lane) for side, lane in lanes]


def _aligned(shape: tuple[int, ...]) -> Floats:
    """Zeros that begin on a cache line."""
    spare = np.zeros(math.prod(shape) + CACHE_LINE, np.float32)
    return spare[-spare.ctypes.data % CACHE_LINE // 4 :][: math.prod(shape)].reshape(shape)
