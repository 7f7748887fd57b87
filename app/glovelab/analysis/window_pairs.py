"""The single readings that a table adds up: one centre word, and one neighbour within its window."""

import numpy as np
from numpy.typing import NDArray

from glovelab.glove.corpus import Corpus
from glovelab.glove.hyperparameters import Side
from glovelab.glove.tokenize import BREAK

Places = NDArray[np.int64]


def count_window_pairs(corpus: Corpus, reach: int, side: Side) -> int:
    """How many readings one walk of the text makes. A document of n words has n − d pairs at distance d."""
    lengths = np.diff(np.flatnonzero(corpus.tokens == BREAK), prepend=-1) - 1
    pairs = sum(int(np.maximum(lengths - distance, 0).sum()) for distance in range(1, reach + 1))
    return 2 * pairs if side == "both" else pairs


def window_pairs(
    corpus: Corpus, centres: Places, reach: int, side: Side, of: int | None = None
) -> tuple[Places, Places]:
    """The places of centre and neighbour for each reading from these centres, in the order of the text.

    With `of`, only the readings whose neighbour is that word.
    """
    found = []
    for direction in (-1, 1) if side == "both" else (-1,):
        inside = centres
        for distance in range(1, reach + 1):
            # The text ends with a BREAK, which place −1 finds too, so no window runs off either end.
            inside = inside[corpus.tokens[inside + direction * distance] != BREAK]
            kept = inside if of is None else inside[corpus.tokens[inside + direction * distance] == of]
            found.append([kept, kept + direction * distance])
    centre, neighbour = np.concatenate(found, axis=1)
    order = np.lexsort((neighbour, centre))
    return centre[order], neighbour[order]
