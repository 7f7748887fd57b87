"""The word similarity test: how well cosines rank pairs of words in the order that people do."""

import math
import re
from array import array
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from decimal import Decimal
from numbers import Real
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from glovelab.arguments import checks_call, is_iterable, wrong_argument
from glovelab.evaluate.coverage import checked_vectors, quote_words, unknown_words
from glovelab.evaluate.intervals import Interval, spearman_interval
from glovelab.glove.model import Floats
from glovelab.glove.vectors import Vectors, row_norms
from glovelab.setting_spec import checked_boolean

MIN_PAIRS = 3  # any two pairs correlate perfectly, one way or the other
ENOUGH_PAIRS = 20  # with fewer, chance alone can give a correlation of 0.45

_NUMBERS_PER_BATCH = 1 << 16
_PART_OF_SPEECH = re.compile(r"(?<=\w)[-_./#]([nvjars]|noun|verb|adj|adv|propn|(nn|vb|jj|rb)[a-z]?)$", re.I)


class Pair(NamedTuple):
    """Two words, and people's rating of their similarity, on any scale."""

    first: str
    second: str
    score: float


@dataclass(frozen=True, eq=False)
class PairArrays:
    """Any number of pairs in 16 bytes each: `indices` (pairs, 2) into `words`, and `scores` (pairs,)."""

    words: list[str]
    indices: np.ndarray
    scores: np.ndarray

    @classmethod
    def of(cls, pairs: Iterable[tuple[str, str, float]]) -> "PairArrays":
        if isinstance(pairs, PairArrays):
            return pairs
        index_of: dict[str, int] = {}
        indices, scores = array("i"), array("d")
        for first, second, score in pairs:
            indices.append(index_of.setdefault(first, len(index_of)))
            indices.append(index_of.setdefault(second, len(index_of)))
            scores.append(score)
        return cls(list(index_of), np.asarray(indices).reshape(-1, 2), np.asarray(scores))

    def __len__(self) -> int:
        return len(self.scores)

    def __getitem__(self, index: int) -> Pair:
        first, second = self.indices[index]
        return Pair(self.words[first], self.words[second], float(self.scores[index]))

    def __iter__(self) -> Iterator[Pair]:
        return map(self.__getitem__, range(len(self)))


@dataclass(frozen=True)
class SimilarityScore:
    """Of `total` pairs, `asked` had two known words. Where `spearman` is None, `reason` says why."""

    asked: int
    total: int
    coverage: float
    spearman: float | None
    interval: Interval | None
    reason: str | None
    too_few: bool = False
    """Whether `spearman` rests on too few pairs to say anything about the vectors."""
    untagged: bool = False
    """Whether the words were looked up without their parts of speech: "cat" for "cat-n"."""
    unknown: tuple[str, ...] = ()
    """With none asked, three of the words that were looked up and not found."""


class PairLookup(NamedTuple):
    """A set's words as they were looked up, and `rows` (pairs, 2) of the vectors, −1 for an unknown word."""

    words: list[str]
    rows: NDArray[np.int32]
    untagged: bool

    @property
    def known(self) -> NDArray[np.intp]:
        """The indices of the pairs whose words are both known."""
        return np.flatnonzero((self.rows[:, 0] >= 0) & (self.rows[:, 1] >= 0))


def look_up(vectors: Vectors, pairs: PairArrays) -> PairLookup:
    """Find each pair's words in the vectors.

    If most end in a part of speech, as MEN's "cat-n" does, it is dropped, unless the vectors have such words.
    """

    def rows_of(words: list[str]) -> NDArray[np.int32]:
        return np.fromiter(map(vectors.folded_row, words), np.int32, len(words))

    rows = rows_of(pairs.words)
    if 2 * sum(_PART_OF_SPEECH.search(word) is not None for word in pairs.words) > len(pairs.words):
        bare = [_PART_OF_SPEECH.sub("", word) for word in pairs.words]
        if ((bare_rows := rows_of(bare)) >= 0).sum() > (rows >= 0).sum():
            return PairLookup(bare, bare_rows[pairs.indices], untagged=True)
    return PairLookup(pairs.words, rows[pairs.indices], untagged=False)


