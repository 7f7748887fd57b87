"""Word similarity: cosines against people's scores for pairs of words."""

from typing import Annotated, Any, NamedTuple

import numpy as np
from pydantic import BaseModel, Field

from glovelab.evaluate.similarity import (
    PairArrays,
    PairLookup,
    SimilarityScore,
    look_up,
    pair_cosines,
    rank,
    score_ranks,
)
from glovelab.glove.spelling import has_spaces
from glovelab.glove.vectors import Vectors
from glovelab.jobs import work
from glovelab.pipeline import set_choice, stages
from glovelab.pipeline.controls import Control
from glovelab.pipeline.settings import VectorSettings
from glovelab.plotting import figures
from glovelab.plotting.figures import Figure
from glovelab.widgets import Result, widget

MAX_LISTED, MAX_SKIPPED, MAX_MISSES, MAX_WORD_LENGTH = 2100, 400, 5, 24
SAMPLE_SIZE = 6
TOO_NEAR_COLOUR, TOO_FAR_COLOUR = figures.SERIES[1], figures.SERIES[2]


class SimilaritySettings(VectorSettings):
    pairs: Annotated[str, Control("Test set", menu="pairs")] = Field(
        "wordsim-353",
        max_length=80,
        description=f"{', '.join(set_choice.BUILT_IN['pairs'])}, or the id of a file that was added.",
    )
    normalise: Annotated[
        bool, Control("Each dimension", names={"true": "normalised", "false": "as trained"})
    ] = Field(
        False,
        description="Scale each dimension to length one across the vocabulary, as we read the paper.",
    )


class ScoredPair(BaseModel):
    first: str
    second: str
    score: float = Field(description="How alike people found them.")
    cosine: float


class RankedPair(NamedTuple):
    """A pair with its two ranks among a few pairs. The highest score or cosine has rank 0."""

    pair: ScoredPair
    by_people: int
    by_cosine: int

    @property
    def moved(self) -> int:
        return abs(self.by_people - self.by_cosine)


class SkippedPair(BaseModel):
    first: str
    second: str
    score: float
    first_known: bool = Field(description="Whether the vectors have the first word.")
    second_known: bool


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
    skipped: list[SkippedPair] = Field([], description=f"The first {MAX_SKIPPED} pairs with an unknown word.")
    reading: str | None = Field(None, description="Which columns were used, for a file that was added.")
    standings: list[PairSetScores] = Field(description="Every standard set, and the chosen one.")

    def sample(self) -> list[RankedPair]:
        """Return a few pairs, spread evenly over people's scores from high to low, and with no ties."""
        by_score = {each.score: each for each in self.judged}
        pairs = sorted(
            {each.cosine: each for each in by_score.values()}.values(), key=lambda each: -each.score
        )
        size = min(len(pairs), SAMPLE_SIZE)
        pairs = [pairs[int((n + 0.5) * len(pairs) / size)] for n in range(size)]
        cosines = sorted((each.cosine for each in pairs), reverse=True)
        return [RankedPair(each, place, cosines.index(each.cosine)) for place, each in enumerate(pairs)]

    def sample_correlation(self) -> tuple[int, float]:
        """Return Σd² and Spearman's ρ for a `sample` of two pairs or more."""
        squares = [each.moved**2 for each in self.sample()]
        n = len(squares)
        return sum(squares), 1 - 6 * sum(squares) / (n * (n**2 - 1))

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
            "too near", *points_and_names(self.too_near[:2]), TOO_NEAR_COLOUR, symbol="triangle-up", size=9
        )
        far = figures.words(
            "too far", *points_and_names(self.too_far[:2]), TOO_FAR_COLOUR, symbol="triangle-down", size=9
        )
        summary = "Worst misses: cosine ranks ▲ too high, and ▼ too low."
        table: list[list[object]] = [
            ["Pair", "People", "Cosine"],
            *([name, *point] for name, point in zip(names[:100], points, strict=False)),
        ]
        layout = figures.axes("people’s score", "cosine similarity", showlegend=False)
        return Figure(
            "The whole test set, one dot for each pair",
            summary,
            [cloud, near, far],
            layout,
            height=260,
            table=table,
        )


