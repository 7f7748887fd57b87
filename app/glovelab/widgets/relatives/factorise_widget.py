"""HAL and LSA a step at a time: count, normalise, drop columns, factorise, and rebuild from a few terms."""

from dataclasses import dataclass
from typing import Annotated

import numpy as np
from numpy.typing import NDArray
from pydantic import Field

from glovelab.analysis import svd
from glovelab.analysis.normalisations import Normalisation
from glovelab.jobs import work
from glovelab.widgets.core import example_words, figures, pipeline
from glovelab.widgets.core.controls import Control
from glovelab.widgets.core.figures import Figure
from glovelab.widgets.core.widget import Result, widget
from glovelab.widgets.relatives import svd_steps
from glovelab.widgets.relatives.method_scores import MethodScore, score_method

MOST_RANK = 50
COMMON_SHOWN, TELLING_SHOWN, DOCUMENTS_SHOWN, DROPPED_NAMED = 3, 12, 24, 6


class FactoriseSettings(svd_steps.CountingSettings):
    normalisation: Annotated[Normalisation, Control("Normalise", names=dict(svd_steps.NAMES.items()))] = (
        Field("raw", description="What is done to each count before the table is factorised.")
    )
    keep: Annotated[int, Control("Columns kept, %", step=5)] = Field(
        100, ge=5, le=100, description="The percentage of columns to keep, those of greatest variance first."
    )
    rank: Annotated[int, Control("Rank", most="most_rank", play=True)] = Field(
        3, ge=1, le=MOST_RANK, description="How many terms of the SVD to keep, if it has so many."
    )


@dataclass(frozen=True, eq=False)
class Worked:
    """The factors, with the corner of each table that is drawn."""

    factors: svd.SvdFactors
    squares: float
    columns: int
    kept: NDArray[np.intp]
    shown_rows: NDArray[np.intp]
    shown_columns: NDArray[np.intp]
    counts: NDArray[np.float64]
    normalised: NDArray[np.float64]


def worked(settings: FactoriseSettings) -> Worked:
    def compute() -> Worked:
        corpus = pipeline.corpus(settings)
        counts, table = (
            svd_steps.normalised(settings, "raw"),
            svd_steps.normalised(settings, settings.normalisation),
        )
        kept = svd_steps.kept_columns(table, settings.keep)
        common = np.arange(min(COMMON_SHOWN, len(corpus.words)))
        rows = columns = np.union1d(common, example_words.content_words(corpus)[:TELLING_SHOWN])
        rows = columns = rows[np.argsort(corpus.topic_of[rows], kind="stable")]
        if settings.method == "lsa":
            different = (counts[rows] > 0).sum(axis=0)
            columns = np.sort(np.argsort(-different, kind="stable")[:DOCUMENTS_SHOWN])
        narrow = table[:, kept]
        corners = (each[rows][:, columns].toarray() for each in (counts, table))
        factors, squares = svd.truncated_svd(narrow, MOST_RANK), float(narrow.data @ narrow.data)
        return Worked(factors, squares, table.shape[1], kept, rows, columns, *corners)

    key = (*svd_steps.key("factors", settings), settings.normalisation, settings.keep)
    return work.heavy(
        key, Worked, compute, seconds=svd_steps.seconds(settings, MOST_RANK), what="factorising the table"
    )


