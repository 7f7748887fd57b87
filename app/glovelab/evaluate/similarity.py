"""The word similarity test: how well cosines rank pairs of words in the order that people do."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from glovelab.evaluate.intervals import Interval, spearman_interval
from glovelab.glove.model import Floats
from glovelab.glove.vectors import Vectors, fold, unit_rows

MIN_PAIRS = 3  # any two pairs correlate perfectly, one way or the other


class Pair(NamedTuple):
    """Two words, and people's rating of their similarity, on any scale."""

    first: str
    second: str
    score: float


@dataclass(frozen=True)
class SimilarityScore:
    """Of `total` pairs, `asked` had two known words. Where `spearman` is None, `reason` says why."""

    asked: int
    total: int
    coverage: float
    spearman: float | None
    interval: Interval | None
    reason: str | None


def pair_cosines(
    vectors: Vectors, pairs: Sequence[Pair], *, normalise: bool = False
) -> tuple[list[Pair], Floats]:
    """Return the pairs whose words are both known, and the cosine of each.

    With `normalise`, each dimension is first scaled to length one across the vocabulary, as in the paper.
    """
    row_of = vectors.folded_index
    known = [pair for pair in pairs if fold(pair.first) in row_of and fold(pair.second) in row_of]
    first = vectors.matrix[[row_of[fold(pair.first)] for pair in known]].astype(np.float64)
    second = vectors.matrix[[row_of[fold(pair.second)] for pair in known]].astype(np.float64)
    if normalise:
        first, second = first / vectors.column_lengths, second / vectors.column_lengths
    return known, (unit_rows(first) * unit_rows(second)).sum(axis=1)


def score_pairs(
    vectors: Vectors, pairs: Sequence[Pair], *, commonest: int | None = None, normalise: bool = False
) -> SimilarityScore:
    """Return Spearman's correlation of cosines with people's ratings, for pairs of the `commonest` words.

    With `normalise`, each dimension is first scaled to length one across those words, as in the paper.
    """
    from scipy.stats import spearmanr  # imported late, because it takes a second

    known, cosines = pair_cosines(vectors.commonest(commonest), pairs, normalise=normalise)
    scores = np.array([pair.score for pair in known])
    coverage = len(known) / len(pairs) if pairs else 0.0
    if reason := _why_no_score(scores, cosines):
        return SimilarityScore(len(known), len(pairs), coverage, None, None, reason)
    spearman = float(spearmanr(scores, cosines).statistic)
    interval = spearman_interval(spearman, len(known))
    return SimilarityScore(len(known), len(pairs), coverage, spearman, interval, None)


def _why_no_score(scores: Floats, cosines: Floats) -> str | None:
    if not len(scores):
        return "No pair has both its words in the vocabulary."
    if len(scores) < MIN_PAIRS:
        return f"A correlation needs {MIN_PAIRS} pairs with known words, and this has {len(scores)}."
    if np.ptp(scores) == 0 or np.ptp(cosines) == 0:
        return "Every known pair has the same score or the same cosine, so there is no order to compare."
    return None