class PairDetails(BaseModel):
    """One set's score, and the few of its pairs that a result lists."""

    score: SimilarityScore
    too_near: list[ScoredPair] = []
    too_far: list[ScoredPair] = []
    judged: list[ScoredPair] = []
    skipped: list[SkippedPair]


class PairSetDetails(BaseModel):
    as_trained: PairDetails
    normalised: PairDetails


def judge_pair_set(settings: SimilaritySettings, name: str) -> PairSetDetails | None:
    """Return how the vectors do on one set of pairs, or None if it has not been fetched."""
    vectors, pairs = stages.vectors(settings), set_choice.load_pairs(name)
    if pairs is None:
        return None

    def judge() -> PairSetDetails:
        lookup = look_up(vectors, pairs)
        as_trained, normalised = (_details(vectors, pairs, lookup, normalise) for normalise in (False, True))
        return PairSetDetails(as_trained=as_trained, normalised=normalised)

    seconds = len(pairs) * (1e-6 + 1e-8 * vectors.width) + 1e-6 * len(pairs.words)
    with_phrases = work.cached(("pairs with phrases", name), lambda: has_spaces(pairs.words))
    key = (*stages.vectors_key("phrase pair scores" if with_phrases else "pair scores", settings), name)
    return work.heavy(key, PairSetDetails, judge, seconds=seconds, what="scoring the pairs")


def _details(vectors: Vectors, pairs: PairArrays, lookup: PairLookup, normalise: bool) -> PairDetails:
    """Return the score, the first skipped pairs, the worst misses each way and an even sample of the rest."""
    known = lookup.known
    cosines = pair_cosines(vectors, lookup.rows[known], normalise=normalise)
    by_people, by_cosine = rank(pairs.scores[known]), rank(cosines)

    def described(index: int) -> dict[str, Any]:
        first, second, score = pairs[index]
        return {"first": first[:MAX_WORD_LENGTH], "second": second[:MAX_WORD_LENGTH], "score": score}

    def scored(places: np.ndarray) -> list[ScoredPair]:
        return [ScoredPair(**described(int(known[place])), cosine=cosines[place]) for place in places]

    skipped = [
        SkippedPair(
            **described(int(index)),
            first_known=lookup.rows[index, 0] >= 0,
            second_known=lookup.rows[index, 1] >= 0,
        )
        for index in np.flatnonzero((lookup.rows < 0).any(axis=1))[:MAX_SKIPPED]
    ]
    details = PairDetails(score=score_ranks(vectors, lookup, by_people, by_cosine), skipped=skipped)
    if details.score.spearman is not None:
        rank_gaps = by_cosine - by_people
        by_gap = np.argsort(rank_gaps, kind="stable")
        near, far = by_gap[::-1][:MAX_MISSES], by_gap[:MAX_MISSES]
        details.too_near, details.too_far = scored(near[rank_gaps[near] > 0]), scored(far[rank_gaps[far] < 0])
        details.judged = scored(
            np.linspace(0, len(known), min(len(known), MAX_LISTED), endpoint=False).astype(int)
        )
    return details


@widget(
    "similarity",
    "Cosines against people’s scores",
    controls="pairs",
    folded="normalise vectors",
    picture_first=True,
)
def similarity(settings: SimilaritySettings) -> SimilarityResult:
    """Spearman's correlation between cosines and people's scores, with its interval and the worst misses."""
    judged = {
        name: judge_pair_set(settings, name)
        for name in dict.fromkeys([*set_choice.BUILT_IN["pairs"], settings.pairs])
    }
    standings = [
        PairSetScores(
            pairs=name,
            title=set_choice.set_title("pairs", name),
            as_trained=each.as_trained.score if each else None,
            normalised=each.normalised.score if each else None,
        )
        for name, each in judged.items()
    ]
    title, chosen = set_choice.set_title("pairs", settings.pairs), judged[settings.pairs]
    if chosen is None:
        return SimilarityResult(
            title=title, score=None, fetch=f"glovelab fetch {settings.pairs}", standings=standings
        )
    return SimilarityResult(
        **dict(chosen.normalised if settings.normalise else chosen.as_trained),
        title=title,
        fetch=None,
        reading=set_choice.pairs_reading(settings.pairs),
        standings=standings,
    )
