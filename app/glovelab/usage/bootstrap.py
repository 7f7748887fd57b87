"""Vectors trained again on resampled documents, as Antoniak and Mimno (2018) advise, and their neighbours."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from glovelab.analysis.excerpts import excerpt, reindexed
from glovelab.caching import cached_property
from glovelab.evaluate.intervals import student_t
from glovelab.glove.corpus import Corpus
from glovelab.glove.model import Floats
from glovelab.glove.vectors import unit_rows
from glovelab.training.recipe import Recipe
from glovelab.usage.pooled_text import Indices, PooledText
from glovelab.usage.usage_settings import NEIGHBOURS


class Stability(NamedTuple):
    """How another word relates to one word, over the runs. With one run to go on there is no interval."""

    share: float
    """The share of runs in which it is among the NEIGHBOURS nearest."""
    cosine: float
    low: float | None
    high: float | None


@dataclass(frozen=True, eq=False)
class BootstrapRuns:
    """The vectors of one side's frequent words, from each run."""

    words: np.ndarray
    """(words,) their ranks in the pooled vocabulary, ascending."""
    vectors: np.ndarray
    """(runs, words, width) of length one, or zero where a run's documents did not have the word."""

    @cached_property
    def _is_present(self) -> NDArray[np.bool_]:
        return np.count_nonzero(self.vectors, axis=2) > 0

    def around(self, word: int) -> "Neighbourhood":
        """Return the cosines to one of the words, given by its rank in the pooled vocabulary."""
        row = int(np.searchsorted(self.words, word))
        cosines = np.einsum("rwk,rk->rw", self.vectors, self.vectors[:, row]).astype(float).clip(-1, 1)
        is_known = self._is_present & self._is_present[:, [row]]
        is_known[:, row] = False
        return Neighbourhood(self.words, np.where(is_known, cosines, -np.inf))


class Neighbourhood:
    """Each run's cosines between one word and `words`, shape (runs, words), with −∞ where there is none."""

    def __init__(self, words: Indices, cosines: NDArray[np.float64]) -> None:
        self._words, self._cosines, is_known = words, cosines, np.isfinite(cosines)
        self._means = np.where(is_known, cosines, 0).sum(axis=0) / np.maximum(1, is_known.sum(axis=0))
        self._means[~is_known.any(axis=0)] = -np.inf
        self._lists = np.argsort(-cosines, axis=1, kind="stable")[:, :NEIGHBOURS]

    def nearest(self) -> list[int]:
        """Return the NEIGHBOURS words with the highest mean cosine, nearest first."""
        columns = np.argsort(-self._means, kind="stable")[:NEIGHBOURS]
        return self._words[columns[np.isfinite(self._means[columns])]].tolist()

    def stability(self, other: int) -> Stability | None:
        """Return another word's share and its cosine with a 95% interval, or None if it has no vector.

        The spread of the runs is itself the standard error, so more runs do not narrow the interval to zero.
        """
        [columns] = np.nonzero((self._words == other) & np.isfinite(self._means))
        if not len(columns):
            return None
        cosines, mean = self._cosines[:, columns[0]], float(self._means[columns[0]])
        known = np.isfinite(cosines)
        share = float(np.mean(known & (self._lists == columns[0]).any(axis=1)))
        if known.sum() < 2:
            return Stability(share, mean, None, None)
        half_width = student_t(int(known.sum()) - 1) * float(cosines[known].std(ddof=1))
        return Stability(share, mean, max(-1.0, mean - half_width), min(1.0, mean + half_width))


def bootstrap(
    text: PooledText, side: int, words: Indices, runs: int, train: Callable[[Corpus, Recipe], Floats]
) -> BootstrapRuns:
    """Train on a side's documents `runs` times, drawn with replacement, and keep the vectors of `words`."""
    documents, vocabulary = text.documents_of(side), text.corpus.words
    vectors = np.zeros((runs, len(words), text.recipe.width), np.float32)
    for run in range(runs):
        random = np.random.default_rng([text.recipe.seed, 6, documents[0], run])
        tokens = text.tokens_of(random.choice(documents, len(documents)))
        counts = excerpt(vocabulary, tokens).counts
        is_kept = np.append(counts >= text.recipe.min_count, True)  # BREAK indexes the last entry
        is_kept[words] = True
        sample = reindexed(vocabulary, tokens[is_kept[tokens]])
        trained = train(sample, replace(text.recipe, seed=int(random.integers(1 << 31))))
        is_present = counts[words] > 0
        rows = [sample.index[vocabulary[word]] for word in words[is_present]]
        vectors[run, is_present] = unit_rows(trained[rows])
    return BootstrapRuns(words, vectors)
