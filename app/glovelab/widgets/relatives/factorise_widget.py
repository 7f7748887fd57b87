"""HAL and LSA a step at a time: count, normalise, drop columns, factorise, and rebuild from a few terms."""

from dataclasses import dataclass
from typing import Annotated

import numpy as np
from numpy.typing import NDArray
from pydantic import Field

from glovelab.analysis import svd
from glovelab.analysis.normalisations import Normalisation
from glovelab.jobs import work
from glovelab.pipeline import example_words, stages, svd_steps
from glovelab.pipeline.controls import Control
from glovelab.pipeline.method_scores import MethodScore, score_method
from glovelab.plotting import figures
from glovelab.plotting.figures import Figure
from glovelab.widgets import Result, widget

MAX_RANK = 50
COMMON_WORDS_SHOWN, CONTENT_WORDS_SHOWN, DOCUMENTS_SHOWN, DROPPED_SHOWN = 3, 12, 24, 6


class FactoriseSettings(svd_steps.CountingSettings):
    normalisation: Annotated[
        Normalisation, Control("Normalise", names=dict(svd_steps.NORMALISATION_TITLES.items()))
    ] = Field("raw", description="What is done to each count before the table is factorised.")
    keep: Annotated[int, Control("Columns kept, %", step=5)] = Field(
        100, ge=5, le=100, description="The percentage of columns to keep, those of greatest variance first."
    )
    rank: Annotated[int, Control("Rank", max_from="most_rank", play=True)] = Field(
        3, ge=1, le=MAX_RANK, description="How many terms of the SVD to keep, if it has so many."
    )


@dataclass(frozen=True, eq=False)
class Factorisation:
    """The SVD of a normalised table, with the few rows and columns of it that are drawn."""

    factors: svd.SvdFactors
    squares: float
    """The sum of squares of the kept columns."""
    columns: int
    """The number of columns before any was dropped."""
    kept: NDArray[np.intp]
    """The indices of the columns that were factorised."""
    shown_rows: NDArray[np.intp]
    shown_columns: NDArray[np.intp]
    counts: NDArray[np.float64]
    """(shown rows, shown columns) the raw counts."""
    normalised: NDArray[np.float64]
    """(shown rows, shown columns) the same cells, normalised."""


