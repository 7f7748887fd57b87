"""Fit vectors to a table: start at random, and walk downhill a cell at a time."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial

import numpy as np
from numpy.typing import NDArray

from glovelab.errors import GloveLabError
from glovelab.glove.cooccurrence import CooccurrenceMatrix
from glovelab.glove.hyperparameters import FitSettings
from glovelab.glove.kernels.blocked import BlockedOptimizer
from glovelab.glove.kernels.blocks import BlockedMatrix, cut_into_blocks, stripe_rows
from glovelab.glove.kernels.counting import LazyRows
from glovelab.glove.kernels.exact import ExactOptimizer
from glovelab.glove.loss import Parameters

Optimizer = ExactOptimizer | BlockedOptimizer

FAR = 10
"""A walk has diverged if it ends this many times above where walks begin."""

_VISITS_AT_ONCE = 1 << 18


class DivergedError(GloveLabError):
    """The steps were so long that the walk climbed."""


@dataclass(frozen=True, eq=False)
class Fit:
    """Where a walk ended."""

    parameters: Parameters
    sums: Parameters
    """AdaGrad's sum of squares for each parameter. Its root is that parameter's divisor."""
    losses: NDArray[np.float64]
    """(passes,) Σ f·e² of each pass, added up while the parameters moved."""
    at_rest: float
    """Σ f·e² after the last pass."""


def fit(
    table: CooccurrenceMatrix,
    walk: FitSettings,
    *,
    threads: int = 1,
    on_pass: Callable[[int, float, Parameters], object] | None = None,
) -> Fit:
    """Walk for `walk.passes` passes. The result depends on the table and the walk, never on `threads`.

    After each pass, `on_pass` is given its number (from 1), its loss and a copy of the parameters.
    """
    require_pairs(table.size, table.filled)
    walker = make_optimizer(table, walk, threads)
    losses: list[float] = []
    for _ in iterate_passes(walker, losses, stride=1 if on_pass else max(1, _VISITS_AT_ONCE // table.filled)):
        if on_pass:
            on_pass(len(losses), losses[-1], walker.parameters.copy())
    at_rest = final_loss(walker)
    return Fit(walker.parameters, walker.sums, np.array(losses), at_rest)


def make_optimizer(table: CooccurrenceMatrix, walk: FitSettings, threads: int) -> Optimizer:
    """A walk at its start."""
    if walk.order == "exact":
        return ExactOptimizer(table, walk)
    counters: list[LazyRows] = [partial(table.take, rows) for rows in stripe_rows(table.size, walk.width)]
    stripes = list(cut_into_blocks(counters, seed=walk.seed, threads=threads))
    return BlockedOptimizer(BlockedMatrix(table.size, stripes), walk, threads)


def iterate_passes(walker: Optimizer, losses: list[float], *, stride: int = 1) -> Iterator[None]:
    """Take the passes that `losses` does not yet hold, adding to it and pausing after each `stride`."""
    while left := walker.fit_settings.passes - len(losses):
        with np.errstate(all="ignore"):
            losses += walker.advance(min(stride, left))
        _require_below(math.inf, sum(losses[-stride:]), walker.fit_settings)
        yield


def final_loss(walker: Optimizer) -> float:
    """The objective at the end of a walk, unless the walk has diverged."""
    with np.errstate(all="ignore"):
        at_rest, scale = walker.at_rest()
    # Every walk on a table begins at about Σ f·ln² X. The scale adds Σ f, so that it is never near zero.
    _require_below(FAR * scale, at_rest, walker.fit_settings)
    return at_rest


def estimate_fit_seconds(cells: int, walk: FitSettings) -> float:
    """Roughly how long `fit` takes on one core of a laptop."""
    if walk.order == "blocked":
        return 1e-3 + 1e-9 * cells * (40 + (walk.passes + 1) * (15 + 0.4 * walk.width))
    out_of_cache = 150 if cells > 100_000 else 0
    return 1e-4 + 1e-9 * cells * (walk.passes + 1) * (30 + out_of_cache + 4 * walk.width)


def require_pairs(size: int, filled: int) -> None:
    """Refuse a table that holds nothing to fit, and say why it does not."""
    if size == 0:
        raise GloveLabError(
            "There are no words in this text. Give it at least two on a line.", setting="text"
        )
    if size == 1:
        raise GloveLabError(
            "The vocabulary is one word, which has nothing to be compared with. "
            "Add other words, or lower min_count if it has dropped them.",
            setting="text",
        )
    if filled == 0:
        raise GloveLabError(
            "No pair of words is within reach, because each document holds one word. "
            "Put words on the same line, or change split.",
            setting="split",
        )


def _require_below(ceiling: float, loss: float, walk: FitSettings) -> None:
    """Stop a walk whose loss is past the ceiling, or is not a number."""
    if not (math.isfinite(loss) and loss <= ceiling):
        raise DivergedError(
            f"The walk diverged at rate {walk.rate:g}: its steps overshoot, so the objective grew. "
            f"Try a lower rate, such as {min(0.05, walk.rate / 10):g}.",
            setting="rate",
        )
