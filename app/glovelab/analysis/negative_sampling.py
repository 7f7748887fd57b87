"""Skip-gram with negative sampling, trained on a small dense co-occurrence matrix in place of the text."""

import numpy as np

from glovelab.glove.model import Floats

STEPS = 300
_RATE, _DECAY = 0.1, 0.9


def chance_counts(counts: Floats) -> Floats:
    """Return the count that each cell would have if its two words were independent. PMI is ln(X / this)."""
    return np.outer(counts.sum(axis=1), counts.sum(axis=0)) / counts.sum()


def loss_gradient(vectors: Floats, counts: Floats, negative_counts: Floats) -> Floats:
    """Return the gradient of −Σ [X ln σ(w·w̃) + N ln σ(−w·w̃)], where N is `negative_counts`.

    `vectors` has shape (2, words, width): the word vectors, then the context vectors.
    """
    word, context = vectors
    sigmoid = (1 + np.tanh(word @ context.T / 2)) / 2  # This form cannot overflow.
    errors = (counts + negative_counts) * sigmoid - counts
    return np.stack([errors @ context, errors.T @ word])


def train_on_counts(counts: Floats, *, negatives: float, width: int) -> Floats:
    """Return trained word and context vectors, shape (2, words, width).

    Nothing is sampled. Each step follows the expected gradient of a whole epoch, in which each true pair
    brings `negatives` context words, drawn in proportion to their counts. The steps are Adam's, without
    its correction of the first few, at a learning rate that falls to zero.
    """
    negative_counts = negatives * chance_counts(counts)
    vectors = np.random.default_rng(0).normal(0, 0.1, (2, len(counts), width))
    mean, mean_square = np.zeros_like(vectors), np.zeros_like(vectors)
    for rate in np.linspace(_RATE, 0, STEPS, endpoint=False):
        gradient = loss_gradient(vectors, counts, negative_counts)
        mean += (1 - _DECAY) * (gradient - mean)
        mean_square += (1 - _DECAY) * (gradient**2 - mean_square)
        vectors -= rate * mean / (np.sqrt(mean_square) + 1e-8)
    return vectors
