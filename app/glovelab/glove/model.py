"""The model: w·w̃ + b + b̃ should equal ln X for every pair of words that co-occur."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.floating[Any]]

_BATCH_NUMBERS = 1 << 18


@dataclass(frozen=True, eq=False)
class Parameters:
    """A vector and a bias for each word as a centre word (a row of X), and again as a context (a column)."""

    word: Floats
    """(V, width) W."""
    context: Floats
    """(V, width) W̃."""
    word_bias: Floats
    """(V,) b."""
    context_bias: Floats
    """(V,) b̃."""

    def __iter__(self) -> Iterator[Floats]:
        return iter((self.word, self.context, self.word_bias, self.context_bias))

    @property
    def vectors(self) -> Floats:
        """(V, width) W + W̃, the embedding that the paper reports."""
        return self.word + self.context

    def copy(self) -> "Parameters":
        return Parameters(*(array.copy() for array in self))

    def predict(self, rows: ArrayLike, columns: ArrayLike) -> NDArray[np.float64]:
        """Return w·w̃ + b + b̃, the prediction of ln X, at each (row, column). The two are broadcast."""
        i, j = np.broadcast_arrays(rows, columns)
        shape, i, j = i.shape, i.ravel(), j.ravel()
        predictions = np.add(self.word_bias[i], self.context_bias[j], dtype=np.float64)
        batch_size = max(1, _BATCH_NUMBERS // self.word.shape[1])
        for start in range(0, len(i), batch_size):
            batch = slice(start, start + batch_size)
            predictions[batch] += np.einsum("ck,ck->c", self.word[i[batch]], self.context[j[batch]])
        return predictions.reshape(shape)


def initial_parameters(size: int, width: int, random: np.random.Generator, *, biases: bool) -> Parameters:
    """Return small random parameters for `size` words. Without `biases`, those are zero."""
    shapes = [(size, width), (size, width), (size,), (size,)]
    parameters = Parameters(*(initial_values(shape, width, random) for shape in shapes))
    if not biases:
        parameters.word_bias[:] = parameters.context_bias[:] = 0
    return parameters


def initial_values(shape: tuple[int, ...], width: int, random: np.random.Generator) -> Floats:
    """Draw values uniformly between −0.5/width and 0.5/width."""
    return (random.random(shape) - 0.5) / width