def factorisation_for(settings: FactoriseSettings) -> Factorisation:
    """Return the factorisation at `MAX_RANK`. It is cached, so a change of rank only slices it."""

    def compute() -> Factorisation:
        corpus = stages.corpus(settings)
        counts, table = (
            svd_steps.normalised_table(settings, "raw"),
            svd_steps.normalised_table(settings, settings.normalisation),
        )
        kept = svd_steps.kept_columns(table, settings.keep)
        common = np.arange(min(COMMON_WORDS_SHOWN, len(corpus.words)))
        rows = columns = np.union1d(common, example_words.content_words(corpus)[:CONTENT_WORDS_SHOWN])
        rows = columns = rows[np.argsort(corpus.topic_of[rows], kind="stable")]
        if settings.method == "lsa":
            distinct_words = (counts[rows] > 0).sum(axis=0)
            columns = np.sort(np.argsort(-distinct_words, kind="stable")[:DOCUMENTS_SHOWN])
        reduced = table[:, kept]
        shown_cells = (each[rows][:, columns].toarray() for each in (counts, table))
        factors, sum_of_squares = svd.truncated_svd(reduced, MAX_RANK), float(reduced.data @ reduced.data)
        return Factorisation(factors, sum_of_squares, table.shape[1], kept, rows, columns, *shown_cells)

    key = (*svd_steps.cache_key("factors", settings), settings.normalisation, settings.keep)
    return work.heavy(
        key,
        Factorisation,
        compute,
        seconds=svd_steps.estimate_seconds(settings, MAX_RANK),
        what="factorising the table",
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
        """Return heatmaps of the counts, the normalised table and its reconstruction."""
        factorisation = factorisation_for(settings)
        kept = np.isin(factorisation.shown_columns, factorisation.kept)
        rebuilt = np.full(factorisation.counts.shape, np.nan)
        positions = np.searchsorted(factorisation.kept, factorisation.shown_columns[kept])
        rebuilt[:, kept] = factorisation.factors.truncate(self.rank).reconstruct(
            factorisation.shown_rows, positions
        )
        target = np.where(kept, factorisation.normalised, np.nan)
        colour_limit = _colour_limit(factorisation.normalised)
        drawn = f"{len(factorisation.shown_rows)} of the {self.rows:,} rows"
        return [
            _heatmap(
                settings,
                "1. Count",
                f"The counts in {drawn}.",
                factorisation.counts,
                _colour_limit(factorisation.counts),
            ),
            _heatmap(
                settings,
                "2. Normalise, and drop dull columns",
                f"Normalisation: {svd_steps.NORMALISATION_TITLES[settings.normalisation]}. "
                "A dropped column is blank.",
                target,
                colour_limit,
            ),
            _heatmap(
                settings,
                f"4. Rebuild at rank {self.rank}",
                "Table 2, from the kept terms. Blue is below zero.",
                rebuilt,
                colour_limit,
            ),
        ]

    def singular_value_bars(self) -> Figure:
        """Return a bar chart of the singular values, with the kept ones in colour."""
        terms = list(range(1, self.most_rank + 1))
        colours = [figures.DOT if term <= self.rank else "var(--line)" for term in terms]
        values = figures.numbers(self.singular_values)
        trace = {"type": "bar", "name": "strength", "x": terms, "y": values, "marker": {"color": colours}}
        trace["customdata"] = [[term] for term in terms]
        summary = f"The kept terms, in colour, hold {self.captured:.1%} of the table’s sum of squares."
        layout = figures.axes("term", "singular value", yaxis={"tickformat": ",~f"})
        return Figure("3. Factorise, and keep the strongest", summary, [trace], layout, 330, picks=["rank"])


def _colour_limit(cells: NDArray[np.float64]) -> float:
    """Return the value at which a heatmap's colour is full: the 90th percentile of the positive cells.

    On real text, scaling to the largest cell would leave all the others looking empty.
    """
    return float(np.quantile(cells[cells > 0], 0.9)) if cells.any() else 1.0


def _column_names(settings: FactoriseSettings, columns: NDArray[np.intp]) -> list[str]:
    """Return each column's word for HAL, or its document's number (from 1) for LSA."""
    words = stages.corpus(settings).words
    return [words[column] if settings.method == "hal" else str(column + 1) for column in columns]


def _heatmap(
    settings: FactoriseSettings, title: str, summary: str, cells: NDArray[np.float64], colour_limit: float
) -> Figure:
    """Return a heatmap of `cells` (shown rows, shown columns), with full colour at ±`colour_limit`."""
    factorisation, words = factorisation_for(settings), stages.corpus(settings).words
    trace = {
        "type": "heatmap",
        "name": "cell",
        "x": figures.labels(_column_names(settings, factorisation.shown_columns)),
        "y": figures.labels(words[row] for row in factorisation.shown_rows),
        "z": figures.numbers(cells.round(9)),
        "zmin": -colour_limit,
        "zmax": colour_limit,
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
    summary += f" Colour is full at {colour_limit:,.2f}; the largest cell is {largest:,.2f}."
    return Figure(title, summary, [trace], layout, height=330)


@widget("factorise", "Factorise the counts", controls="rank keep method normalisation word corpus")
def factorise(settings: FactoriseSettings) -> FactoriseResult:
    """A word–word or word–document table, normalised and cut down to a few terms of its SVD."""
    word, factorisation = stages.chosen_word(settings, "word", "moon", "music"), factorisation_for(settings)
    corpus, factors = stages.corpus(settings), factorisation.factors.truncate(settings.rank)
    shares = factors.singular_values**2 / factorisation.squares
    dropped = np.setdiff1d(np.arange(factorisation.columns), factorisation.kept)[:DROPPED_SHOWN]
    return FactoriseResult(
        rows=len(corpus.words),
        columns=factorisation.columns,
        kept_columns=len(factorisation.kept),
        dropped=_column_names(settings, dropped),
        rank=len(shares),
        most_rank=len(factorisation.factors.singular_values),
        singular_values=factorisation.factors.singular_values.tolist(),
        captured=min(1, shares.sum()),
        first_captured=min(1, shares[0]),
        first_word=corpus.words[factors.left[:, 0].argmax()],
        word=corpus.words[word],
        vectors=score_method(settings, factors.vectors(), word),
    )
