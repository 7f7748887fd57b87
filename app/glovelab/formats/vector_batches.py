"""What the vector formats share: reading and writing a batch of rows at a time."""

from collections.abc import Callable, Iterator

import numpy as np
from numpy.typing import NDArray

from glovelab.errors import GloveLabError
from glovelab.glove.model import Floats

Batch = tuple[list[str], NDArray[np.float32]]
"""Some words and their vectors (words, width)."""
Notify = Callable[[str], None]
"""A function that is given a warning for the user."""
BLOCK_BYTES = 1 << 20
_NUMBERS_PER_CHUNK = 1 << 15


def checked_batch(name: str, words: list[str], matrix: np.ndarray) -> Batch:
    """Return words and their `matrix` (words, width) as a batch, refusing numbers that are not finite."""
    for row in np.flatnonzero(~np.isfinite(matrix).all(axis=1)):
        raise GloveLabError(f"{name}: the vector of “{words[row][:60]}” holds a number that is not finite.")
    return words, matrix


def row_slices(matrix: Floats) -> Iterator[slice]:
    """Yield consecutive slices of rows, each small enough to write as one chunk."""
    step = max(1, _NUMBERS_PER_CHUNK // matrix.shape[1])
    return (slice(start, start + step) for start in range(0, len(matrix), step))


def check_before_writing(numbers: Floats) -> Floats:
    """Return `numbers` unchanged, or raise an error if one is not finite."""
    if not np.isfinite(numbers).all():
        raise GloveLabError("These vectors hold numbers that are not finite, so they were not written.")
    return numbers