class FactoriseResult(Result):
    rows: int
    columns: int
    kept_columns: int
    dropped: list[str] = Field(description="The first few of the columns that were dropped.")
    rank: int = Field(description="The rank in force: the one asked for, or all that the table has.")
    most_rank: int
    singular_values: list[float] = Field(description="Up to `most_rank`, largest first.")
    captured: float = Field(
        description="The share of the table's sum of squares that the kept terms rebuild."
    )
    first_captured: float = Field(description="The same for the first term alone.")
    first_word: str = Field(description="The word that counts for most in the first term.")
    word: str
    vectors: MethodScore

    def tables(self, settings: FactoriseSettings) -> list[Figure]:
        """The counts, the normalised table and its reconstruction."""
        done = worked(settings)
        kept = np.isin(done.shown_columns, done.kept)
        rebuilt = np.full(done.counts.shape, np.nan)
        places = np.searchsorted(done.kept, done.shown_columns[kept])
        rebuilt[:, kept] = done.factors.truncate(self.rank).reconstruct(done.shown_rows, places)
        target = np.where(kept, done.normalised, np.nan)
        top = _full_colour(done.normalised)
        drawn = f"{len(done.shown_rows)} of the {self.rows:,} rows"
        return [
            _heat(settings, "1. Count", f"The counts in {drawn}.", done.counts, _full_colour(done.counts)),
            _heat(
                settings,
                "2. Normalise, and drop dull columns",
                f"Normalisation: {svd_steps.NAMES[settings.normalisation]}. A dropped column is blank.",
                target,
                top,
            ),
            _heat(
                settings,
                f"4. Rebuild at rank {self.rank}",
                "Table 2, from the kept terms. Blue is below zero.",
                rebuilt,
                top,
            ),
        ]

    def strengths(self) -> Figure:
        terms = list(range(1, self.most_rank + 1))
        colours = [figures.DOT if term <= self.rank else "var(--line)" for term in terms]
        values = figures.numbers(self.singular_values)
        trace = {"type": "bar", "name": "strength", "x": terms, "y": values, "marker": {"color": colours}}
        trace["customdata"] = [[term] for term in terms]
        summary = f"The kept terms, in colour, hold {self.captured:.1%} of the table’s sum of squares."
        layout = figures.axes("term", "singular value", yaxis={"tickformat": ",~f"})
        return Figure("3. Factorise, and keep the strongest", summary, [trace], layout, 330, picks=["rank"])


def _full_colour(cells: NDArray[np.float64]) -> float:
    """Short of the largest cell, which on real text would leave all the others looking empty."""
    return float(np.quantile(cells[cells > 0], 0.9)) if cells.any() else 1.0


def _column_names(settings: FactoriseSettings, columns: NDArray[np.intp]) -> list[str]:
    words = pipeline.corpus(settings).words
    return [words[column] if settings.method == "hal" else str(column + 1) for column in columns]


def _heat(
    settings: FactoriseSettings, title: str, summary: str, cells: NDArray[np.float64], top: float
) -> Figure:
    done, words = worked(settings), pipeline.corpus(settings).words
    trace = {
        "type": "heatmap",
        "name": "cell",
        "x": figures.labels(_column_names(settings, done.shown_columns)),
        "y": figures.labels(words[row] for row in done.shown_rows),
        "z": figures.numbers(cells.round(9)),
        "zmin": -top,
        "zmax": top,
        "colorscale": [[0, "var(--below)"], [0.5, "var(--wash)"], [1, "var(--heat-high)"]],
        "showscale": False,
        "xgap": 1,
        "ygap": 1,
        "hoverongaps": False,
        "hovertemplate": "%{y}, %{x}: %{z:.3~f}<extra></extra>",
    }
    axis = {"type": "category", "showgrid": False, "dtick": 1}
    layout = figures.axes(
        "" if settings.method == "hal" else "document",
        "",
        xaxis=axis | {"tickangle": -90 if settings.method == "lsa" else -60},
        yaxis=axis | {"autorange": "reversed"},
    )
    largest = np.nanmax(cells, initial=0)
    summary += f" Colour is full at {top:,.2f}; the largest cell is {largest:,.2f}."
    return Figure(title, summary, [trace], layout, height=330)


@widget("factorise", "Factorise the counts", controls="rank keep method normalisation word corpus")
def factorise(settings: FactoriseSettings) -> FactoriseResult:
    """A word–word or word–document table, normalised and cut down to a few terms of its SVD."""
    word, done = pipeline.chosen_word(settings, "word", "moon", "music"), worked(settings)
    corpus, factors = pipeline.corpus(settings), done.factors.truncate(settings.rank)
    shares = factors.singular_values**2 / done.squares
    dropped = np.setdiff1d(np.arange(done.columns), done.kept)[:DROPPED_NAMED]
    return FactoriseResult(
        rows=len(corpus.words),
        columns=done.columns,
        kept_columns=len(done.kept),
        dropped=_column_names(settings, dropped),
        rank=len(shares),
        most_rank=len(done.factors.singular_values),
        singular_values=done.factors.singular_values.tolist(),
        captured=min(1, shares.sum()),
        first_captured=min(1, shares[0]),
        first_word=corpus.words[factors.left[:, 0].argmax()],
        word=corpus.words[word],
        vectors=score_method(settings, factors.vectors(), word),
    )
