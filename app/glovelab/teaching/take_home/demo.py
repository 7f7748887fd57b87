"""The last part of each download, which runs the plain GloVe, prints the page's numbers and draws."""

from typing import Any

import numpy as np

from glovelab.teaching.take_home.loss_and_map import draw
from glovelab.teaching.take_home.plain import count, fit, total_loss
from glovelab.teaching.take_home.reading import read, words


def separation(vocabulary: list[str], unit: np.ndarray, topics: list[set[str]]) -> float:
    """The mean cosine between two words of one topic, minus that between words of different topics."""
    groups = [unit[[word in topic for word in vocabulary]] for topic in topics]
    sizes, sums = np.array([len(group) for group in groups]), np.array([group.sum(0) for group in groups])
    pairs_within, pairs_across = sizes @ (sizes - 1), sizes.sum() ** 2 - sizes @ sizes
    if not (pairs_within and pairs_across):
        return float("nan")
    cosines = sums @ sums.T  # each entry adds up the cosines between two topics' words
    within = (cosines.trace() - sizes.sum()) / pairs_within  # a word is not paired with itself
    return float(within - (cosines.sum() - cosines.trace()) / pairs_across)


def run(
    texts: dict[str, str], shared: list[str], settings: dict[str, Any], word: str, file: str = ""
) -> float:
    """Count, train, print and draw. The figure is saved as `file`, if given. Returns the final loss."""
    options = dict(settings)
    vocabulary, documents = read("\n\n".join(texts.values()), options.pop("split"), options.pop("min_count"))
    matrix = count(documents, options.pop("reach"), options.pop("distance"), options.pop("side"))
    tokens = sum(map(len, documents))
    print(f"Tokens: {tokens}")
    print(f"Vocabulary size: {len(vocabulary)}")
    print(f"Filled cells: {len(matrix)}")
    print(f"Sum of counts: {sum(matrix.values()):.10g}", flush=True)

    parameters, losses = fit(matrix, len(vocabulary), **options)
    final_loss = total_loss(matrix, parameters, options["cap"], options["alpha"])
    print(f"Running loss of the first epoch: {losses[0]:.6g}")
    print(f"Running loss of the last epoch: {losses[-1]:.6g}")
    print(f"Final loss: {final_loss:.6g}")

    vectors = parameters[0] + parameters[1]
    unit = vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
    topics = {name: set(words(text)) - set(shared) for name, text in texts.items() if len(texts) > 1}
    if topics:
        print(f"Separation: {separation(vocabulary, unit, list(topics.values())):.6g}")
    if word in vocabulary:
        cosines = unit @ unit[vocabulary.index(word)]
        nearest = [k for k in np.argsort(-cosines, kind="stable") if vocabulary[k] != word][:5]
        print(f"Nearest to {word}:", ", ".join(f"{vocabulary[k]} {cosines[k]:.3f}" for k in nearest))
    if tokens < 10_000:
        print("Note: so short a text gives few counts, so expect some odd neighbours, on the map too.")
    try:
        draw(losses, vocabulary, unit, topics, file)
    except ImportError:
        print("Figure: not drawn. To see the loss curve and the map, pip install matplotlib")
    except OSError as fault:
        print(f"Figure: not saved. {fault}")
    return final_loss
