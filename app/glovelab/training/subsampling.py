"""Subsampling of frequent words, as in word2vec. It is not in the GloVe paper; `thin` sets it."""

from collections.abc import Iterable, Iterator

import numpy as np
from numpy.typing import NDArray

from glovelab.glove.tokenize import Tokens


def keep_probabilities(word_counts: NDArray[np.int64], thin: float) -> NDArray[np.float64]:
    """Return (words,) the probability of keeping an occurrence of each word.

    By word2vec's rule, for a word with a share s of the text it is √(thin/s) + thin/s, and at most 1.
    """
    ratio = (thin or 1) * word_counts.sum() / np.maximum(word_counts, 1)
    return np.minimum(1, np.sqrt(ratio) + ratio)


def subsample(
    text: Iterable[Tokens], word_counts: NDArray[np.int64], thin: float, seed: int
) -> Iterator[Tokens]:
    """Yield the text with most occurrences of its commonest words left out, so windows reach further."""
    # BREAK indexes the appended 1, so it is always kept.
    probabilities = np.append(keep_probabilities(word_counts, thin), 1).astype(np.float32)
    random = np.random.default_rng([seed, 2])
    return (tokens[random.random(len(tokens), np.float32) < probabilities[tokens]] for tokens in text)
