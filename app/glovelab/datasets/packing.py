"""The compact form in which vectors and counts ship with the package. See corpus/README.md."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from glovelab.formats.atomic import atomically
from glovelab.glove.vectors import Vectors

FORMAT = 1
_WORD_COUNTS_FILE = "word-counts.npz"


def save_vectors(path: Path, vectors: Vectors, *, max_level: int) -> None:
    """Write vectors, with each number rounded to one of the levels from −`max_level` to `max_level`.

    Each word has its own step between levels. Fewer levels compress better.
    """
    steps = (np.abs(vectors.matrix).max(axis=1) / max_level).astype(np.float32)
    levels = np.round(vectors.matrix / steps[:, None]).astype(np.int8)
    save_arrays(path, words=encode_words(vectors.words), levels=levels, steps=steps)


def save_word_counts(folder: Path, vectors: Vectors) -> None:
    """Write how often each word occurs, beside the vectors in `folder`."""
    assert vectors.counts is not None
    save_arrays(folder / _WORD_COUNTS_FILE, counts=to_byte_planes(vectors.counts))


def load_with_counts(folder: Path) -> Vectors:
    """Return a folder's vectors.npz with the counts that `save_word_counts` wrote. Both are read-only."""
    vectors = load_vectors(folder / "vectors.npz")
    if not (folder / _WORD_COUNTS_FILE).exists():  # a folder that release 14c127d made
        return vectors
    counts = from_byte_planes(load_arrays(folder / _WORD_COUNTS_FILE)["counts"]).astype(np.int64)
    counts.flags.writeable = False
    return Vectors(vectors.words, vectors.matrix, counts)


def load_vectors(path: Path) -> Vectors:
    """Return the vectors that `save_vectors` wrote, with a read-only matrix."""
    stored = load_arrays(path)
    matrix = stored["levels"] * stored["steps"][:, None]
    matrix.flags.writeable = False
    return Vectors(decode_words(stored["words"]), matrix)


def to_byte_planes(numbers: NDArray[Any]) -> NDArray[np.uint8]:
    """Return (4, n): the lowest byte of each of n numbers, then the next, and so on.

    The rows of high bytes compress to almost nothing.
    """
    return numbers.astype("<u4").view(np.uint8).reshape(-1, 4).T.copy()


def from_byte_planes(planes: NDArray[np.uint8]) -> NDArray[np.uint32]:
    return np.stack(list(planes), axis=1).view("<u4").ravel()


def encode_words(words: Sequence[str]) -> NDArray[np.uint8]:
    return np.frombuffer("\n".join(words).encode(), np.uint8)


def decode_words(encoded: NDArray[np.uint8]) -> tuple[str, ...]:
    return tuple(encoded.tobytes().decode().split("\n"))


def save_arrays(path: Path, **arrays: Any) -> None:
    with atomically(path) as draft:
        np.savez_compressed(draft, format=FORMAT, **arrays)


def load_arrays(path: Path) -> dict[str, NDArray[Any]]:
    with np.load(path) as stored:
        assert stored["format"] == FORMAT, "these files ship with the code that reads them"
        return dict(stored)
