"""The training loop: start from random parameters, and take passes of AdaGrad over the filled cells."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from glovelab.errors import GloveLabError
from glovelab.glove.cooccurrence import CooccurrenceMatrix
from glovelab.glove.hyperparameters import FitSettings
from glovelab.glove.model import Parameters
from glovelab.glove.optimizer import Optimizer, make_optimizer

DIVERGENCE_FACTOR = 10
"""Training has diverged if its final loss is this many times that of the initial parameters."""
_UPDATES_PER_CALL = 1 << 18

OnPass = Callable[[int, float, Parameters], object]
"""It is called after each pass, with its number (from 1), its loss and a copy of the parameters."""


class DivergedError(GloveLabError):
    """The learning rate was so high that the loss grew."""


@dataclass(frozen=True, eq=False)
class Fit:
    """The result of training."""

    parameters: Parameters
    sums: Parameters
    """AdaGrad's sum of squared gradients for each parameter."""
    losses: NDArray[np.float64]
    """(passes,) the loss of each pass, added up while the parameters moved."""
    final_loss: float = field(metadata={"alias": "at_rest"})  # its name in stored results
    """The loss after the last pass."""


def fit(
    table: CooccurrenceMatrix, settings: FitSettings, *, threads: int = 1, on_pass: OnPass | None = None
) -> Fit:
    """Train vectors on a co-occurrence matrix. The result never depends on `threads`."""
    require_pairs(table.size, table.filled)
    return fit_with(make_optimizer(table, settings, threads), table.filled, on_pass)


def fit_with(optimizer: Optimizer, cells: int, on_pass: OnPass | None) -> Fit:
    """Take all the passes of a new optimizer, whose matrix has this many `cells`, and return the fit."""

    def report(losses: list[float]) -> None:
        if on_pass:
            on_pass(len(losses), losses[-1], optimizer.parameters.copy())

    stride = 1 if on_pass else max(1, _UPDATES_PER_CALL // cells)
    losses, final_loss = optimize(optimizer, on_pass=report, stride=stride)
    return Fit(optimizer.parameters, optimizer.sums, np.array(losses), final_loss)


def optimize(
    optimizer: Optimizer,
    *,
    earlier_losses: Sequence[float] = (),
    on_pass: Callable[[list[float]], object] = lambda losses: None,
    stride: int = 1,
) -> tuple[list[float], float]:
    """Take the passes. Return the loss of each and the loss after the last, or raise DivergedError.

    This is the one loop of the page, the contest and `train`. A resumed run gives the losses of the passes
    that it has taken. After every `stride` passes, `on_pass` is given the losses so far.
    """
    settings, losses = optimizer.settings, list(earlier_losses)
    optimizer.skip_passes(len(losses))
    while remaining := settings.passes - len(losses):
        with np.errstate(all="ignore"):
            losses += optimizer.run_passes(min(stride, remaining))
        _check_divergence(sum(losses[-stride:]), math.inf, settings)
        on_pass(losses)
    with np.errstate(all="ignore"):
        final_loss, scale = optimizer.loss_and_scale()
    # The initial loss is about Σ f·ln² X. The scale adds Σ f, so that it is never near zero.
    _check_divergence(final_loss, DIVERGENCE_FACTOR * scale, settings)
    return losses, final_loss


def require_pairs(size: int, filled: int) -> None:
    """Raise an error that names the cause, if `size` words and `filled` cells hold nothing to fit."""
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


def _check_divergence(loss: float, max_loss: float, settings: FitSettings) -> None:
    """Raise DivergedError if the loss is above `max_loss`, or is not finite."""
    if not (math.isfinite(loss) and loss <= max_loss):
        raise DivergedError(
            f"Training diverged at learning rate {settings.rate:g}: the steps overshoot, so the loss grew. "
            f"Try a lower rate, such as {min(0.05, settings.rate / 10):g}.",
            setting="rate",
        )
