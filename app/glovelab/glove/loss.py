"""What GloVe minimises: the sum over filled cells of f(X)·(w·w̃ + b + b̃ − ln X)²."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from glovelab.glove.cooccurrence import CooccurrenceMatrix

Floats = NDArray[np.floating[Any]]
"""float64 in the exact order, float32 in the blocked one."""

_NUMBERS_AT_ONCE = 1 << 18


@dataclass(frozen=True, eq=False)
class Parameters:
    """Two vectors (V, width) and two biases (V,) for each word: as a row of the table, and as a column."""

    word: Floats
    context: Floats
    word_bias: Floats
    context_bias: Floats

    def __iter__(self) -> Iterator[Floats]:
        return iter((self.word, self.context, self.word_bias, self.context_bias))

    @property
    def vectors(self) -> Floats:
        """(V, width) w + w̃, the vectors that are reported."""
        return self.word + self.context

    def copy(self) -> "Parameters":
        return Parameters(*(array.copy() for array in self))

    def predict(self, rows: ArrayLike, columns: ArrayLike) -> NDArray[np.float64]:
        """w·w̃ + b + b̃, the fit's value for ln X, at each (row, column). The two are broadcast."""
        i, j = np.broadcast_arrays(rows, columns)
        shape, i, j = i.shape, i.ravel(), j.ravel()
        predictions = np.add(self.word_bias[i], self.context_bias[j], dtype=np.float64)
        batch = max(1, _NUMBERS_AT_ONCE // self.word.shape[1])
        for start in range(0, len(i), batch):
            part = slice(start, start + batch)
            predictions[part] += np.einsum("ck,ck->c", self.word[i[part]], self.context[j[part]])
        return predictions.reshape(shape)


def weights(counts: ArrayLike, cap: float, alpha: float) -> NDArray[np.float64]:
    """f(X) = min(1, (X / cap)^alpha): how much a cell's error matters. An empty cell has no weight."""
    counts = np.asarray(counts, np.float64)
    return (np.minimum(counts, cap) / cap) ** alpha * (counts > 0)


def total_loss(table: CooccurrenceMatrix, parameters: Parameters, cap: float, alpha: float) -> float:
    """Σ f·e², with the parameters at rest."""
    errors = parameters.predict(table.rows, table.columns) - np.log(table.counts)
    return float(np.sum(weights(table.counts, cap, alpha) * errors**2))
