"""Why two words are close: the contexts in both their rows, and the places in the text behind those."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from glovelab.glove.hyperparameters import Side
from glovelab.glove.model import Floats
from glovelab.glove.tokenize import BREAK

Places = NDArray[np.intp]


def lifts(row: Floats, shares: Floats) -> Floats:
    """P(context | word) / P(context), for each context: 3 means three times as often as by chance.

    `row` holds one word's counts, and `shares` each context's share of the whole table.
    """
    expected = row.sum() * shares
    return np.divide(row, expected, out=np.zeros(len(row)), where=expected > 0)


def association_scores(row: Floats, lift: Floats) -> Floats:
    """How much each context says of the word: ln(1 + count) × ln(lift), or 0 if it does not beat chance.

    By count alone "the" would always win, and by lift alone any rare word that came by once.
    """
    return np.log1p(row) * np.log(np.maximum(lift, 1))


def top_indices(scores: Floats, count: int) -> list[int]:
    """The places of the largest positive scores, largest first."""
    positive = np.flatnonzero(scores > 0)
    return positive[np.argsort(-scores[positive], kind="stable")[:count]].tolist()


def find_cooccurrences(
    tokens: NDArray[np.int32], word: int, context: int, reach: int, side: Side
) -> tuple[Places, Places]:
    """Each place where `word` has `context` in its window, and the context's place, closest first."""
    centres = np.flatnonzero(tokens == word)
    open_ways = dict.fromkeys((-1, 1) if side == "both" else (-1,), centres)
    found = []
    for distance in range(1, reach + 1):
        for way, still_open in open_ways.items():
            # The last token is a BREAK, so a window that runs off the start meets one too.
            seen = tokens[still_open + way * distance]
            met = still_open[seen == context]
            found.append((met, met + way * distance))
            open_ways[way] = still_open[seen != BREAK]
    words, contexts = zip(*found, strict=True)
    return np.concatenate(words), np.concatenate(contexts)


class TextPosition(NamedTuple):
    document: int
    word: int
    """Counted from the start of the document, with dropped words included."""


def untrimmed_position(
    place: int, breaks: Places, whole: NDArray[np.int32], whole_breaks: Places, size: int
) -> TextPosition:
    """Where a token of a corpus that was trimmed to `size` words stood before it was trimmed."""
    document = int(np.searchsorted(breaks, place))
    start, whole_start = (each[document - 1] + 1 if document else 0 for each in (breaks, whole_breaks))
    kept = np.flatnonzero(whole[whole_start : whole_breaks[document]] < size)
    return TextPosition(document, int(kept[place - start]))
