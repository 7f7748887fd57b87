"""Checks of what `Vectors` and its queries are given."""

from collections.abc import Mapping, Sequence, Set
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import NDArray

from glovelab.arguments import checked_strings, is_iterable, wrong_argument
from glovelab.errors import GloveLabError
from glovelab.glove.model import Floats

Term = str | Floats
"""A word, or a vector (width,)."""


def checked_words(words: Any) -> Any:
    """Return the words unchanged if they can be indexed by row, and otherwise as a tuple."""
    if not (is_iterable(words) or isinstance(words, str)):
        raise wrong_argument("words", words, "a list of strings")
    if isinstance(words, Set) and not isinstance(words, type({}.keys())):
        raise wrong_argument("words", words, "a list, in the order of the matrix's rows")
    words = words if isinstance(words, Sequence | np.ndarray) else tuple(words)
    if not all(issubclass(kind, str) for kind in set(map(type, words))):
        checked_strings("words", words)  # This is slower, and names the item.
    return words


def checked_matrix(matrix: Any, words: int) -> Floats:
    """Return a matrix (words, width) in float32 or float64. One that already is so is not copied."""
    numbers = _as_numbers(matrix)
    if numbers is None:
        raise wrong_argument("matrix", matrix, "an array of numbers, with a row for each word")
    if numbers.ndim != 2 or len(numbers) != words:
        raise GloveLabError(
            f"{words} words need a matrix of as many rows, not of shape {numbers.shape}.", setting="matrix"
        )
    if numbers.dtype in (np.float32, np.float64):
        return numbers
    return numbers.astype(np.float32 if numbers.itemsize < 4 else np.float64)


def checked_counts(counts: Any, words: int) -> NDArray[np.int64]:
    """Return the counts (words,) as whole numbers."""
    numbers = _as_numbers(counts)
    if (
        numbers is None
        or numbers.shape != (words,)
        or not ((numbers >= 0) & (numbers < 1e18) & (numbers == numbers.round())).all()
    ):
        raise wrong_argument("counts", counts, f"a whole number, 0 or more, for each of the {words:,} words")
    return numbers.astype(np.int64, copy=False)


def query_terms(name: str, given: Any, width: int) -> list[Term]:
    """Return a word, a vector, or a list of words and vectors, as a list."""
    if given is None:
        return []
    if isinstance(given, str):
        return [given]
    if not is_iterable(given) or isinstance(given, Mapping):
        raise wrong_argument(name, given, "a word, a vector, or a list of words and vectors")
    items = np.asarray(given) if hasattr(given, "__array__") else list(given)
    is_one_vector = len(items) > 0 and all(isinstance(item, Real) for item in items)
    return [_checked_term(name, item, width) for item in ([items] if is_one_vector else items)]


def _checked_term(name: str, term: Any, width: int) -> Term:
    if isinstance(term, str):
        return term
    vector = _as_numbers(term)
    if vector is None or vector.ndim != 1:
        raise wrong_argument(f"An item of {name}", term, "a word or a vector", setting=name)
    if len(vector) != width:
        raise GloveLabError(
            f"{name} has a vector of width {len(vector):,}, but these have width {width:,}.", setting=name
        )
    if not np.isfinite(vector).all():
        raise GloveLabError(f"{name} holds a number that is not finite.", setting=name)
    return vector.astype(np.float64)


def _as_numbers(value: Any) -> NDArray[Any] | None:
    """Return a value as an array of real numbers, or None if it is not one."""
    try:
        array = value if isinstance(value, np.memmap) else np.asarray(value)
    except ValueError:  # rows of different lengths
        return None
    return array if array.dtype.kind in "biuf" else None
