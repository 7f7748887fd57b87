"""Hands `adagrad.run_passes` to exact.js, which a browser's worker has registered as a module."""

import exact_js
import numpy as np
from numpy.typing import NDArray

from glovelab.glove.adagrad import CLIP, EPSILON
from glovelab.glove.hyperparameters import FitSettings
from glovelab.glove.loss import Examples
from glovelab.glove.model import Parameters


def run_passes(
    orders: NDArray[np.int64],
    examples: Examples,
    parameters: Parameters,
    sums: Parameters,
    settings: FitSettings,
) -> NDArray[np.float64]:
    """Do what `adagrad.run_passes` does."""
    losses = np.zeros(len(orders))
    arrays = [losses, orders.astype(np.int32), *map(np.ascontiguousarray, examples), *parameters, *sums]
    exact_js.runOnNumpyArrays(
        arrays, settings.rule, settings.rate, settings.decay, settings.biases, EPSILON, CLIP
    )
    return losses
