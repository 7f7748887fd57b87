"""Collocations: pairs of adjacent words that have a high normalised PMI (Bouma, 2009), and joining them.

NPMI(a, b) = ln(P(a b) / P(a)P(b)) / −ln P(a b). It is 0 if the words meet as often as chance would have it,
and 1 if neither occurs without the other.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from glovelab.analysis.function_words import ENGLISH_FUNCTION_WORDS
from glovelab.glove.hyperparameters import Window
from glovelab.glove.sparse import SparseRows
from glovelab.glove.tokenize import BREAK, Tokens
from glovelab.glove.vectors import UNKNOWN_TOKEN

BIGRAMS = Window(reach=1, distance="uniform", side="left")
"""With this window, the cell in row b and column a counts the bigram "a b"."""


@dataclass(frozen=True)
class Collocations:
    """Pairs of token ids, and the NPMI of each. All have shape (pairs,)."""

    first: Tokens
    second: Tokens
    npmi: NDArray[np.float64]


def can_join(word: str) -> bool:
    """Return whether a word may be half of a phrase.

    Without this rule the commonest phrases of English are "such as", "has been" and "000 000".
    """
    is_excluded = word.lower() in ENGLISH_FUNCTION_WORDS or word.lower() == UNKNOWN_TOKEN
    return not is_excluded and any(map(str.isalpha, word))


def find_collocations(
    bigrams: Iterable[SparseRows],
    word_counts: NDArray[np.int64],
    length: int,
    *,
    min_count: int,
    threshold: float,
) -> Collocations:
    """Return the bigrams that occur at least `min_count` times, with an NPMI of at least `threshold`.

    `bigrams` is consecutive bands of the matrix that `BIGRAMS` counts, in a text of `length` words.
    """
    found, start = [(np.empty(0, np.int32), np.empty(0, np.int32), np.empty(0))], 0
    for band in bigrams:
        cells = np.flatnonzero(band.counts >= min_count)
        first, together = band.columns[cells], band.counts[cells]
        second = (start + np.searchsorted(band.starts, cells, side="right") - 1).astype(np.int32)
        pmi = np.log(together * length / (word_counts[first].astype(float) * word_counts[second]))
        npmi = pmi / np.log(length / together)
        kept = npmi >= threshold
        found.append((first[kept], second[kept], npmi[kept]))
        start += len(band.starts) - 1
    return Collocations(*map(np.concatenate, zip(*found, strict=True)))


def join_collocations(
    text: Iterable[Tokens], pairs: Collocations, phrase_ids: Tokens, size: int
) -> Iterator[Tokens]:
    """Yield the text with each of the pairs replaced by its phrase's id. The other ids are below `size`.

    Pairs are joined from left to right, but a word is left for the word after it if that pair has the
    higher NPMI: "north new york" becomes "north new_york". The chunks may be cut anywhere.
    """
    keys = pairs.first.astype(np.int64) * size + pairs.second
    order = np.argsort(keys)
    keys, npmi, ids = keys[order], pairs.npmi[order], phrase_ids[order]
    can_begin, can_end = np.zeros((2, size + 1), np.bool_)  # BREAK indexes the extra last entry
    can_begin[pairs.first] = can_end[pairs.second] = True

    def join(tokens: Tokens) -> tuple[Tokens, Tokens]:
        """Return the start of the tokens, joined, and the last one or two, which depend on what follows."""
        starts = np.flatnonzero(can_begin[tokens[:-1]] & can_end[tokens[1:]])
        wanted = tokens[starts].astype(np.int64) * size + tokens[starts + 1]
        which = np.searchsorted(keys, wanted).clip(max=len(keys) - 1)
        is_pair = keys[which] == wanted
        starts, which = starts[is_pair], which[is_pair]

        chosen = starts < len(tokens) - 2
        chosen[:-1] &= (np.diff(starts) > 1) | (np.diff(npmi[which]) <= 0)
        starts, which = starts[chosen], which[chosen]
        # Of a run of pairs that overlap, every other one is joined.
        run_starts = np.maximum.accumulate(np.where(np.diff(starts, prepend=-2) > 1, starts, 0))
        is_free = (starts - run_starts) % 2 == 0
        starts, which = starts[is_free], which[is_free]

        decided = max(0, len(tokens) - 2, *(starts[-1:] + 2))
        joined = tokens[:decided].copy()
        joined[starts] = ids[which]
        return np.delete(joined, starts + 1), tokens[decided:]

    undecided = np.empty(0, np.int32)
    for chunk in text:
        joined, undecided = join(np.concatenate([undecided, chunk]))
        yield joined
    joined, _ = join(np.append(undecided, np.full(3, BREAK, np.int32)))
    yield joined[:-1]
