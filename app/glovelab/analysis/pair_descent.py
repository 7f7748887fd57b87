"""Plain gradient descent on the simplest form of GloVe's loss: one vector a word, no biases, no weights.

`vectors` has shape (n, width). `targets` is symmetric, of shape (n, n), and its diagonal is not used.
"""

import numpy as np

from glovelab.glove.model import Floats


def pair_errors(vectors: Floats, targets: Floats) -> Floats:
    """Return each pair's dot product minus its target, with zeros on the diagonal."""
    errors = vectors @ vectors.T - targets
    np.fill_diagonal(errors, 0)
    return errors


def pair_loss(vectors: Floats, targets: Floats) -> float:
    """Return the sum of the squared errors. Each pair counts once."""
    return float((pair_errors(vectors, targets) ** 2).sum() / 2)


def pair_gradient(vectors: Floats, targets: Floats) -> Floats:
    """Return the gradient of the loss with respect to each vector."""
    return 2 * pair_errors(vectors, targets) @ vectors


def descend(start: Floats, targets: Floats, rate: float, epochs: int, box: Floats) -> list[Floats]:
    """Return the vectors at the start and after each step.

    `box` holds the lowest coordinates and the highest. A step that would leave it ends at its edge, so no
    rate can make the vectors overflow.
    """
    path = [start]
    for _ in range(epochs):
        path.append(np.clip(path[-1] - rate * pair_gradient(path[-1], targets), box[0], box[1]))
    return path
