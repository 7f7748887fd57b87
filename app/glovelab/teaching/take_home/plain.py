"""GloVe in plain numpy: count the co-occurrence matrix, then train word vectors on it.

A document is a list of word indices. This takes the same steps as GloveLab's engine and gives the same
numbers, only more slowly.
"""

from collections import defaultdict

import numpy as np

Table = dict[tuple[int, int], float]  # the filled cells of the co-occurrence matrix
Arrays = list[np.ndarray]  # word vectors, context vectors, word biases, context biases


def count(
    documents: list[list[int]], reach: int = 2, distance: str = "harmonic", side: str = "both"
) -> Table:
    """The filled cells {(i, j): X}. A context word j, at distance d from i, adds 1/d (or 1 if uniform)."""
    matrix: Table = defaultdict(float)
    for document in documents:
        for place, i in enumerate(document):
            for d in range(1, min(reach, place) + 1):
                j = document[place - d]
                amount = 1 / d if distance == "harmonic" else 1.0
                matrix[i, j] += amount
                if side == "both":
                    matrix[j, i] += amount
    return dict(matrix)


def weight(x: float, cap: float = 100, alpha: float = 0.75) -> float:
    """f(X): it rises with the count, and is flat from x_max (`cap`) onwards."""
    return min(1.0, (x / cap) ** alpha)


def error(parameters: Arrays, i: int, j: int, x: float) -> float:
    """e = w·w̃ + b + b̃ − ln X."""
    word, context, word_bias, context_bias = parameters
    return word[i] @ context[j] + word_bias[i] + context_bias[j] - np.log(x)


def gradients(parameters: Arrays, i: int, j: int, f: float, e: float) -> Arrays:
    """The gradients of f·e² with respect to w, w̃, b and b̃."""
    word, context, _, _ = parameters
    factor = np.array(2 * f * e)
    return [factor * context[j], factor * word[i], factor, factor]


def update(
    values: np.ndarray, sums: np.ndarray, at: int, gradient: np.ndarray, rate: float, rule: str
) -> None:
    """One AdaGrad step for `values[at]`. `sums[at]` is the sum of its earlier gradients' squares."""
    if rule == "accumulating":
        sums[at] += gradient**2
        values[at] -= rate * gradient / (np.sqrt(sums[at]) + 1e-10)
    elif rule == "released":
        values[at] -= rate * gradient / (np.sqrt(sums[at]) + 1e-10)
        sums[at] += gradient**2
    else:  # "stanford" halves each gradient, and applies the learning rate to vectors only
        gradient = rate * np.clip(gradient / 2, -100, 100) if values.ndim == 2 else gradient / 2
        values[at] -= gradient / np.sqrt(sums[at])
        sums[at] += gradient**2


def total_loss(matrix: Table, parameters: Arrays, cap: float = 100, alpha: float = 0.75) -> float:
    """The loss J = Σ f·e² over the filled cells."""
    return sum(weight(x, cap, alpha) * error(parameters, i, j, x) ** 2 for (i, j), x in matrix.items())


def fit(
    matrix: Table,
    size: int,
    *,
    cap: float = 100,
    alpha: float = 0.75,
    width: int = 8,
    passes: int = 25,
    rate: float = 0.05,
    seed: int = 0,
    rule: str = "accumulating",
    biases: bool = True,
) -> tuple[Arrays, list[float]]:
    """Train for `passes` epochs, with `width` dimensions and the learning rate `rate`.

    Returns the parameters of the `size` words, and each epoch's running loss. A word's vector is w + w̃.
    """
    random = np.random.default_rng(seed)
    shapes = [(size, width), (size, width), (size,), (size,)]
    parameters = [(random.random(shape) - 0.5) / width for shape in shapes]
    sums = [np.full(shape, 0.0 if rule == "accumulating" else 1.0) for shape in shapes]
    if not biases:
        parameters[2][:] = parameters[3][:] = 0
    cells, losses = sorted(matrix.items()), []
    for _ in range(passes):
        loss = 0.0
        for cell in random.permutation(len(cells)):
            (i, j), x = cells[cell]
            f, e = weight(x, cap, alpha), error(parameters, i, j, x)
            loss += f * e**2
            four = gradients(parameters, i, j, f, e)  # all four gradients, before any parameter moves
            for k, at in enumerate([i, j, i, j] if biases else [i, j]):
                update(parameters[k], sums[k], at, four[k], rate, rule)
        losses.append(float(loss))
    return parameters, losses
