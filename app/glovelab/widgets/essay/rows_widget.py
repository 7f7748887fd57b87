"""Part 6: the raw rows of the table used as word vectors, compared with the fit."""

from typing import Any

import numpy as np
from pydantic import Field

from glovelab.analysis import geometry
from glovelab.evaluate import verdicts
from glovelab.evaluate.scoring import Score
from glovelab.evaluate.verdicts import Verdict
from glovelab.jobs import work
from glovelab.pipeline import seeds, stages
from glovelab.pipeline.fit_summary import TopicNeighbour, topic_neighbour, topic_neighbours
from glovelab.pipeline.metrics import Measure, Quality, scorer_for
from glovelab.pipeline.seeds import SeedsSettings, Spread
from glovelab.pipeline.settings import Settings, Word
from glovelab.plotting import figures
from glovelab.plotting.figures import Figure
from glovelab.widgets import Result, widget

NEIGHBOURS = 5


class RowsSettings(SeedsSettings):
    word: Word = Field(None, description="The word whose neighbours are listed.")


class RepresentationSummary(Quality):
    neighbours: list[TopicNeighbour]
    numbers_a_word: int


class RowsResult(Result):
    word: str
    raw: RepresentationSummary
    fit: RepresentationSummary = Field(description="From the first start.")
    starts: int
    measure: Measure | None
    scores: Spread | None = Field(description="The fit's measure at each start. Null if the corpus has none.")
    purities: Spread | None
    starts_above_raw: int | None = Field(description="How many starts score above the raw rows.")
    fit_score: Score | None = Field(description="The mean, with the noise of the starts and of the test.")
    raw_score: Score | None
    verdict: Verdict | None = Field(description="The fit against the raw rows, on the measure.")
    purity_verdict: Verdict | None

    def strip(self, name: str, spread: Spread, raw: float) -> Figure:
        """Return a strip plot of one measure at each seed, with a line at the raw rows' value."""
        heights = seeds.jitter(self.starts)
        traces = [
            figures.dots(
                "one start", spread.values[1:], heights[1:], figures.DOT, 7, opacity=0.5, hoverinfo="x"
            ),
            figures.dots(
                "your seed", spread.values[:1], [0], figures.INK, 10, symbol="diamond", hoverinfo="x"
            ),
            figures.line("raw rows", [raw, raw], [-0.7, 0.7], figures.COUNT, hoverinfo="x"),
        ]
        traces[-1]["line"]["width"] = 3
        above = sum(value > raw + 1e-9 for value in spread.values)
        summary = f"The fit scores above the raw rows’ {raw:.3f} from {above} of {self.starts} starts."
        table = [
            ["Vectors", name],
            ["raw rows", raw],
            *([f"start {k}", x] for k, x in enumerate(spread.values)),
        ]
        low, high = min(raw, spread.lowest), max(raw, spread.highest)
        padding = 0.06 * (high - low) + 0.001
        layout = figures.axes(
            name,
            "",
            xaxis={"range": [low - padding, high + padding]},
            yaxis={"visible": False},
            margin={"l": 12},
        )
        return Figure(
            f"{name.capitalize()} among {self.starts} starts", summary, traces, layout, 170, table=table
        )


def unit_table(settings: Settings) -> Any:
    """Return the table as a sparse matrix (V, V) whose rows are scaled to length one."""

    def scale() -> Any:
        rows = stages.table(settings).to_scipy()
        rows.data /= np.repeat(np.sqrt((rows * rows).sum(axis=1)), np.diff(rows.indptr))
        return rows

    return work.cached(stages.table_key("unit rows", settings), scale)


def raw_quality(settings: Settings) -> Quality:
    """Return the scores of the table's rows, used as word vectors."""

    def measure() -> Quality:
        scored_rows = unit_table(settings)[scorer_for(settings).ranks]
        return scorer_for(settings).evaluate_cosines((scored_rows @ scored_rows.T).toarray())

    return work.cached(stages.table_key("raw quality", settings), measure)


def raw_neighbours(settings: Settings, rank: int) -> list[TopicNeighbour]:
    """Return a word's nearest neighbours, by the cosine between rows of the table."""
    row = stages.table(settings).dense_row(rank)
    cosines = unit_table(settings) @ (row / (np.linalg.norm(row) or 1))
    others = [other for other in geometry.argsort_nearest(cosines)[: NEIGHBOURS + 1] if other != rank]
    return [
        topic_neighbour(settings, stages.corpus(settings).words[other], cosines[other])
        for other in others[:NEIGHBOURS]
    ]


@widget("rows", "Raw rows against the fit", controls="word reach width seed starts")
def rows(settings: RowsSettings) -> RowsResult:
    """Neighbours and scores from the raw rows and from the fit, and the raw score among many starts."""
    words, rank = stages.corpus(settings).words, stages.chosen_word(settings, "word", "onion", "music")
    seed_count = settings.seed_count(seeds.seconds_per_seed(settings))
    scores, purities, _ = seeds.scores(settings, seed_count).T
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