def pair_cosines(vectors: Vectors, rows: NDArray[np.int32], *, normalise: bool = False) -> Floats:
    """Return (pairs,) the cosine of each two `rows` (pairs, 2), computed a batch at a time to bound memory.

    With `normalise`, each dimension is first scaled to length one across the vocabulary, as in the paper.
    """
    cosines, step = np.empty(len(rows)), 1 + _NUMBERS_PER_BATCH // vectors.width
    for start in range(0, len(rows), step):
        batch = slice(start, start + step)
        first, second = vectors.matrix[rows[batch].T].astype(np.float64)
        if normalise:
            first, second = first / vectors.column_lengths, second / vectors.column_lengths
        cosines[batch] = np.einsum("ij,ij->i", first, second) / (row_norms(first) * row_norms(second))
    # Rounding errors must not rank equal cosines, such as a word's with itself.
    return cosines.round(12)


@checks_call
def score_pairs(
    vectors: Vectors, pairs: Iterable[Pair], *, commonest: int | None = None, normalise: bool = False
) -> SimilarityScore:
    """Return Spearman's correlation of cosines with people's ratings, for pairs of the `commonest` words.

    With `normalise`, each dimension is first scaled to length one across those words, as in the paper.
    """
    normalise = checked_boolean("normalise", normalise)
    vectors = checked_vectors(vectors).commonest(commonest)
    pairs = pairs if isinstance(pairs, PairArrays) else PairArrays.of(_checked_pairs(pairs))
    lookup = look_up(vectors, pairs)
    cosines = pair_cosines(vectors, lookup.rows[lookup.known], normalise=normalise)
    return score_ranks(vectors, lookup, rank(pairs.scores[lookup.known]), rank(cosines))


def _checked_pairs(pairs: Any) -> Iterator[Pair]:
    if not is_iterable(pairs):
        raise wrong_argument("pairs", pairs, "a list, such as read_pairs or standard_pairs returns")
    for number, pair in enumerate(pairs, 1):
        match tuple(pair) if is_iterable(pair) else pair:
            case (str(first), str(second), Real() | Decimal() as score) if math.isfinite(score):
                yield Pair(first, second, float(score))
            case _:
                raise wrong_argument(f"Pair {number:,}", pair, "two words and a number", setting="pairs")


def rank(values: Floats) -> Floats:
    """Return each value's place in their order. Equal values share the mean of their places."""
    _, group, sizes = np.unique(values, return_inverse=True, return_counts=True)
    return (np.cumsum(sizes) - (sizes - 1) / 2)[group]


def score_ranks(
    vectors: Vectors, lookup: PairLookup, by_people: Floats, by_cosine: Floats
) -> SimilarityScore:
    """Return the score, given the two ranks of each pair that `lookup` knows."""
    asked, total = len(by_people), len(lookup.rows)
    unknown = () if asked else unknown_words(vectors, lookup.words)
    reason = _why_no_score(by_people, by_cosine, unknown)
    spearman = None if reason else float(np.corrcoef(by_people, by_cosine)[0, 1])
    return SimilarityScore(
        asked=asked,
        total=total,
        coverage=asked / (total or 1),
        spearman=spearman,
        interval=None if spearman is None else spearman_interval(spearman, asked),
        reason=reason,
        too_few=spearman is not None and asked < ENOUGH_PAIRS,
        untagged=lookup.untagged,
        unknown=unknown,
    )


def _why_no_score(scores: Floats, cosines: Floats, unknown: tuple[str, ...]) -> str | None:
    if not len(scores):
        examples = f" Not found: {quote_words(unknown)}." if unknown else ""
        return f"No pair has both its words in the vocabulary.{examples}"
    if len(scores) < MIN_PAIRS:
        return f"A correlation needs {MIN_PAIRS} pairs with known words, and this has {len(scores)}."
    if np.ptp(scores) == 0 or np.ptp(cosines) == 0:
        return "Every known pair has the same score or the same cosine, so there is no order to compare."
    return None
