"""How the essay scores vectors: by the corpus's topics, or else by human similarity ratings."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel, Field

from glovelab.analysis import geometry
from glovelab.datasets.evaluation_sets import standard_pairs
from glovelab.evaluate import verdicts
from glovelab.evaluate.intervals import Interval, jackknife_interval
from glovelab.evaluate.scoring import Score
from glovelab.evaluate.similarity import ENOUGH_PAIRS, rank
from glovelab.glove.corpus import Corpus
from glovelab.glove.model import Floats
from glovelab.glove.spelling import fold
from glovelab.jobs import work
from glovelab.pipeline import example_words, stages
from glovelab.pipeline.settings import Settings

MAX_SCORED_WORDS = 400
"""Purity compares every pair of words, so only the commonest of each topic are scored."""

Measure = Literal["separation", "similarity"]


class Quality(BaseModel):
    """The scores of a set of vectors. One that does not apply to the corpus is None."""

    separation: float | None = Field(None, description="Mean cosine within topics, minus that across.")
    within: float | None = Field(None, description="Mean cosine between two words of one topic.")
    across: float | None = Field(None, description="Mean cosine between words of different topics.")
    purity: float | None = Field(None, description="Share of a word's five nearest that are of its topic.")
    similarity: float | None = Field(None, description="Spearman's correlation on WordSim-353.")
    reason: str | None = Field(None, description="Why separation and purity are null.")

    @property
    def score(self) -> float | None:
        """The main score: separation if there is one, or else word similarity."""
        return self.similarity if self.separation is None else self.separation


@dataclass(frozen=True, eq=False)
class Scorer:
    """Scores vectors for one corpus, by topic separation or by word similarity."""

    measure: Measure | None
    reason: str | None
    ranks: NDArray[np.int64]
    """(n,) the words whose cosines are needed."""
    targets: NDArray[np.int64] | Floats
    """(n,) each word's topic, or (pairs,) the human rating of each pair."""
    pairs: NDArray[np.int64] | None = None
    """(2, pairs) indices into `ranks`."""
    total: int = 0
    """How many topic words or rated pairs there are, of which those in `targets` are scored."""

    @property
    def name(self) -> str:
        """The name of the measure, as readers see it."""
        return "word similarity" if self.measure == "similarity" else "separation"

    def cosines(self, vectors: Floats) -> Floats:
        """Return the cosines (n, n) among the words in `ranks`, from the vectors (V, width) of all words."""
        return geometry.cosine_matrix(vectors[self.ranks])

    def evaluate(self, vectors: Floats) -> Quality:
        """Return the scores of these vectors (V, width)."""
        return self.evaluate_cosines(self.cosines(vectors))

    def evaluate_cosines(self, cosines: Floats) -> Quality:
        """Return the scores, from the cosines (n, n) among the words in `ranks`."""
        if self.measure != "separation":
            return Quality(similarity=self._similarity(cosines), reason=self.reason)
        topics = self.targets.astype(np.int64)
        within, across = (float(each.mean()) for each in geometry.split_by_topic(cosines, topics))
        return Quality(
            separation=within - across, within=within, across=across, purity=geometry.purity(cosines, topics)
        )

    def score(self, vectors: Floats) -> Score | None:
        """Return the main score of one set of vectors (V, width).

        Its interval says how far another sample of pairs, or of topic words, might move it.
        """
        cosines = self.cosines(vectors)
        if (value := self.evaluate_cosines(cosines).score) is None:
            return None
        if self.measure == "similarity":
            return self.on_this_text([value])
        return Score(value, self._separation_interval(value, cosines), len(self.targets), self.total)

    def on_this_text(self, values: Sequence[float]) -> Score:
        """Return the score of a method, from its value at each start. A method with no seed has one value.

        The rated pairs are a sample of the language, so they add noise. The text's own words add none.
        """
        mean, asked = float(np.mean(values)), len(self.targets)
        test = verdicts.of_correlation(mean, asked) if self.measure == "similarity" else verdicts.exact(mean)
        test = replace(test, asked=asked, total=self.total)
        return verdicts.of_starts(values, test) if len(values) > 1 else test

    def against_chance(self, separation: float, width: int) -> verdicts.Verdict:
        """Compare a separation with those of random vectors, whose cosines have a variance of 1 / width."""
        sizes, words = np.bincount(self.targets.astype(np.int64)), len(self.targets)
        within = int(sizes @ (sizes - 1)) // 2
        across = words * (words - 1) // 2 - within
        chance = verdicts.exact(0, 2 * ((1 / within + 1 / across) / width) ** 0.5)
        return verdicts.compare(self.on_this_text([separation]), chance)

    def _separation_interval(self, separation: float, cosines: Floats) -> Interval | None:
        """Return the jackknife interval over words, or None if leaving one out could empty a mean."""
        same_topic = self.targets[:, None] == self.targets
        means = []
        for among in (same_topic & ~np.eye(len(cosines), dtype=bool), ~same_topic):
            sums, sizes = (cosines * among).sum(axis=1), among.sum(axis=1)
            if not (remaining := sizes.sum() - 2 * sizes).all():
                return None
            means.append((sums.sum() - 2 * sums) / remaining)
        return jackknife_interval(separation, means[0] - means[1])

    def _similarity(self, cosines: Floats) -> float | None:
        """Return Spearman's correlation between the pairs' cosines and their human ratings, or None."""
        if self.pairs is None:
            return None
        return correlation(rank(cosines[tuple(self.pairs)].round(12)), rank(self.targets.astype(float)))


def scorer_for(settings: Settings) -> Scorer:
    """Return the cached scorer for the corpus."""
    return work.cached(stages.corpus_key("judge", settings), lambda: _make_scorer(stages.corpus(settings)))


def _make_scorer(corpus: Corpus) -> Scorer:
    """Return a scorer that uses topics if it can, or else WordSim-353, or else gives no score."""
    content_ranks = example_words.map_order(corpus)
    ranks = np.sort(content_ranks[corpus.topic_of[content_ranks] >= 0][:MAX_SCORED_WORDS])
    topics = corpus.topic_of[ranks]
    if 2 <= len(set(topics)) < len(topics):
        return Scorer("separation", None, ranks, topics, total=int((corpus.topic_of >= 0).sum()))
    cause = "The topics have too few words of their own" if corpus.topics else "This text has no topics"
    pairs = [(fold(first), fold(second), score) for first, second, score in standard_pairs("wordsim-353")]
    known = [
        (corpus.index[a], corpus.index[b], score) for a, b, score in pairs if corpus.index.keys() >= {a, b}
    ]
    if len(known) < ENOUGH_PAIRS:
        reason = (
            f"{cause}, and too few of the word pairs that people have scored are in it, so there is no score."
        )
        return Scorer(None, reason, ranks[:0], topics[:0])
    first, second, scores = zip(*known, strict=True)
    ranks, indices = np.unique([first, second], return_inverse=True)
    reason = f"{cause}, so it is judged on the {len(known)} pairs of WordSim-353 whose words it has."
    return Scorer("similarity", reason, ranks, np.array(scores), indices.reshape(2, -1), len(pairs))


def correlation(x: Floats, y: Floats) -> float | None:
    """Return Pearson's correlation between two arrays (n,), or None if either is constant."""
    return float(np.corrcoef(x, y)[0, 1]) if min(np.ptp(x), np.ptp(y)) > 1e-12 else None
