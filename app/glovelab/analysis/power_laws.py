"""What a table costs: how fast counts fall with rank, and how fast filled cells grow with the text.

If the pair of rank r has a count in proportion to r^−a, with a > 1, then cells grow as (words of text)^(1/a).
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from glovelab.analysis.excerpts import corpus_prefix
from glovelab.glove.cooccurrence import count
from glovelab.glove.corpus import Corpus
from glovelab.glove.hyperparameters import Side

# The shortest text measured is the whole one halved this many times.
HALVINGS = 6
FEWEST_POINTS = 3


@dataclass(frozen=True)
class PowerLaw:
    """y = scale · x^exponent, which is a straight line when both axes are logarithmic."""

    exponent: float
    scale: float


@dataclass(frozen=True)
class PrefixSize:
    """The table of an opening stretch of the text."""

    words: int
    distinct: int
    cells: int


def fit_power_law(x: ArrayLike, y: ArrayLike) -> PowerLaw | None:
    """The least-squares line through (ln x, ln y). None if there are too few points to tell."""
    if len(np.unique(x)) < FEWEST_POINTS:
        return None
    exponent, intercept = np.polyfit(np.log(x), np.log(y), 1)
    return PowerLaw(float(exponent), float(np.exp(intercept)))


@dataclass(frozen=True, eq=False)
class RankFrequency:
    """Counts against rank. Real counts bend, so the power depends on which pairs the line is to suit."""

    ranks: NDArray[np.int64]  # evenly spread on a logarithmic axis
    counts: NDArray[np.float64]
    head: PowerLaw | None  # through those of these points whose count is above 1
    tail: PowerLaw | None  # through every pair alike, which nearly all means the rare ones


def fit_rank_frequency(counts: NDArray[np.floating]) -> RankFrequency:
    """Of a table with at least one filled cell."""
    ascending = np.sort(counts).astype(np.float64)
    ranks = np.unique(np.geomspace(1, len(counts), 60).round().astype(np.int64))
    common = ranks[ascending[-ranks] > 1]
    every = np.arange(1, len(counts) + 1, max(1, len(counts) // 100_000))
    head, tail = fit_power_law(common, ascending[-common]), fit_power_law(every, ascending[-every])
    return RankFrequency(ranks, ascending[-ranks], head, tail if head else None)


def prefix_sizes(corpus: Corpus, *, reach: int, side: Side = "both") -> list[PrefixSize]:
    """Count the first 1/64 of the text, then the first 1/32, and so on up to all of it."""
    found = []
    for halvings in range(HALVINGS, -1, -1):
        part = corpus_prefix(corpus, len(corpus.tokens) >> halvings)
        cells = count(part, reach=reach, distance="uniform", side=side).filled
        size = PrefixSize(part.length, int(np.count_nonzero(part.counts)), cells)
        if cells and size not in found:
            found.append(size)
    return found


def fit_growth(found: list[PrefixSize]) -> PowerLaw | None:
    """The power law of filled cells against words of text."""
    return fit_power_law([size.words for size in found], [size.cells for size in found])
