"""Word similarity: cosines against people's scores for pairs of words."""

from typing import Annotated

import numpy as np
from pydantic import BaseModel, Field

from glovelab.evaluate.similarity import SimilarityScore, pair_cosines, score_pairs
from glovelab.jobs import work
from glovelab.pipeline import set_choice, stages
from glovelab.pipeline.controls import Control
from glovelab.pipeline.settings import VectorSettings
from glovelab.plotting import figures
from glovelab.plotting.figures import Figure
from glovelab.widgets import Result, widget

MAX_LISTED, MAX_MISSES, MAX_WORD_LENGTH = 2100, 5, 24
TOO_NEAR_COLOUR, TOO_FAR_COLOUR = figures.SERIES[1], figures.SERIES[2]


class SimilaritySettings(VectorSettings):
    pairs: Annotated[str, Control("Pairs", menu="pairs")] = Field(
        "wordsim-353",
        max_length=80,
        description=f"{', '.join(set_choice.BUILT_IN['pairs'])}, or the id of a file that was added.",
    )
    normalise: Annotated[
        bool, Control("Dimensions", names={"true": "each normalised", "false": "as trained"})
    ] = Field(
        False,
        description="Scale each dimension to length one across the vocabulary first, as the paper does.",
    )


class ScoredPair(BaseModel):
    first: str
    second: str
    score: float = Field(description="How alike people found them.")
    cosine: float


class PairSetScores(BaseModel):
    """One set's scores. Both are null if it has not been fetched."""

    pairs: str
    title: str
    as_trained: SimilarityScore | None
    normalised: SimilarityScore | None


class SimilarityResult(Result):
    title: str
    score: SimilarityScore | None = Field(description="Null if the set has not been fetched.")
    fetch: str | None = Field(description="The command that gets the set, if it has not been fetched.")
    too_near: list[ScoredPair] = Field(
        [], description="The pairs that cosines rank furthest above where people do."
    )
    too_far: list[ScoredPair] = Field([], description="The pairs that cosines rank furthest below.")
    judged: list[ScoredPair] = Field([], description=f"The known pairs, or an even sample of {MAX_LISTED:,}.")
    standings: list[PairSetScores] = Field(description="Every standard set, and the chosen one.")

    def scatter(self) -> Figure:
        """Return a scatter plot of cosine against people's score, with the worst misses labelled."""

        def points_and_names(pairs: list[ScoredPair]) -> tuple[list[tuple[float, float]], list[str]]:
            return [(each.score, each.cosine) for each in pairs], [
                f"{each.first}–{each.second}" for each in pairs
            ]

        points, names = points_and_names(self.judged)
        scores, cosines = np.transpose(points)
        cloud = figures.dots(
            "pairs", scores, cosines, figures.ACCENT, 5 if len(points) > 100 else 7, opacity=0.35,
            hovertext=figures.labels(names), hoverinfo="text",
        )  # fmt: skip
        near = figures.words(
            "too near", *points_and_names(self.too_near[:3]), TOO_NEAR_COLOUR, symbol="triangle-up", size=9
        )
        far = figures.words(
            "too far", *points_and_names(self.too_far[:3]), TOO_FAR_COLOUR, symbol="triangle-down", size=9
        )
        summary = f"A dot for each of {len(points):,} pairs. The worst misses of each kind are named."
        table: list[list[object]] = [
            ["Pair", "People", "Cosine"],
            *([name, *point] for name, point in zip(names[:100], points, strict=False)),
        ]
        layout = figures.axes("people’s score", "cosine", showlegend=False)
        return Figure(
            "Cosine against judgement", summary, [cloud, near, far], layout, height=380, table=table
        )


def score_pair_set(settings: SimilaritySettings, name: str) -> PairSetScores:
    """Return the vectors' scores on one set of pairs, both as trained and with dimensions normalised."""
    vectors, pairs, title = (
        stages.vectors(settings),
        set_choice.load_pairs(name),
        set_choice.set_title("pairs", name),
    )
    if pairs is None:
        return PairSetScores(pairs=name, title=title, as_trained=None, normalised=None)
    as_trained, normalised = work.cached(
        (*stages.vectors_key("pair scores", settings), name),
        lambda: [score_pairs(vectors, pairs, normalise=normalise) for normalise in (False, True)],
    )
    return PairSetScores(pairs=name, title=title, as_trained=as_trained, normalised=normalised)


def misses_and_sample(
    settings: SimilaritySettings,
) -> tuple[list[ScoredPair], list[ScoredPair], list[ScoredPair]]:
    """Return the pairs that cosines most overrate, those they most underrate, and a sample of all.

    The sample is every pair whose words the vectors have, or `MAX_LISTED` of them, evenly spaced.
    """
    from scipy.stats import rankdata

    known, cosines = pair_cosines(
        stages.vectors(settings), set_choice.load_pairs(settings.pairs) or (), normalise=settings.normalise
    )
    rank_gaps = rankdata(cosines) - rankdata([pair.score for pair in known])
    by_gap = np.argsort(rank_gaps, kind="stable")

    def scored_pairs(indices: np.ndarray) -> list[ScoredPair]:
        return [
            ScoredPair(
                first=first[:MAX_WORD_LENGTH],
                second=second[:MAX_WORD_LENGTH],
                score=score,
                cosine=cosines[index],
            )
            for index in indices
            for first, second, score in [known[index]]
        ]

    sample = np.linspace(0, len(known), min(len(known), MAX_LISTED), endpoint=False).astype(int)
    near, far = by_gap[::-1][:MAX_MISSES], by_gap[:MAX_MISSES]
    return (
        scored_pairs(near[rank_gaps[near] > 0]),
        scored_pairs(far[rank_gaps[far] < 0]),
        scored_pairs(sample),
    )


@widget("similarity", "Compare cosines with people", controls="pairs normalise vectors")
def similarity(settings: SimilaritySettings) -> SimilarityResult:
    """Spearman's correlation between cosines and people's scores, with its interval and the worst misses."""
    scores_by_set = {
        name: score_pair_set(settings, name)
        for name in dict.fromkeys([*set_choice.BUILT_IN["pairs"], settings.pairs])
    }
    chosen = scores_by_set[settings.pairs]
    score = chosen.normalised if settings.normalise else chosen.as_trained
    fetch = None if score else f"glovelab fetch {settings.pairs}"
    result = SimilarityResult(
        title=chosen.title, score=score, fetch=fetch, standings=list(scores_by_set.values())
    )
    if score and score.spearman is not None:
        key = (*stages.vectors_key("judgements", settings), settings.pairs, settings.normalise)
        result.too_near, result.too_far, result.judged = work.cached(key, lambda: misses_and_sample(settings))
    return result
