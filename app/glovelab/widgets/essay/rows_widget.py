"""Part 6: the raw rows of the co-occurrence matrix as word vectors, beside the trained vectors."""

from collections import defaultdict
from typing import NamedTuple

import numpy as np
from pydantic import Field

from glovelab.analysis import geometry, raw_rows
from glovelab.evaluate import verdicts
from glovelab.evaluate.scoring import Score
from glovelab.evaluate.verdicts import Verdict
from glovelab.glove.cooccurrence import CooccurrenceMatrix
from glovelab.glove.model import Floats
from glovelab.glove.vectors import unit_rows
from glovelab.jobs import work
from glovelab.pipeline import drafts, example_words, seeds, stages
from glovelab.pipeline.drawn_words import DrawnWord, drawn_word, topic_colour
from glovelab.pipeline.fit_summary import TopicNeighbour, topic_neighbour, topic_neighbours
from glovelab.pipeline.metrics import Measure, Quality, scorer_for
from glovelab.pipeline.seeds import SeedsSettings, Spread
from glovelab.pipeline.settings import Settings, Word
from glovelab.plotting.cosine_fan import CosineFan
from glovelab.widgets import Result, widget

NEIGHBOURS = 5
FAN = CosineFan(left=4, right=228, top=22)


class RowsSettings(SeedsSettings):
    word: Word = Field(None, description="The word whose nearest neighbours are found.")


class RepresentationSummary(Quality):
    neighbours: list[TopicNeighbour]
    numbers_a_word: int = Field(description="The dimensions of one word's row or vector.")


class RowsPanel(NamedTuple):
    """What is drawn of the raw rows, or of the trained vectors."""

    word: DrawnWord
    neighbours: list[tuple[DrawnWord, float]]
    others: dict[str, list[float]]
    """The cosines of some common words with `word`, by their colour."""


class RowsResult(Result):
    word: str
    raw: RepresentationSummary
    fit: RepresentationSummary = Field(description="The trained vectors, from the first random seed.")
    starts: int
    measure: Measure | None
    scores: Spread | None = Field(description="The trained vectors' score at each seed, if there is one.")
    purities: Spread | None
    starts_above_raw: int | None = Field(description="How many seeds score above the raw rows.")
    fit_score: Score | None = Field(description="The mean, with the noise of the seeds and of the test.")
    raw_score: Score | None
    verdict: Verdict | None = Field(description="The trained vectors against the raw rows, on the measure.")
    purity_verdict: Verdict | None

    @property
    def fan(self) -> CosineFan:
        return FAN

    def panels(self, settings: Settings) -> list[RowsPanel]:
        """Return what to draw of the raw rows, and then of the trained vectors."""
        corpus, vectors = stages.corpus(settings), stages.fit_vectors(settings).matrix
        rank = corpus.index[self.word]
        ranks = [other for other in example_words.map_words(corpus).tolist() if other != rank]
        unit = unit_rows(vectors[[rank, *ranks]])
        panels = []
        for summary, cosines in (
            (self.raw, raw_cosines(settings, rank)[ranks]),
            (self.fit, unit[1:] @ unit[0]),
        ):
            others = defaultdict(list)
            for other, cosine in zip(ranks, cosines.tolist(), strict=True):
                others[topic_colour(corpus, other)].append(cosine)
            nearest = [
                (drawn_word(corpus, corpus.index[each.word]), each.cosine) for each in summary.neighbours
            ]
            panels.append(RowsPanel(drawn_word(corpus, rank), nearest, others))
        return panels


def unit_table(settings: Settings) -> CooccurrenceMatrix:
    """Return the co-occurrence matrix, with its rows scaled to length one."""
    key = stages.table_key("unit rows", settings)
    return work.cached(key, lambda: raw_rows.with_unit_rows(stages.table(settings)))


def raw_quality(settings: Settings) -> Quality:
    """Return the scores of the matrix's rows, used as word vectors."""

    def measure() -> Quality:
        scorer = scorer_for(settings)
        return scorer.evaluate_cosines(raw_rows.dots_among(unit_table(settings), scorer.ranks))

    return work.cached(stages.table_key("raw quality", settings), measure)


def raw_cosines(settings: Settings, rank: int) -> Floats:
    """Return the cosine (V,) of each row of the matrix with one word's row."""
    return raw_rows.dot_with_row(unit_table(settings), rank)


def raw_neighbours(settings: Settings, rank: int) -> list[TopicNeighbour]:
    """Return a word's nearest neighbours, by the cosine between rows of the matrix."""
    cosines = raw_cosines(settings, rank)
    others = [other for other in geometry.argsort_nearest(cosines)[: NEIGHBOURS + 1] if other != rank]
    return [
        topic_neighbour(settings, stages.corpus(settings).words[other], cosines[other])
        for other in others[:NEIGHBOURS]
    ]


@widget(
    "rows",
    "Raw rows against trained vectors",
    controls="reach word",
    folded="width seed starts",
    picture_first=True,
)
def rows(settings: RowsSettings) -> RowsResult:
    """Nearest neighbours and scores of the raw rows of counts, and of vectors trained from many seeds."""
    words, rank = stages.corpus(settings).words, stages.chosen_word(settings, "word", "onion", "music")
    seed_count = settings.seed_count(seeds.seconds_per_seed(settings))
    is_draft = drafts.put_off([settings], seed_count)
    scores, purities, _ = (np.full((1, 3), np.nan) if is_draft else seeds.scores(settings, seed_count)).T
    raw, vectors = raw_quality(settings), stages.fit_vectors(settings)
    scorer, score_spread, purity_spread = scorer_for(settings), seeds.spread(scores), seeds.spread(purities)
    fitted = scorer.evaluate(vectors.matrix)
    fit_score = scorer.on_this_text(score_spread.values) if score_spread else None
    raw_score = None if raw.score is None else scorer.on_this_text([raw.score])
    purity_verdict = None
    if purity_spread and raw.purity is not None:
        purity_verdict = verdicts.compare(*map(scorer.on_this_text, (purity_spread.values, [raw.purity])))
    return RowsResult(
        word=words[rank],
        raw=RepresentationSummary(
            **dict(raw), neighbours=raw_neighbours(settings, rank), numbers_a_word=len(words)
        ),
        fit=RepresentationSummary(
            **dict(fitted),
            neighbours=topic_neighbours(settings, vectors, words[rank], NEIGHBOURS),
            numbers_a_word=settings.width,
        ),
        starts=seed_count,
        measure=scorer.measure,
        scores=score_spread,
        purities=purity_spread,
        starts_above_raw=None if raw.score is None else (scores > raw.score + 1e-9).sum(),
        fit_score=fit_score,
        raw_score=raw_score,
        verdict=verdicts.compare(fit_score, raw_score) if fit_score and raw_score else None,
        purity_verdict=purity_verdict,
    )
